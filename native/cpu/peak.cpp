#include <vector>

#include "core/combine.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/peak.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// The greatest and least sample of each column, and 0. A NaN stays in `highs`.
template <class T>
void reduceDown(const PeakJob& job, int y, int left, int width, T* highs, T* lows) {
  std::fill_n(highs + left, width, T(0)), std::fill_n(lows + left, width, T(0));
  for (int row = job.top[y]; row < job.bottom[y]; row++) {
    stopIfCancelled();
    eachPiece(width, row, [&](Piece piece) {
      piece.x += left;
      Buffer<T> buffer;
      const T* samples = gather(job.source, piece, buffer);
      T *HWY_RESTRICT high = highs + piece.x, *HWY_RESTRICT low = lows + piece.x;
      for (int i = 0; i < piece.count; i++) {
        const T sample = samples[i], most = high[i], least = low[i];
        high[i] = (sample > most) | (sample != sample) ? sample : most;
        if constexpr (std::is_signed_v<T>) low[i] = sample < least ? sample : least;
      }
    });
  }
}

template <class T>
void peaksOfRows(const PeakJob& job, int begin, int end) {
  const int width = job.target.width;
  const int32_t *lefts = job.left.data, *rights = job.right.data;
  const int left = *std::min_element(lefts, lefts + width),
            right = std::max(left, *std::max_element(rights, rights + width));
  std::vector<T> highs(right), lows(right);
  for (int y = begin; y < end; y++) {
    reduceDown(job, y, left, right - left, highs.data(), lows.data());
    const T *columnHighs = highs.data(), *columnLows = lows.data();
    T* target = job.target.row<T>(y);
    for (int x = 0, step = job.target.channels; x < width; x++) {
      T high = 0, low = 0;
      bool hasNan = false;
      for (int column = lefts[x]; column < rights[x]; column++) {
        high = std::max(high, columnHighs[column]), hasNan |= columnHighs[column] != columnHighs[column];
        if constexpr (std::is_signed_v<T>) low = std::min(low, columnLows[column]);
      }
      // Only the order of the samples settles a tie between the signs.
      if (hasNan || (high == -low && high != 0)) peakPixel(job, x, y);
      else target[x * step] = high >= -low ? high : low;
    }
  }
}

void peakAny(const PeakJob& job) {
  if constexpr (kPortable) return eachPixel(job.target, [&](int x, int y) { peakPixel(job, x, y); });
  parallelRows(job.target.height, job.source.rowBytes() * job.source.height / job.target.height + job.source.width * 8,
               [&](int begin, int end) {
                 withType(job.source.type, [&](auto sample) { peaksOfRows<decltype(sample)>(job, begin, end); });
               });
}

}  // namespace

PS_TARGET_KERNEL(peak, PeakJob, peakAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(peak, PeakJob)
}
#endif
