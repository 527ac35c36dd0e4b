// The sides of 32 pixels in a line as one word, which finds the nearest pixel of the other side in a few instructions.
#pragma once
#include "cuda/launch.cuh"

namespace ps::cuda {

constexpr int kBandSize = 32;
constexpr int kNowhere = kMaxSide;

struct alignas(8) Band {
  uint32_t inside;  // Past the end of the line, its last pixel repeats
  // The nearest pixels outside the band whose side is not that of its first, and of its last pixel
  uint16_t before, after;

  __device__ bool isInside(int bit) const { return inside >> bit & 1; }
  __device__ uint32_t unlike(bool side) const { return side ? ~inside : inside; }

  // The nearest position along the line that is on the other side from `position`, or kNowhere.
  __device__ int nearestOther(unsigned position) const {
    const int bit = position % kBandSize;
    const uint32_t others = unlike(isInside(bit)), earlier = others << (kBandSize - 1 - bit), later = others >> bit;
    const int back = earlier ? position - __clz(earlier) : before;
    const int ahead = later ? position + __ffs(later) - 1 : after;
    return back != kNowhere && (ahead == kNowhere || position - back <= ahead - position) ? back : ahead;
  }
};

// Fills in `before` for the bands of one line, which lie `stride` apart, or else `after`.
template <bool Before>
__device__ void linkBands(Band* bands, size_t stride, int count) {
  constexpr int kBatch = 8;  // Loads in flight
  Band passed{};
  int found = kNowhere;
  for (int start = 0; start < count; start += kBatch) {
    const auto indexAt = [&](int k) { return Before ? start + k : count - 1 - start - k; };
    uint32_t insides[kBatch];
#pragma unroll
    for (int k = 0; k < kBatch; k++) insides[k] = start + k < count ? bands[indexAt(k) * stride].inside : 0;
#pragma unroll
    for (int k = 0; k < kBatch; k++) {
      if (start + k >= count) break;
      const Band band{insides[k]};
      const int index = indexAt(k);
      if (const uint32_t others = passed.unlike(band.isInside(Before ? 0 : kBandSize - 1)); others && start + k > 0)
        found = Before ? index * kBandSize - 1 - __clz(others) : (index + 1) * kBandSize + __ffs(others) - 1;
      (Before ? bands[index * stride].before : bands[index * stride].after) = uint16_t(found);
      passed = band;
    }
  }
}

}  // namespace ps::cuda
