#include "core/device.h"
#include "cuda/launch.cuh"

namespace ps {
namespace {

constexpr int kOldestCapability = 75;

std::string dotted(int major, int minor) { return std::to_string(major) + "." + std::to_string(minor); }
std::string release(int version) { return dotted(version / 1000, version % 1000 / 10); }

void requireGpu() {
  int driver = 0, count = 0;
  cudaDriverGetVersion(&driver);
  if (driver == 0) throw DeviceFailed("no NVIDIA driver is installed");
  const cudaError_t status = cudaGetDeviceCount(&count);
  if (status == cudaErrorNoDevice) throw DeviceFailed("the NVIDIA driver finds no GPU");
  if (status == cudaErrorInsufficientDriver)
    throw DeviceFailed("the NVIDIA driver supports CUDA " + release(driver) + ", but this build needs " +
                      release(CUDART_VERSION));
  cuda::check(status);
}

int attribute(cudaDeviceAttr which) {
  int value = 0;
  cuda::check(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

__global__ void nothing() {}

}  // namespace

void cuda::check(cudaError_t status) {
  if (status == cudaErrorMemoryAllocation) throw DeviceFull();
  if (status != cudaSuccess) throw DeviceFailed(cudaGetErrorString(status));
}

const cuda::Hardware& cuda::hardware() {
  static const Hardware found{attribute(cudaDevAttrMultiProcessorCount),
                              size_t(attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin))};
  return found;
}

device::Description device::start() {
  requireGpu();
  cudaDeviceProp gpu;
  cuda::check(cudaGetDeviceProperties(&gpu, 0));
  if (gpu.major * 10 + gpu.minor < kOldestCapability)
    throw DeviceFailed(std::string(gpu.name) + " has compute capability " + dotted(gpu.major, gpu.minor) + ", but " +
                      dotted(kOldestCapability / 10, kOldestCapability % 10) + " is needed");
  // Asking about a kernel creates the context, and proves that this build holds code for this GPU.
  cudaFuncAttributes unused;
  cuda::check(cudaFuncGetAttributes(&unused, nothing));
  return {gpu.name, gpu.totalGlobalMem};
}

std::byte* device::allocate(size_t bytes) {
  void* data = nullptr;
  const cudaError_t status = cudaMalloc(&data, bytes);
  if (status == cudaErrorMemoryAllocation) return nullptr;
  cuda::check(status);
  return static_cast<std::byte*>(data);
}

// Destructors call this, so a failure is left for the next call to report.
void device::free(std::byte* data) { cudaFree(data); }

void device::upload(std::byte* target, const std::byte* source, size_t bytes) {
  cuda::check(cudaMemcpy(target, source, bytes, cudaMemcpyHostToDevice));
}

void device::download(std::byte* target, size_t targetPitch, const std::byte* source, size_t sourcePitch,
                      size_t rowBytes, size_t rows) {
  // A pitch must stay under 2 GiB, and a whole image may come as one row.
  const bool packed = rows == 1 || (targetPitch == rowBytes && sourcePitch == rowBytes);
  cuda::check(packed ? cudaMemcpy(target, source, rowBytes * rows, cudaMemcpyDeviceToHost)
                     : cudaMemcpy2D(target, targetPitch, source, sourcePitch, rowBytes, rows, cudaMemcpyDeviceToHost));
}

void device::finish() { cuda::check(cudaStreamSynchronize(nullptr)); }

}  // namespace ps
