// Vector operations that Highway lacks, or that would not give the same bits on every target. Included once per target.
#if defined(PS_CPU_VECTORS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PS_CPU_VECTORS_INL_H
#undef PS_CPU_VECTORS_INL_H
#else
#define PS_CPU_VECTORS_INL_H
#endif

#include <hwy/highway.h>

#include "core/plane.h"

#undef PS_WIDE_X86
#define PS_WIDE_X86 (HWY_TARGET == HWY_AVX2 || HWY_TARGET == HWY_AVX3)

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
constexpr int kLanes = int(hn::MaxLanes(Tag<T>()));

template <class T>
HWY_INLINE Vec<T> splat(T value) { return hn::Set(Tag<T>(), value); }
template <class T>
HWY_INLINE Vec<T> loadVector(const T* from) { return hn::LoadU(Tag<T>(), from); }
template <class T>
HWY_INLINE void storeVector(Vec<T> vector, T* to) { hn::StoreU(vector, Tag<T>(), to); }

template <class T, int kChannels>
HWY_INLINE void loadInterleaved(const T* from, Vec<T> (&channels)[kChannels]) {
  if constexpr (kChannels == 1) channels[0] = loadVector(from);
  if constexpr (kChannels == 2) hn::LoadInterleaved2(Tag<T>(), from, channels[0], channels[1]);
  if constexpr (kChannels == 3) hn::LoadInterleaved3(Tag<T>(), from, channels[0], channels[1], channels[2]);
  if constexpr (kChannels == 4) hn::LoadInterleaved4(Tag<T>(), from, channels[0], channels[1], channels[2], channels[3]);
}

// Of unsigned integers.
template <class V>
HWY_INLINE V distanceBetween(V a, V b) { return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a)); }

// a * b + c with one rounding, which the portable targets' MulAdd does not promise.
template <class V>
HWY_INLINE V fused(V a, V b, V c) {
#if HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128
  const hn::DFromV<V> d;
  hn::TFromV<V> lanes[3][hn::MaxLanes(d)];
  hn::StoreU(a, d, lanes[0]), hn::StoreU(b, d, lanes[1]), hn::StoreU(c, d, lanes[2]);
  for (size_t i = 0; i < hn::Lanes(d); i++) lanes[0][i] = std::fma(lanes[0][i], lanes[1][i], lanes[2][i]);
  return hn::LoadU(d, lanes[0]);
#else
  return hn::MulAdd(a, b, c);
#endif
}

// One vector of Real from as many samples.
template <class Real, class T>
HWY_INLINE Vec<Real> loadAs(const T* from) {
  const Tag<Real> d;
  const auto samples = hn::LoadU(hn::Rebind<T, Tag<Real>>(), from);
  if constexpr (std::is_same_v<T, Real>) {
    return samples;
  } else if constexpr (std::is_floating_point_v<T>) {
    return hn::PromoteTo(d, samples);
  } else {
    const auto whole = hn::PromoteTo(hn::Rebind<int32_t, Tag<Real>>(), samples);
    if constexpr (sizeof(Real) == 4) return hn::ConvertTo(d, whole);
    else return hn::PromoteTo(d, whole);
  }
}

// For values that fit 32 bits. On x86, ConvertTo spends three more instructions on those that do not.
HWY_INLINE Vec<int32_t> truncated(Vec<float> value) {
#if PS_WIDE_X86
  using Whole = int32_t __attribute__((vector_size(sizeof value)));
  return {decltype(Vec<int32_t>::raw)(__builtin_convertvector(value.raw, Whole))};
#else
  return hn::ConvertTo(Tag<int32_t>(), value);
#endif
}

HWY_INLINE Vec<int64_t> truncated(Vec<double> value) {
  return hn::PromoteTo(Tag<int64_t>(), hn::DemoteTo(hn::Rebind<int32_t, Tag<double>>(), value));
}

// Swaps rows and columns of a square of lanes.
template <class Lane>
HWY_INLINE void transpose([[maybe_unused]] Vec<Lane> (&rows)[kLanes<Lane>]) {
#if HWY_TARGET != HWY_SCALAR
  constexpr int kSide = kLanes<Lane>, kHalf = kSide / 2;
  const Tag<Lane> d;
  Vec<Lane> next[kSide];
#if HWY_TARGET == HWY_AVX2
  // Here ConcatEven takes two instructions, so transpose the 16-byte blocks and then swap them.
#pragma GCC unroll 2
  for (int round = 1; round < kHalf; round *= 2) {
#pragma GCC unroll 4
    for (int i = 0; i < kSide; i += 2) {
      const int from = i / kHalf * kHalf + i % kHalf / 2;
      next[i] = hn::InterleaveLower(d, rows[from], rows[from + kHalf / 2]);
      next[i + 1] = hn::InterleaveUpper(d, rows[from], rows[from + kHalf / 2]);
    }
#pragma GCC unroll 8
    for (int i = 0; i < kSide; i++) rows[i] = next[i];
  }
#pragma GCC unroll 4
  for (int i = 0; i < kHalf; i++) {
    rows[i] = hn::ConcatLowerLower(d, next[i + kHalf], next[i]);
    rows[i + kHalf] = hn::ConcatUpperUpper(d, next[i + kHalf], next[i]);
  }
#else
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < kHalf; i++) {
      next[i] = hn::ConcatEven(d, rows[2 * i + 1], rows[2 * i]);
      next[i + kHalf] = hn::ConcatOdd(d, rows[2 * i + 1], rows[2 * i]);
    }
#pragma GCC unroll 16
    for (int i = 0; i < kSide; i++) rows[i] = next[i];
  }
#endif
#endif
}

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
