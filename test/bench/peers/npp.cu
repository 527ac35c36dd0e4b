// NPP, a device-to-device copy and the GPU's clock, as an addon that only the benchmark builds and loads.
// It shares the product's CUDA context, and so its buffers and its default stream.
#include <napi.h>
#include <npp.h>

#include <map>
#include <stdexcept>
#include <string>

namespace {

using Arguments = const Napi::CallbackInfo&;

void check(cudaError_t status) {
  if (status != cudaSuccess) throw std::runtime_error(cudaGetErrorString(status));
}

void check(NppStatus status) {
  if (status < 0) throw std::runtime_error("NPP refused the call with status " + std::to_string(status));
}

const NppStreamContext& context() {
  static const NppStreamContext found = [] {
    cudaDeviceProp gpu;
    check(cudaGetDeviceProperties(&gpu, 0));
    return NppStreamContext{nullptr,
                            0,
                            gpu.multiProcessorCount,
                            gpu.maxThreadsPerMultiProcessor,
                            gpu.maxThreadsPerBlock,
                            gpu.sharedMemPerBlock,
                            gpu.major,
                            gpu.minor};
  }();
  return found;
}

// One buffer for all calls, which grows during their warm-up.
Npp8u* scratch(size_t bytes) {
  static Npp8u* data = nullptr;
  static size_t capacity = 0;
  if (bytes > capacity) check(cudaFree(data)), check(cudaMalloc(&data, (capacity = bytes) + 4096));
  return data;
}

struct View {
  void* address;
  int pitch;
  NppiSize size;
  std::string layout;  // As in NPP's names: 8u_C3

  View(Napi::Value value) {
    const auto object = value.As<Napi::Object>();
    const auto integer = [&](const char* key) { return object.Get(key).ToNumber().Int32Value(); };
    bool lossless;
    address = reinterpret_cast<void*>(object.Get("address").As<Napi::BigInt>().Uint64Value(&lossless));
    pitch = integer("pitch");
    size = {integer("width"), integer("height")};
    layout = object.Get("layout").ToString();
  }
  template <class T>
  operator T*() const {
    return static_cast<T*>(address);
  }
  NppiRect whole() const { return {0, 0, size.width, size.height}; }
};

#define EACH_TYPE(X, C) X(8u_##C) X(16u_##C) X(16s_##C) X(32f_##C)
#define EACH_LAYOUT(X) EACH_TYPE(X, C1) EACH_TYPE(X, C3) EACH_TYPE(X, C4)

// (source, target, filter, factor, shift)
void resize(Arguments info) {
  static const std::map<std::string, int> kModes{
      {"nearest", NPPI_INTER_NN},  {"linear", NPPI_INTER_LINEAR},   {"cubic", NPPI_INTER_CUBIC},
      {"super", NPPI_INTER_SUPER}, {"lanczos", NPPI_INTER_LANCZOS}, {"lanczos-advanced", NPPI_INTER_LANCZOS3_ADVANCED}};
  const View from(info[0]), to(info[1]);
  const int mode = kModes.at(info[2].ToString());
  const double factor = info[3].ToNumber(), shift = info[4].ToNumber();
  if (mode == NPPI_INTER_LANCZOS3_ADVANCED) {
    int bytes = 0;
    check(nppiResizeAdvancedGetBufferHostSize_8u_C1R(from.size, to.size, &bytes, mode));
    return check(nppiResizeSqrPixel_8u_C1R_Advanced_Ctx(from, from.size, from.pitch, from.whole(), to, to.pitch,
                                                        to.whole(), factor, factor, scratch(bytes), mode, context()));
  }
#define RESIZE(LAYOUT)                                                                                       \
  if (from.layout == #LAYOUT)                                                                                \
    return check(nppiResizeSqrPixel_##LAYOUT##R_Ctx(from, from.size, from.pitch, from.whole(), to, to.pitch, \
                                                    to.whole(), factor, factor, shift, shift, mode, context()));
  EACH_LAYOUT(RESIZE)
  throw std::invalid_argument("NPP does not resize " + from.layout);
}

// (actual, reference, figures): rows 0 to 2 of the figures get the relative Inf, L1 and L2 norms of each channel.
void norms(Arguments info) {
  const View actual(info[0]), reference(info[1]), figures(info[2]);
  size_t bytes = 0;
#define NORM(NAME, LAYOUT, ROW)                                                                                    \
  check(nppiNormRel##NAME##GetBufferHostSize_##LAYOUT##R_Ctx(actual.size, &bytes, context()));                     \
  check(nppiNormRel_##NAME##_##LAYOUT##R_Ctx(actual, actual.pitch, reference, reference.pitch, actual.size,        \
                                             static_cast<Npp64f*>(figures) + ROW * figures.pitch / sizeof(Npp64f), \
                                             scratch(bytes), context()));
#define NORMS(LAYOUT)                                                    \
  if (actual.layout == #LAYOUT) {                                        \
    NORM(Inf, LAYOUT, 0) NORM(L1, LAYOUT, 1) NORM(L2, LAYOUT, 2) return; \
  }
  EACH_LAYOUT(NORMS)
  throw std::invalid_argument("NPP has no norms of " + actual.layout);
}

// (bgr, y, cb, cr)
void toYcbcr(Arguments info) {
  const View bgr(info[0]), y(info[1]), cb(info[2]), cr(info[3]);
  Npp8u* planes[] = {y, cb, cr};
  int pitches[] = {y.pitch, cb.pitch, cr.pitch};
  const auto convert = bgr.layout == "8u_C3" ? nppiBGRToYCbCr420_8u_C3P3R_Ctx : nppiBGRToYCbCr420_8u_AC4P3R_Ctx;
  check(convert(bgr, bgr.pitch, planes, pitches, bgr.size, context()));
}

// (bgr, y, cb, cr)
void toBgr(Arguments info) {
  const View bgr(info[0]), y(info[1]), cb(info[2]), cr(info[3]);
  const Npp8u* planes[] = {y, cb, cr};
  int pitches[] = {y.pitch, cb.pitch, cr.pitch};
  check(nppiYCbCr420ToBGR_8u_P3C3R_Ctx(planes, pitches, bgr, bgr.pitch, bgr.size, context()));
}

// (f32 mask, field)
void signedDistance(Arguments info) {
  const View mask(info[0]), field(info[1]);
  size_t bytes = 0;
  check(nppiSignedDistanceTransformPBAGetBufferSize(mask.size, &bytes));
  check(nppiSignedDistanceTransformPBA_32f_C1R_Ctx(mask, mask.pitch, 0.5f, 0, 0, nullptr, 0, nullptr, 0, nullptr, 0,
                                                   field, field.pitch, mask.size, scratch(bytes), context()));
}

// (u8 mask, field, the code of the pixels to measure from)
void unsignedDistance(Arguments info) {
  const View mask(info[0]), field(info[1]);
  const auto site = Npp8u(info[2].ToNumber().Int32Value());
  size_t bytes = 0;
  check(nppiDistanceTransformPBAGetBufferSize(mask.size, &bytes));
  check(nppiDistanceTransformPBA_8u32f_C1R_Ctx(mask, mask.pitch, site, site, nullptr, 0, nullptr, 0, nullptr, 0, field,
                                               field.pitch, mask.size, scratch(bytes), context()));
}

// (source, target, bytes)
void copy(Arguments info) {
  check(cudaMemcpyAsync(View(info[1]), View(info[0]), info[2].ToNumber().Int64Value(), cudaMemcpyDeviceToDevice));
}

__global__ void spin(long long cycles) {
  for (const long long start = clock64(); clock64() - start < cycles;) {
  }
}

// The device time of what a function enqueues. The work queues behind a spinning kernel, which hides the host's part.
Napi::Value microseconds(Arguments info) {
  constexpr long long kFewestCycles = 2'000'000, kMostCycles = 32'000'000;
  cudaEvent_t start, end;
  check(cudaEventCreate(&start)), check(cudaEventCreate(&end));
  for (long long cycles = kFewestCycles; cycles <= kMostCycles; cycles *= 4) {
    spin<<<1, 1>>>(cycles);
    check(cudaEventRecord(start));
    info[0].As<Napi::Function>().Call({});
    check(cudaEventRecord(end));
    const bool hostWasAhead = cudaEventQuery(start) == cudaErrorNotReady;
    check(cudaEventSynchronize(end));
    if (hostWasAhead) break;
  }
  float milliseconds = 0;
  check(cudaEventElapsedTime(&milliseconds, start, end));
  check(cudaEventDestroy(start)), check(cudaEventDestroy(end));
  return Napi::Number::New(info.Env(), milliseconds * 1000);
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
#define EXPORT(name) exports[#name] = Napi::Function::New(env, name);
  EXPORT(resize)
  EXPORT(norms) EXPORT(toYcbcr) EXPORT(toBgr) EXPORT(signedDistance) EXPORT(unsignedDistance) EXPORT(copy)
      EXPORT(microseconds) const NppLibraryVersion& version = *nppGetLibVersion();
  exports["version"] =
      std::to_string(version.major) + "." + std::to_string(version.minor) + "." + std::to_string(version.build);
  return exports;
}

}  // namespace

NODE_API_MODULE(npp, initialise)
