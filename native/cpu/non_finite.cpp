#include "core/non_finite.h"

#include <bit>
#include <cstring>

#include "core/parallel.h"

namespace ps::cpu {
namespace {

// Adding 1 to an exponent of all ones carries into the sign bit. Written so, the loop runs at the speed of memory.
template <class T, class Bits>
bool isFiniteRow(const Plane& plane, int y) {
  constexpr Bits kExponent = std::bit_cast<Bits>(std::numeric_limits<T>::infinity()), kOne = kExponent & -kExponent;
  const T* samples = plane.row<T>(y);
  Bits carries = 0;
  for (int i = 0, count = plane.width * plane.channels; i < count; i++)
    carries |= (std::bit_cast<Bits>(samples[i]) & kExponent) + kOne;
  return carries < kExponent + kOne;
}

}  // namespace

void findNonFinite(const NonFiniteJob& job) {
  const Plane &source = job.source, &target = job.target;
  const auto isFinite = source.type == SampleType::f32 ? isFiniteRow<float, uint32_t> : isFiniteRow<double, uint64_t>;
  parallelRows(target.height, source.rowBytes() * job.blockHeight, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const int bottom = std::min((y + 1) * job.blockHeight, source.height);
      int row = y * job.blockHeight;
      while (row < bottom && isFinite(source, row)) row++;
      if (row >= bottom) std::memset(target.row<uint8_t>(y), 0, target.rowBytes());
      else
        for (int x = 0; x < target.width; x++) searchBlock(job, x, y);
    }
  });
}

}  // namespace ps::cpu
