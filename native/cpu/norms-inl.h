// The norms of 8-bit and 16-bit samples in integer lanes. Included once per target, by norms.cpp alone.
#include "core/jobs.h"
#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

// Of one channel of one row. Sums that are exact may be entered under an earlier row.
struct RowTotals {
  double errorMax, errorSum, errorSquares, referenceMax, referenceSum, referenceSquares, differing, nonFinite;
};

#if PS_WIDE_X86
// a[0] * b[0] + a[1] * b[1], and so on, of signed 16-bit lanes.
HWY_INLINE Vec<uint32_t> pairProducts(Vec<uint16_t> a, Vec<uint16_t> b) {
  const auto zero = splat(0);
  auto unused = zero;
  const Tag<int16_t> d;
  return hn::BitCast(Tag<uint32_t>(),
                     hn::ReorderWidenMulAccumulate(Tag<int32_t>(), hn::BitCast(d, a), hn::BitCast(d, b), zero, unused));
}

template <class V>
HWY_INLINE auto totalOf(V lanes) {
  return hn::GetLane(hn::SumOfLanes(hn::DFromV<V>(), lanes));
}

template <class U>
HWY_INLINE double greatestOf(Vec<U> samples) {
  const Tag<uint32_t> d;
  if constexpr (sizeof(U) == 1) samples = hn::Max(samples, hn::BitCast(Tag<U>(), hn::ShiftLeft<8>(hn::BitCast(d, samples))));
  samples = hn::Max(samples, hn::BitCast(Tag<U>(), hn::ShiftLeft<16>(hn::BitCast(d, samples))));
  return hn::GetLane(hn::MaxOfLanes(d, hn::BitCast(d, samples))) >> (32 - 8 * sizeof(U));
}

// The sum and the sum of squares of up to 65535 magnitudes, and any number of zeros.
template <class U>
struct Sums;

template <>
struct Sums<uint8_t> {
  Vec<uint64_t> sum;
  Vec<uint32_t> squares;
  HWY_INLINE Sums() : sum(splat<uint64_t>(0)), squares(splat(0u)) {}

  HWY_INLINE void add(Vec<uint8_t> bytes) {
    const auto pairs = hn::BitCast(Tag<uint16_t>(), bytes), even = pairs & splat<uint16_t>(255),
               odd = hn::ShiftRight<8>(pairs);
    sum = sum + hn::SumsOf8(bytes), squares = squares + (pairProducts(even, even) + pairProducts(odd, odd));
  }
  HWY_INLINE void finish(int64_t, double& total, double& totalSquares) const {
    total = double(totalOf(sum)), totalSquares = totalOf(squares);
  }
};

// The processor multiplies signed words, so these are summed less 32768, and finish() adds that back.
template <>
struct Sums<uint16_t> {
  Vec<uint32_t> sum;
  Vec<uint64_t> squares;
  HWY_INLINE Sums() : sum(splat(0u)), squares(splat<uint64_t>(0)) {}

  HWY_INLINE void add(Vec<uint16_t> words) {
    const auto centred = words ^ splat<uint16_t>(0x8000);
    const auto products = hn::BitCast(Tag<uint64_t>(), pairProducts(centred, centred));
    sum = sum + pairProducts(centred, splat<uint16_t>(1));
    squares = squares + ((products & splat<uint64_t>(UINT32_MAX)) + hn::ShiftRight<32>(products));
  }
  HWY_INLINE void finish(int64_t lanes, double& total, double& totalSquares) const {
    const int64_t whole = uint32_t(totalOf(sum) + (lanes << 15));
    total = double(whole), totalSquares = double(int64_t(totalOf(squares)) + (whole << 16) - (lanes << 30));
  }
};

// A vector for each channel. Three channels come cheaper if the pixels need not stay in order.
template <class T, int kChannels>
HWY_INLINE void loadChannels(const T* from, bool inOrder, const Vec<T>& phase, Vec<T> (&channels)[kChannels]) {
  prefetchPast<kChannels * sizeof(Vec<T>)>(from);
  if (kChannels != 3 || inOrder) return loadInterleaved(from, channels);
  for (int c = 0; c < kChannels; c++) {
    const auto holds = [&](int vector) { return phase == splat(T((c + vector * 2 * kLanes<T>) % 3)); };
    channels[c] = hn::IfThenElse(holds(0), loadVector(from),
                                 hn::IfThenElse(holds(1), loadVector(from + kLanes<T>), loadVector(from + 2 * kLanes<T>)));
  }
}

// The rows have at most 65535 pixels in all.
template <class T, int kChannels>
void sumIntegers(const NormsJob& job, int begin, int end, RowTotals* totals) {
  using U = std::make_unsigned_t<T>;
  const Tag<U> d;
  const int width = job.actual.width;
  const auto phase = lanesOf<U>([](int i) { return i % 3; });
  Sums<U> errors[kChannels], sizes[kChannels];
  Vec<U> greatestError[kChannels], greatestSize[kChannels];
  size_t differing[kChannels] = {};
  for (auto& greatest : greatestSize) greatest = hn::Zero(d);
  for (int y = begin; y < end; y++) {
    const U *actual = job.actual.row<U>(y), *reference = job.reference.row<U>(y);
    const uint8_t* mask = job.mask.present() ? job.mask.row<uint8_t>(y) : nullptr;
    // A mapped file lies in small pages, and finding one takes longer than the prefetches below look ahead.
    for (size_t at = 0; at < job.actual.rowBytes(); at += 4096)
      for (const U* row : {actual, reference}) __builtin_prefetch(reinterpret_cast<const char*>(row) + at + 16384);
    for (auto& greatest : greatestError) greatest = hn::Zero(d);
    const auto add = [&](int x, bool partly) __attribute__((always_inline)) {
      Vec<U> got[kChannels], expected[kChannels];
      loadChannels(actual + x * kChannels, partly, phase, got),
          loadChannels(reference + x * kChannels, partly, phase, expected);
      auto counted = hn::FirstN(d, partly ? std::min(width - x, kLanes<U>) : kLanes<U>);
      if (partly && mask) {
        const auto marks = hn::LoadU(hn::Rebind<uint8_t, Tag<U>>(), mask + x);
        if constexpr (sizeof(U) == 1) counted = hn::And(counted, marks != hn::Zero(d));
        else counted = hn::And(counted, hn::PromoteTo(d, marks) != hn::Zero(d));
      }
#pragma GCC unroll 4
      for (int c = 0; c < kChannels; c++) {
        const auto a = hn::BitCast(Tag<T>(), partly ? hn::IfThenElseZero(counted, got[c]) : got[c]);
        const auto b = hn::BitCast(Tag<T>(), partly ? hn::IfThenElseZero(counted, expected[c]) : expected[c]);
        auto error = hn::BitCast(d, hn::Max(a, b) - hn::Min(a, b)), size = hn::BitCast(d, b);
        if constexpr (std::is_signed_v<T>) size = hn::BitCast(d, hn::Abs(b));
        greatestError[c] = hn::Max(greatestError[c], error), greatestSize[c] = hn::Max(greatestSize[c], size);
        errors[c].add(error), sizes[c].add(size);
        differing[c] += hn::CountTrue(Tag<T>(), a != b);
      }
    };
    int x = 0;
    for (; !mask && x + kLanes<U> <= width; x += kLanes<U>) add(x, false);
    for (; x < width; x += kLanes<U>) add(x, true);
    for (int c = 0; c < kChannels; c++) totals[(y - begin) * kChannels + c].errorMax = greatestOf<U>(greatestError[c]);
  }
  const int64_t lanes = int64_t(end - begin) * hwy::RoundUpTo(width, kLanes<U>);
#pragma GCC unroll 4
  for (int c = 0; c < kChannels; c++) {
    errors[c].finish(lanes, totals[c].errorSum, totals[c].errorSquares);
    sizes[c].finish(lanes, totals[c].referenceSum, totals[c].referenceSquares);
    totals[c].referenceMax = greatestOf<U>(greatestSize[c]), totals[c].differing = double(differing[c]);
  }
}
#endif

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
