// Chooses how to resample, and holds the two plain ways: for jobs too small for tiles, and for too many taps.
#include "cuda/resample.cuh"

namespace ps::cuda {
namespace {

constexpr int kDirectTaps = 2, kDirectRows = 2;
constexpr size_t kBandBytes = 32 << 20;

// A small job is over before a tile's barriers pay for themselves.
template <class T>
__global__ void resampleDirectly(const ResampleJob job, FloatLimits limits) {
  using Real = RealFor<T>;
  const int sample = gridX(), channels = job.source.channels, pixel = pixelOf(sample, channels);
  if (pixel >= job.target.width) return;
  const int first = sample + (job.x.first[pixel] - pixel) * channels;
  Real sums[kDirectRows];
#pragma unroll
  for (int r = 0; r < kDirectRows; r++) {
    const int y = min(gridY() * kDirectRows + r, job.target.height - 1);
    sums[r] = -0.0;
#pragma unroll
    for (int i = 0; i < kDirectTaps; i++) {
      Real column = -0.0;
#pragma unroll
      for (int j = 0; j < kDirectTaps; j++) {
        const T* row = job.source.row<T>(job.y.first[y] + min(j, job.y.taps - 1));
        const Real value = row[first + min(i, job.x.taps - 1) * channels];
        addTap<T>(column, j < job.y.taps ? weightsOf<Real>(job.y, y)[j] : 0, value);
      }
      addTap<T>(sums[r], i < job.x.taps ? weightsOf<Real>(job.x, pixel)[i] : 0, column);
    }
  }
#pragma unroll
  for (int r = 0; r < kDirectRows; r++)
    if (const int y = gridY() * kDirectRows + r; y < job.target.height) job.target.row<T>(y)[sample] = toSample<T>(sums[r], limits);
}

template <class T>
__global__ void resampleDown(const ResampleJob job, int top, RealFor<T>* band) {
  using Real = RealFor<T>;
  const int sample = gridX(), samples = samplesInRow(job.source), y = top + blockIdx.y;
  if (sample >= samples) return;
  const Real* weights = weightsOf<Real>(job.y, y);
  const int first = job.y.first[y];
  Real sum = -0.0;
#pragma unroll 8
  for (int tap = 0; tap < job.y.taps; tap++) addTap<T>(sum, weights[tap], Real(job.source.row<T>(first + tap)[sample]));
  band[size_t(blockIdx.y) * samples + sample] = sum;
}

// A warp shares the taps of one sample.
template <class T>
__global__ void resampleAcross(const ResampleJob job, int top, const RealFor<T>* band, FloatLimits limits) {
  using Real = RealFor<T>;
  const int sample = gridX() / kWarp, channels = job.source.channels, pixel = pixelOf(sample, channels);
  if (pixel >= job.target.width) return;
  const Real* weights = weightsOf<Real>(job.x, pixel);
  const Real* line = band + size_t(blockIdx.y) * samplesInRow(job.source) + sample + (job.x.first[pixel] - pixel) * channels;
  Real sum = -0.0;
#pragma unroll 2
  for (int tap = threadIdx.x % kWarp; tap < job.x.taps; tap += kWarp) addTap<T>(sum, weights[tap], line[tap * channels]);
  for (int lanes = kWarp / 2; lanes; lanes /= 2) sum += __shfl_xor_sync(kAllLanes, sum, lanes);
  if (threadIdx.x % kWarp == 0) job.target.row<T>(top + blockIdx.y)[sample] = toSample<T>(sum, limits);
}

template <class T>
void resampleInBands(const ResampleJob& job) {
  const size_t lineBytes = samplesInRow(job.source) * sizeof(RealFor<T>);
  const int bandRows = int(std::min<size_t>(kBandBytes / lineBytes, job.target.height));
  const Block band(Side::device, bandRows * lineBytes);
  for (int top = 0; top < job.target.height; top += bandRows) {
    const int rows = std::min(bandRows, job.target.height - top);
    launch(resampleDown<T>, gridOver(samplesInRow(job.source), rows, 128), job, top, band.as<RealFor<T>>());
    launch(resampleAcross<T>, gridOver(samplesInRow(job.target) * kWarp, rows, 128), job, top, band.as<RealFor<T>>(),
           FloatLimits(job.limits));
  }
}

}  // namespace

void resample(const ResampleJob& job) {
  const int samples = samplesInRow(job.target);
  const bool small = int64_t(samples) * job.target.height <= int64_t(hardware().processors) * 8192;
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    if (small && std::max(job.x.taps, job.y.taps) <= kDirectTaps)
      launch(resampleDirectly<T>, gridOver(samples, divideUp(job.target.height, kDirectRows)), job, FloatLimits(job.limits));
    else if (!resampleInTiles(job)) resampleInBands<T>(job);
  });
}

}  // namespace ps::cuda
