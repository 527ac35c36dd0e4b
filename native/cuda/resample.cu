// Chooses how to resample. The last resort, for thousands of taps, makes two passes through a band in global memory.
#include "cuda/resample.cuh"

namespace ps::cuda {
namespace {

constexpr size_t kBandBytes = 32 << 20;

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
  const Real* line =
      band + size_t(blockIdx.y) * samplesInRow(job.source) + sample + (job.x.first[pixel] - pixel) * channels;
  Real sum = -0.0;
#pragma unroll 2
  for (int tap = threadIdx.x % kWarp; tap < job.x.taps; tap += kWarp)
    addTap<T>(sum, weights[tap], line[tap * channels]);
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
  if (resampleDirectly(job) || resampleInStrips(job) || resampleInTiles(job)) return;
  withType(job.source.type, [&](auto sample) { resampleInBands<decltype(sample)>(job); });
}

}  // namespace ps::cuda
