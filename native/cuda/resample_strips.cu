// Resamples with up to six taps. A block copies its part of the source, as it is, into shared memory. Each thread then
// walks down a few columns of the target with all their weights in registers, and a window of rows already filtered
// across.
#include <cuda_pipeline_primitives.h>

#include "cuda/resample.cuh"

namespace ps::cuda {
namespace {

constexpr int kPiece = 16;  // Bytes that are copied at once
constexpr int kMostTaps = 6, kMostWarps = 4;

// The target samples of one thread, which lie a warp apart.
constexpr int samplesPerThread(int taps) { return taps <= 4 ? 4 : 2; }

// Each block's share of the work.
struct Strip {
  int rows;       // At most a warp
  int lineBytes;  // In shared memory
  float perTap;
  bool sparse;  // Target rows share no source rows, so each has its own lines and the rows between are not copied
};

template <int Taps>
struct alignas(16) TargetRow {
  float weights[Taps];  // Of the window, whose newest line comes last
  int begin, end;       // The lines that enter the window first
};

// Lines keep the alignment of their source rows, so that any view is copied in whole pieces.
struct Lines {
  const std::byte* source;  // Row 0, where the block's reach begins
  unsigned pitch;
  int bytes, count, firstRow;

  __device__ Lines(const ResampleJob& job, const Strip& strip, Reach reach, int sampleBytes, int top, int rows)
      : source(pinned(job.source.data + reach.begin * sampleBytes)),
        pitch(unsigned(job.source.pitch)),
        bytes((reach.end - reach.begin) * sampleBytes),
        firstRow(job.y.first[top]) {
    count = strip.sparse ? rows * job.y.taps : job.y.first[top + rows - 1] + job.y.taps - firstRow;
  }

  __device__ void copy(const ResampleJob& job, const Strip& strip, int top, std::byte* target, int* starts) const {
    const int lane = threadIdx.x % kWarp;
#pragma unroll 1
    for (int line = threadIdx.x / kWarp; line < count; line += blockDim.x / kWarp) {
      const int y = strip.sparse ? int((line + 0.5f) * strip.perTap) : 0;
      const unsigned row = line + (strip.sparse ? job.y.first[top + y] - y * job.y.taps : firstRow);
      const std::byte* address = source + uint64_t(row) * pitch;
      const int lead = misalignment(address, kPiece), start = line * strip.lineBytes;
      if (lane == 0) starts[line] = start + lead;
      const std::byte* from = pinned(address + (lane * kPiece - lead));
#pragma unroll 1
      for (int offset = lane * kPiece; offset < lead + bytes; offset += kWarp * kPiece, from += kWarp * kPiece)
        __pipeline_memcpy_async(target + start + offset, from, kPiece);
    }
    __pipeline_commit();
  }
};

template <class T, int Taps>
__device__ TargetRow<Taps> describeRow(const ResampleJob& job, const Strip& strip, const Lines& lines, int top, int y) {
  const int taps = job.y.taps, first = job.y.first[top + y];
  TargetRow<Taps> row;
  row.end = (strip.sparse ? y * taps : first - lines.firstRow) + taps;
  row.begin = row.end - (y == 0 ? taps : min(first - job.y.first[top + y - 1], taps));
  const float* table = pinned(job.y.weights.data + (top + y + 1) * taps - Taps);
#pragma unroll
  for (int tap = 0; tap < Taps; tap++)
    row.weights[tap] = tap >= Taps - taps ? __ldg(table + tap) * kSecondPassGain<T> : 0;
  return row;
}

template <class T, int Channels, int Taps>
__global__ __launch_bounds__(kMostWarps* kWarp) void resampleStrip(const ResampleJob job, Strip strip,
                                                                   FloatLimits limits) {
  constexpr int kSamples = samplesPerThread(Taps);
  const int columns = blockDim.x * kSamples, left = blockIdx.x * columns, samples = job.target.width * Channels;
  const int top = blockIdx.y * strip.rows, rows = min(strip.rows, job.target.height - top);
  const Reach reach(job, job.x.first.data, Channels, left, columns);
  const Lines lines(job, strip, reach, sizeof(T), top, rows);

  const int own = left + threadIdx.x / kWarp * kWarp * kSamples + threadIdx.x % kWarp;
  float weights[kSamples][Taps];
  int places[kSamples];
#pragma unroll
  for (int k = 0; k < kSamples; k++) {
    const int sample = min(own + k * kWarp, samples - 1), pixel = pixelOf(sample, Channels);
    places[k] = (sample + (job.x.first[pixel] - pixel) * Channels - reach.begin) * int(sizeof(T));
    const float* table = pinned(job.x.weights.data + unsigned(pixel * job.x.taps));
#pragma unroll
    for (int tap = 0; tap < Taps; tap++) weights[k][tap] = tap < job.x.taps ? __ldg(table + tap) : 0;
  }

  auto* targetRows = sharedMemory<TargetRow<Taps>>();
  int* starts = reinterpret_cast<int*>(targetRows + strip.rows);
  auto* copied = reinterpret_cast<std::byte*>(starts + roundUp(unsigned(lines.count), 4));
  lines.copy(job, strip, top, copied, starts);
  if (threadIdx.x < rows) targetRows[threadIdx.x] = describeRow<T, Taps>(job, strip, lines, top, threadIdx.x);
#pragma unroll
  for (int i = 0; i < kSamples * Taps; i++) weights[i / Taps][i % Taps] *= kFirstPassGain<T>;
  __pipeline_wait_prior(0);
  __syncthreads();
  if (own >= samples) return;

  float window[kSamples][Taps] = {};
  auto* target = pinned(reinterpret_cast<std::byte*>(job.target.row<T>(top) + own));
#pragma unroll 1
  for (int y = 0; y < rows; y++, target += job.target.pitch) {
    const TargetRow<Taps> row = targetRows[y];
#pragma unroll 1
    for (int line = row.begin; line < row.end; line++) {
      const std::byte* start = copied + starts[line];
#pragma unroll
      for (int k = 0; k < kSamples; k++) {
        float sum = -0.f;
#pragma unroll
        for (int tap = 0; tap < Taps; tap++) {
          addTap<T>(sum, weights[k][tap], operandOf(reinterpret_cast<const T*>(start + places[k])[tap * Channels]));
          window[k][tap] = tap + 1 < Taps ? window[k][(tap + 1) % Taps] : sum;
        }
      }
    }
#pragma unroll
    for (int k = 0; k < kSamples; k++) {
      float sum = -0.f;
#pragma unroll
      for (int tap = 0; tap < Taps; tap++) addTap<T>(sum, row.weights[tap], window[k][tap]);
      T result;
      if constexpr (std::is_integral_v<T>)
        result = T(pinned(limits.quantise<T>(sum)));  // Keeps branches out of the loop
      else result = sum;
      if (k == 0 || own + k * kWarp < samples) reinterpret_cast<T*>(target)[k * kWarp] = result;
    }
  }
}

// The most lines that any `rows` target rows of a block need.
int mostLines(const ResampleJob& job, bool sparse, int rows) {
  const int32_t* first = job.y.first.host;
  if (sparse) return rows * job.y.taps;
  int most = 0;
  for (int top = 0; top < job.target.height; top += rows)
    most = std::max(most, first[std::min(top + rows, job.target.height) - 1] - first[top]);
  return most + job.y.taps;
}

// Taller strips spread a thread's preparation over more rows, but crowd shared memory and leave processors without
// work. The figures were found by search on an H100.
int stripRows(const ResampleJob& job, int taps, int warpColumns, double rowStep) {
  const int bytesPerWarp = taps <= 2 ? 2048 : 4096, warpsPerProcessor = taps <= 2 ? 32 : 16;
  const double bytesPerRow =
      widestReach(job, warpColumns) * sizeOf(job.source.type) * std::min<double>(rowStep, job.y.taps);
  const double warpRows = double(divideUp(samplesInRow(job.target), warpColumns)) * job.target.height;
  const double rows = std::min(bytesPerWarp / bytesPerRow, warpRows / (warpsPerProcessor * hardware().processors));
  return std::clamp(int(rows), std::clamp(int(2 / rowStep), 1, 4), kWarp);
}

template <class T, int Taps>
bool resampleWith(const ResampleJob& job) {
  const int samples = samplesInRow(job.target), warpColumns = kWarp * samplesPerThread(Taps);
  const double rowStep = std::max(stepOf(job.y), 0.1);
  Strip strip{
      .rows = stripRows(job, Taps, warpColumns, rowStep), .perTap = 1.f / job.y.taps, .sparse = rowStep > job.y.taps};
  const int lines = mostLines(job, strip.sparse, strip.rows);
  for (int warps = std::min(kMostWarps, divideUp(samples, warpColumns)); warps > 0; warps /= 2) {
    strip.lineBytes = roundUp(widestReach(job, warps * warpColumns) * int(sizeof(T)) + kPiece - 1, kPiece);
    // Taps of weight 0 may read past the last line.
    const size_t bytes = strip.rows * sizeof(TargetRow<Taps>) + roundUp(lines, 4) * sizeof(int) +
                         size_t(lines) * strip.lineBytes + Taps * job.source.channels * sizeof(T);
    if (bytes > kPlainSharedBytes) continue;
    const auto kernels = {resampleStrip<T, 1, Taps>, resampleStrip<T, 2, Taps>, resampleStrip<T, 3, Taps>,
                          resampleStrip<T, 4, Taps>};
    const dim3 blocks(divideUp(samples, warps * warpColumns), divideUp(job.target.height, strip.rows));
    launch(kernels.begin()[job.source.channels - 1], {blocks, dim3(warps * kWarp), bytes}, job, strip,
           FloatLimits(job.limits));
    return true;
  }
  return false;
}

template <class T>
bool resampleAs(const ResampleJob& job) {
  const int taps = std::max(job.x.taps, job.y.taps);
  if (taps == 1) return resampleWith<T, 1>(job);
  if (taps == 2) return resampleWith<T, 2>(job);
  if (taps <= 4) return resampleWith<T, 4>(job);
  return taps <= kMostTaps && resampleWith<T, kMostTaps>(job);
}

}  // namespace

bool resampleInStrips(const ResampleJob& job) {
  return withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    // These two are too rare to repay their build time.
    if constexpr (std::is_same_v<T, double> || std::is_same_v<T, int8_t>) return false;
    else return resampleAs<T>(job);
  });
}

}  // namespace ps::cuda
