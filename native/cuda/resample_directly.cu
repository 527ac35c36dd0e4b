// Resamples with one or two taps each way straight from the source, where no preparation would pay for itself.
// A thread takes one pixel of each of a few rows, and loads all their taps at once.
#include "cuda/resample.cuh"

namespace ps::cuda {
namespace {

// Target pixels for each of the GPU's processors.
constexpr int kSmallJob = 2048, kModestJob = 16384;

// A pixel whose address allows it moves in one access.
template <class T, int Channels, bool Aligned>
struct alignas(Aligned ? std::min<size_t>(Channels * sizeof(T), 16) : sizeof(T)) Pixel {
  T samples[Channels];
};

template <class T, int Channels, bool Aligned, int Taps, int Rows>
__global__ void resamplePixels(const ResampleJob job, FloatLimits limits) {
  using Real = RealFor<T>;
  using Whole = Pixel<T, Channels, Aligned>;
  const unsigned x = gridX(), top = gridY() * Rows, height = job.target.height, pitch = unsigned(job.source.pitch);
  if (x >= job.target.width || top >= height) return;
  const auto weightAt = [](const ResampleAxis& axis, unsigned index, int tap) {
    return tap == 0 || axis.taps > 1 ? weightsOf<Real>(axis, index)[tap] : 0;
  };
  const std::byte* column = pinned(job.source.data + job.x.first[x] * unsigned(sizeof(Whole)));
  Real across[Taps], down[Rows][Taps];
  Whole pixels[Rows][Taps][Taps];
#pragma unroll
  for (int tap = 0; tap < Taps; tap++) {
    across[tap] = weightAt(job.x, x, tap) * kFirstPassGain<T>;
#pragma unroll
    for (int r = 0; r < Rows; r++) {
      const unsigned y = min(top + r, height - 1), row = job.y.first[y] + (job.y.taps > 1 ? tap : 0);
      down[r][tap] = weightAt(job.y, y, tap) * kSecondPassGain<T>;
#pragma unroll
      for (int i = 0; i < Taps; i++)
        pixels[r][tap][i] = reinterpret_cast<const Whole*>(column + uint64_t(row) * pitch)[i];
    }
  }
  std::byte* target = pinned(job.target.data + x * unsigned(sizeof(Whole)));
#pragma unroll
  for (int r = 0; r < Rows; r++) {
    Whole result;
#pragma unroll
    for (int c = 0; c < Channels; c++) {
      Real sum = -0.0;
#pragma unroll
      for (int j = 0; j < Taps; j++) {
        Real line = -0.0;
#pragma unroll
        for (int i = 0; i < Taps; i++) addTap<T>(line, across[i], operandOf(pixels[r][j][i].samples[c]));
        addTap<T>(sum, down[r][j], line);
      }
      result.samples[c] = toSample<T>(sum, limits);
    }
    // Rows past the end write the last one again.
    *reinterpret_cast<Whole*>(target + uint64_t(min(top + r, height - 1)) * unsigned(job.target.pitch)) = result;
  }
}

template <class T, int Taps, int Rows>
void launchFor(const ResampleJob& job, bool aligned) {
  const auto kernels = {resamplePixels<T, 1, false, Taps, Rows>, resamplePixels<T, 2, false, Taps, Rows>,
                        resamplePixels<T, 3, false, Taps, Rows>,
                        aligned ? resamplePixels<T, 4, true, Taps, Rows> : resamplePixels<T, 4, false, Taps, Rows>};
  const Grid grid = gridOver(job.target.width, divideUp(job.target.height, Rows), {128, 2});
  launch(kernels.begin()[job.source.channels - 1], grid, job, FloatLimits(job.limits));
}

bool hasAlignedQuads(const Plane& plane) {
  const int bytes = std::min(4 * sizeOf(plane.type), 16);
  return plane.channels == 4 && plane.pitch % bytes == 0 && !misalignment(plane.data, bytes);
}

}  // namespace

bool resampleDirectly(const ResampleJob& job) {
  const int taps = std::max(job.x.taps, job.y.taps);
  const bool aligned = hasAlignedQuads(job.source) && hasAlignedQuads(job.target);
  const int64_t share = int64_t(job.target.width) * job.target.height / hardware().processors;
  const double step = std::min(stepOf(job.x), stepOf(job.y));
  // Strips win by filtering a source row once for several target rows, and the more a job shrinks the fewer share one.
  const bool light = share <= kSmallJob || step >= 2;
  if (taps > 2 || !(light || (step > 1.1 && (aligned || share <= kModestJob)))) return false;
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    (taps == 1 ? launchFor<T, 1, 4> : light ? launchFor<T, 2, 1> : launchFor<T, 2, 2>)(job, aligned);
  });
  return true;
}

}  // namespace ps::cuda
