#include <mutex>

#include "core/jobs.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/range.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

template <class T>
Limits rangeOfRows(const Channel& source, int begin, int end) {
  constexpr bool kFloat = std::is_floating_point_v<T>;
  constexpr T kMost = kFloat ? std::numeric_limits<T>::infinity() : std::numeric_limits<T>::max();
  constexpr T kLeast = kFloat ? -kMost : std::numeric_limits<T>::min();
  auto low = splat(kMost), high = splat(kLeast);
  for (int y = begin; y < end; y++)
    eachPiece(source.width, y, [&](Piece piece) {
      Buffer<T> buffer;
      const T* samples = gather(source, piece, buffer);
      auto least = low, most = high;
      for (int i = 0; i < piece.count; i += kLanes<T>) {
        const auto sample = loadVector(samples + i);
        auto counted = hn::FirstN(Tag<T>(), std::min(piece.count - i, kLanes<T>));
        if constexpr (kFloat) counted = hn::And(counted, hn::IsFinite(sample));
        least = hn::Min(least, hn::IfThenElse(counted, sample, splat(kMost)));
        most = hn::Max(most, hn::IfThenElse(counted, sample, splat(kLeast)));
      }
      low = least, high = most;
    });
  T lows[kLanes<T>], highs[kLanes<T>];
  storeVector(low, lows), storeVector(high, highs);
  return {double(*std::min_element(lows, lows + kLanes<T>)), double(*std::max_element(highs, highs + kLanes<T>))};
}

void rangeAny(const RangeJob& job) {
  std::mutex mutex;
  double low = INFINITY, high = -INFINITY;
  parallelRows(job.source.height, job.source.rowBytes(), [&](int begin, int end) {
    const Limits band =
        withType(job.source.type, [&](auto sample) { return rangeOfRows<decltype(sample)>(job.source, begin, end); });
    const std::lock_guard lock(mutex);
    low = std::min(low, band.low), high = std::max(high, band.high);
  });
  // Which of -0 and +0 was met first depends on the lanes, so give +0.
  job.totals.row<double>(0)[0] = low + 0.0, job.totals.row<double>(0)[1] = high + 0.0;
}

}  // namespace

PS_TARGET_KERNEL(range, RangeJob, rangeAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(range, RangeJob)
}
#endif
