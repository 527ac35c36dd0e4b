// What the ways of resampling share. A row is a run of samples to them, whatever its channels.
#pragma once
#include "cuda/words.cuh"

namespace ps::cuda {

template <class T>
using RealFor = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class Real>
PS_SHARED const Real* weightsOf(const ResampleAxis& axis, unsigned index) {
  if constexpr (std::is_same_v<Real, double>) return axis.preciseWeights.data + uint64_t(index) * unsigned(axis.taps);
  else return axis.weights.data + uint64_t(index) * unsigned(axis.taps);
}

PS_SHARED int samplesInRow(const Plane& plane) { return plane.width * plane.channels; }

// sample / channels, without a division.
PS_SHARED int pixelOf(unsigned sample, int channels) { return channels == 3 ? sample / 3 : sample >> (channels >> 1); }

// Sums start at -0, which adds nothing even to -0. Only floats can hold a NaN that a weight of 0 would spread.
template <class T, class Real>
__device__ void addTap(Real& sum, Real weight, Real sample) {
  if (std::is_integral_v<T> || weight != 0) sum = std::fma(weight, sample, sum);
}

template <class T>
__device__ T toSample(RealFor<T> sum, FloatLimits limits) {
  if constexpr (std::is_integral_v<T>) return T(limits.quantise<T>(sum));
  else return sum;
}

// Unsigned samples are read as subnormal floats.
template <class T>
constexpr RealFor<T> kFirstPassGain = std::is_unsigned_v<T> ? kSubnormalGain : 1;
template <class T>
constexpr RealFor<T> kSecondPassGain = std::is_unsigned_v<T> ? kSubnormalRest : 1;

// A sample as the first pass takes it.
template <class T>
__device__ RealFor<T> operandOf(T sample) {
  if constexpr (std::is_unsigned_v<T>) return __uint_as_float(sample);
  else if constexpr (std::is_integral_v<T>) return float(pinned(sample));  // Converting from 32 bits is faster
  else return sample;
}

// The source samples of a row that its target samples from `left` on read, `count` of them at most.
struct Reach {
  int begin, end;
  PS_SHARED Reach(const ResampleJob& job, const int32_t* first, int channels, int left, int count)
      : begin(first[pixelOf(left, channels)] * channels),
        end((first[std::min(pixelOf(left + count - 1, channels), job.target.width - 1)] + job.x.taps) * channels) {}
};

inline int widestReach(const ResampleJob& job, int count) {
  int widest = 0;
  for (int left = 0; left < samplesInRow(job.target); left += count) {
    const Reach reach(job, job.x.first.host, job.source.channels, left, count);
    widest = std::max(widest, reach.end - reach.begin);
  }
  return widest;
}

// Source pixels from one target pixel to the next, on average.
inline double stepOf(const ResampleAxis& axis) {
  return double(axis.first.host[axis.first.size - 1] - axis.first.host[0]) / std::max<size_t>(axis.first.size - 1, 1);
}

// Each is false, with nothing done, if the job does not suit it.
bool resampleDirectly(const ResampleJob& job);
bool resampleInStrips(const ResampleJob& job);
bool resampleInTiles(const ResampleJob& job);

}  // namespace ps::cuda
