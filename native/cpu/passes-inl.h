// The stages that a chunk of a resampled band goes through. Included once per target, by resample.cpp alone.
#include <algorithm>
#include <cstring>

#include "cpu/taps.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

// The samples of each row that go through a stage together. Reading a whole chunk stays within a block's slack.
template <class Real>
constexpr int kChunk = Block::kSlack / sizeof(Real);

// The rows of a band. One channel takes more, so that each weight still serves several vectors.
template <class Real>
constexpr int bandRows(int channels) {
  return (channels == 1 ? 128 : 64) / sizeof(Real);
}

// For each of `count` lists of taps, `start` plus the weighted sum of runs of kRun samples, which lie `stride` apart.
template <int kRun, class Real, class T>
HWY_INLINE void weigh(const T* runs, size_t stride, const Tap<Real>* const* lists, int count, Real start, Real* sums) {
  constexpr int kVectors = kRun / kLanes<Real>;
  const Tap<Real>* tap = lists[0];
  for (int i = 0; i < count; i++, sums += kRun) {
    Vec<Real> sum[kVectors];
    for (auto& part : sum) part = splat(start);
    const auto add = [&](Tap<Real> one) {
      const T* run = runs + one.index * stride;
      asm("" : "+r"(run));  // Or the compiler works out each vector's address anew
      const auto weight = splat(one.weight);
      for (int v = 0; v < kVectors; v++) sum[v] = fused(weight, loadAs<Real>(run + v * kLanes<Real>), sum[v]);
    };
    const Tap<Real>* end = lists[i + 1];
    if constexpr (kVectors <= 4) {
      for (; end - tap >= 4; tap += 4) add(tap[0]), add(tap[1]), add(tap[2]), add(tap[3]);
      if (end - tap >= 2) add(tap[0]), add(tap[1]), tap += 2;
      if (tap != end) add(*tap++);
    } else {
      while (tap != end) add(*tap++);
    }
    for (int v = 0; v < kVectors; v++) storeVector(sum[v], sums + v * kLanes<Real>);
  }
}

template <class Real, class T>
HWY_NOINLINE void filterDown(const T* rows, size_t stride, const Tap<Real>* const* lists, int count, Real* sums) {
  weigh<kChunk<Real>>(rows, stride, lists, count, Real(-0.0), sums);
}

template <class Real, int kChannels>
HWY_NOINLINE void filterAcross(const Real* columns, const Tap<Real>* const* lists, int count, Real start, Real* sums) {
  constexpr int kRun = kChannels * bandRows<Real>(kChannels);
  weigh<kRun>(columns, kRun, lists, count, start, sums);
}

// From kHeight rows of a chunk to a chunk of columns.
template <class Real, int kHeight>
HWY_NOINLINE void turn(const Real* rows, Real* columns) {
  constexpr int kSide = kLanes<Real>;
  for (int y = 0; y < kHeight; y += kSide)
#pragma GCC unroll 1
    for (int x = 0; x < kChunk<Real>; x += kSide) {
      Vec<Real> square[kSide];
      for (int i = 0; i < kSide; i++) square[i] = loadVector(rows + (y + i) * kChunk<Real> + x);
      transpose<Real>(square);
      for (int i = 0; i < kSide; i++) storeVector(square[i], columns + (x + i) * kHeight + y);
    }
}

// Where the sums across start. Unsigned codes then round by truncation, and -0 leaves every float as it is.
template <class T>
constexpr float kStart = std::is_unsigned_v<T> ? 0.5f : -0.0f;

template <class T, class Real>
HWY_INLINE auto rounded(Vec<Real> sum) {
  if constexpr (std::is_unsigned_v<T>) return truncated(sum);
  else return truncated(sum + hn::CopySignToAbs(splat(Real(0.5)), sum));
}

// Packs the codes of as many columns as fit a lane, so that bytes take a quarter of the shuffles to turn.
template <class T, int kHeight, class Real>
HWY_INLINE Vec<Real> packed(const Real* columns, T low, T high) {
  constexpr int kCount = sizeof(Real) / sizeof(T);
  using Word = hwy::MakeSigned<Real>;
  if constexpr (kCount == 1) return loadVector(columns);
#if PS_WIDE_X86
  else if constexpr (sizeof(Real) == 4) {
    const auto column = [&](int i) { return rounded<T, Real>(loadVector(columns + i * kHeight)); };
    Vec<T> codes;
    if constexpr (kCount == 2) codes = narrowed<T>(column(0), column(1));
    else codes = narrowed<T>(column(0), column(1), column(2), column(3));
    alignas(16) constexpr uint8_t kByRow[2][16] = {{0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15},
                                                   {0, 1, 8, 9, 2, 3, 10, 11, 4, 5, 12, 13, 6, 7, 14, 15}};
    const auto bytes = hn::BitCast(Tag<uint8_t>(), hn::Clamp(codes, splat(low), splat(high)));
    return hn::BitCast(Tag<Real>(), hn::TableLookupBytes(bytes, hn::LoadDup128(Tag<uint8_t>(), kByRow[sizeof(T) - 1])));
  }
#endif
  else {
    auto word = hn::Zero(Tag<Word>());
    for (int i = 0; i < kCount; i++) {
      const auto sum = loadVector(columns + i * kHeight);
      Vec<Word> code;
      if constexpr (std::is_floating_point_v<T>) {
        const auto bits = hn::BitCast(hn::Rebind<uint32_t, Tag<Real>>(), toSingle(sum));
        code = hn::BitCast(Tag<Word>(), hn::PromoteTo(Tag<uint64_t>(), bits));
      } else {
        code =
            rounded<T, Real>(hn::Clamp(sum, splat(Real(low)), splat(Real(high)))) & splat(Word(std::make_unsigned_t<T>(-1)));
      }
      word = word | hn::ShiftLeftSame(code, 8 * sizeof(T) * i);
    }
    return hn::BitCast(Tag<Real>(), word);
  }
}

// From a chunk of columns to kHeight rows of samples.
template <class T, class Real, int kHeight>
HWY_NOINLINE void turnBack(const Real* columns, T low, T high, T* rows, size_t stride, bool streams) {
  constexpr int kSide = kLanes<Real>, kPerLane = sizeof(Real) / sizeof(T), kWords = std::min(kSide, kChunk<Real> / kPerLane);
#pragma GCC unroll 1
  for (int y = 0; y < kHeight; y += kSide)
#pragma GCC unroll 1
    for (int x = 0; x < kChunk<Real>; x += kWords * kPerLane) {
      Vec<Real> square[kSide] = {};
#pragma GCC unroll 16
      for (int i = 0; i < kWords; i++) square[i] = packed<T, kHeight>(columns + (x + i * kPerLane) * kHeight + y, low, high);
      transpose<Real>(square);
      T* row = rows + y * stride + x;
      if (kWords == kSide && streams)
        for (int i = 0; i < kSide; i++, row += stride) hn::Stream(square[i], Tag<Real>(), reinterpret_cast<Real*>(row));
      else
        for (int i = 0; i < kSide; i++, row += stride) std::memcpy(row, &square[i], kWords * sizeof(Real));
    }
}

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
