// The range, sums and histogram of one channel.
#include "cuda/reduce.cuh"

namespace ps::cuda {
namespace {

// An item is this many samples, a warp apart, so that each load of a warp is contiguous and all are in flight together.
template <class T>
constexpr int kItemSamples = sizeof(T) <= 2 ? 16 : 32 / sizeof(T);

template <class T>
PS_SHARED int itemsInRow(const Channel& source) {
  return roundUp(divideUp(source.width, kItemSamples<T>), kWarp);
}

template <class T, class Visit>
__device__ void eachSample(const Channel& source, Visit visit) {
  for (Walk walk(itemsInRow<T>(source)); walk.y < source.height; walk.advance()) {
    const int first = (walk.x & -kWarp) * kItemSamples<T> + walk.x % kWarp;
    const T* row = source.row<T>(walk.y);
    std::common_type_t<T, int> samples[kItemSamples<T>];
#pragma unroll
    for (int i = 0; i < kItemSamples<T>; i++)
      samples[i] = __ldg(row + min(first + i * kWarp, source.width - 1) * source.channels);
#pragma unroll
    for (int i = 0; i < kItemSamples<T>; i++)
      if (first + i * kWarp < source.width) visit(samples[i]);
  }
}

// Figures in the order of the doubles, and above 0.
constexpr Figure kSignBit = Figure(1) << 63;
__device__ Figure ordered(double value) {
  return figureOf(value) & kSignBit ? ~figureOf(value) : figureOf(value) | kSignBit;
}
__device__ double fromOrdered(Figure figure) { return realOf(figure & kSignBit ? figure ^ kSignBit : ~figure); }

template <class T>
__global__ __launch_bounds__(kReduceThreads) void rangeKernel(const RangeJob job, Figure* partials) {
  using Real = std::common_type_t<T, float>;
  Real low = INFINITY, high = -INFINITY;
  eachSample<T>(job.source, [&](Real sample) {
    if (std::is_integral_v<T> || std::isfinite(sample)) low = std::fmin(low, sample), high = std::fmax(high, sample);
  });
  const Figure figures[1][2] = {{~ordered(low), ordered(high)}};
  reduce(
      figures, partials, [](int) { return Fold::greatest; },
      [&](int, int column, Figure total) { job.totals.row<double>(0)[column] = fromOrdered(column ? total : ~total); });
}

template <class T>
__global__ __launch_bounds__(kReduceThreads) void statisticsKernel(const StatisticsJob job, Figure* partials) {
  // Bytes are first counted by code, which leaves only 256 samples' worth of f64 arithmetic to each block.
  constexpr bool kByCode = sizeof(T) == 1;
  constexpr int kCodes = 256;
  __shared__ unsigned counts[StatisticsJob::kMaxBins + kCodes];
  unsigned *bins = counts, *codes = counts + StatisticsJob::kMaxBins;
  for (int i = threadIdx.x; i < StatisticsJob::kMaxBins + kCodes; i += kReduceThreads) counts[i] = 0;
  __syncthreads();

  double sum = 0, squares = 0;
  unsigned nans = 0, infinite = 0, below = 0, above = 0;
  const auto add = [&](double sample, unsigned count) {
    if (std::is_floating_point_v<T> && !std::isfinite(sample)) {
      nans += sample != sample, infinite += sample == sample;
      return;
    }
    const double shifted = sample - job.origin;
    sum += count * shifted, squares += count * (shifted * shifted);
    below += sample < job.legal.low ? count : 0, above += sample > job.legal.high ? count : 0;
    atomicAdd(bins + job.bin(sample), count);
  };
  eachSample<T>(job.source, [&](auto sample) {
    if constexpr (kByCode) atomicAdd(codes + uint8_t(sample), 1u);
    else add(sample, 1);
  });
  __syncthreads();
  if (kByCode && threadIdx.x < kCodes) add(T(threadIdx.x), codes[threadIdx.x]);
  __syncthreads();
  for (int bin = threadIdx.x; bin < job.histogram.width; bin += kReduceThreads)
    if (bins[bin]) atomicAdd(job.histogram.row<double>(0) + bin, double(bins[bin]));

  const Figure figures[1][kStatisticsColumns] = {{figureOf(sum), figureOf(squares), nans, infinite, below, above}};
  const auto foldOf = [](int column) { return column <= kSquares ? Fold::realSum : Fold::sum; };
  reduce(figures, partials, foldOf, [&](int, int column, Figure total) {
    job.totals.row<double>(0)[column] = column <= kSquares ? realOf(total) : double(total);
  });
}

template <auto kernel, class T, class Job>
void reduceChannel(const Job& job) {
  const int blocks = reducingBlocks<kernel>(int64_t(itemsInRow<T>(job.source)) * job.source.height);
  const Block partials(Side::device, sizeof(Figure) * job.totals.width * blocks);
  launch(kernel, {dim3(blocks), dim3(kReduceThreads)}, job, partials.as<Figure>());
}

}  // namespace

void range(const RangeJob& job) {
  withType(job.source.type, [&](auto sample) { reduceChannel<rangeKernel<decltype(sample)>, decltype(sample)>(job); });
}

void statistics(const StatisticsJob& job) {
  check(cudaMemsetAsync(job.histogram.data, 0, job.histogram.rowBytes()));
  withType(job.source.type,
           [&](auto sample) { reduceChannel<statisticsKernel<decltype(sample)>, decltype(sample)>(job); });
}

}  // namespace ps::cuda
