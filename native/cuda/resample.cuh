// What the ways of resampling share. A row is a run of samples to them, whatever its channels.
#pragma once
#include "cuda/words.cuh"

namespace ps::cuda {

template <class T>
using RealFor = std::conditional_t<std::is_same_v<T, double>, double, float>;

template <class Real>
PS_SHARED const Real* weightsOf(const ResampleAxis& axis, int index) {
  if constexpr (std::is_same_v<Real, double>) return axis.preciseWeights.data + size_t(index) * axis.taps;
  else return axis.weights.data + size_t(index) * axis.taps;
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

// False, with nothing done, if the taps of even the smallest tile overflow shared memory.
bool resampleInTiles(const ResampleJob& job);

}  // namespace ps::cuda
