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

// The portable target takes no short cuts, and runs core's per-pixel definitions where there are any. Comparing targets
// therefore checks the fast paths against those.
constexpr bool kPortable = HWY_TARGET == HWY_SCALAR || HWY_TARGET == HWY_EMU128;

template <class T>
using Tag = hn::ScalableTag<T>;
template <class T>
using Vec = hn::Vec<Tag<T>>;
template <class T>
constexpr int kLanes = int(hn::MaxLanes(Tag<T>()));

template <class T>
HWY_INLINE Vec<T> splat(T value) {
  return hn::Set(Tag<T>(), value);
}
template <class T>
HWY_INLINE Vec<T> loadVector(const T* from) {
  return hn::LoadU(Tag<T>(), from);
}
template <class T>
HWY_INLINE void storeVector(Vec<T> vector, T* to) {
  hn::StoreU(vector, Tag<T>(), to);
}

template <class T, int kChannels>
HWY_INLINE void loadInterleaved(const T* from, Vec<T> (&channels)[kChannels]) {
  if constexpr (kChannels == 1) channels[0] = loadVector(from);
  if constexpr (kChannels == 2) hn::LoadInterleaved2(Tag<T>(), from, channels[0], channels[1]);
  if constexpr (kChannels == 3) hn::LoadInterleaved3(Tag<T>(), from, channels[0], channels[1], channels[2]);
  if constexpr (kChannels == 4) hn::LoadInterleaved4(Tag<T>(), from, channels[0], channels[1], channels[2], channels[3]);
}

// For loops that read kBytes a turn, and do too much between loads for the processor to run far enough ahead.
template <size_t kBytes>
HWY_INLINE void prefetchPast(const void* address) {
  constexpr size_t kAhead = 2048;
  for (size_t i = 0; i < kBytes; i += 64) __builtin_prefetch(static_cast<const char*>(address) + kAhead + i);
}

// |a - b| of unsigned integers.
template <class V>
HWY_INLINE V distanceBetween(V a, V b) {
  return hn::Or(hn::SaturatedSub(a, b), hn::SaturatedSub(b, a));
}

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

// The portable targets' DemoteTo turns an infinity into the greatest finite value.
HWY_INLINE auto toSingle(Vec<double> value) {
  const hn::Rebind<float, Tag<double>> d;
  if constexpr (!kPortable) return hn::DemoteTo(d, value);
  double wide[kLanes<double>];
  float narrow[kLanes<double>];
  storeVector(value, wide);
  for (int i = 0; i < kLanes<double>; i++) narrow[i] = float(wide[i]);
  return hn::LoadU(d, narrow);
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

#if HWY_TARGET != HWY_SCALAR
// The even and the odd 16-byte blocks of a followed by b.
template <class V>
HWY_INLINE void splitBlocks(V a, V b, V& even, V& odd) {
#if HWY_TARGET == HWY_AVX3
  using Raw = decltype(a.raw);
  even = {Raw(_mm512_shuffle_f32x4(__m512(a.raw), __m512(b.raw), 0x88))};
  odd = {Raw(_mm512_shuffle_f32x4(__m512(a.raw), __m512(b.raw), 0xdd))};
#else
  even = hn::ConcatLowerLower(hn::DFromV<V>(), b, a), odd = hn::ConcatUpperUpper(hn::DFromV<V>(), b, a);
#endif
}

// Swaps rows and columns of a square of lanes: first within 16-byte blocks, where shuffles are cheapest, then the blocks.
template <class Lane>
HWY_INLINE void transpose(Vec<Lane> (&rows)[kLanes<Lane>]) {
  constexpr int kSide = kLanes<Lane>, kBlock = 16 / sizeof(Lane);
  const Tag<Lane> d;
  Vec<Lane> next[kSide];
#pragma GCC unroll 4
  for (int round = 1; round < kSide; round *= 2) {
#pragma GCC unroll 8
    for (int i = 0; i < kSide / 2; i++) {
      if (round < kBlock) {
        const int from = i / (kBlock / 2) * kBlock + i % (kBlock / 2);
        next[2 * i] = hn::InterleaveLower(d, rows[from], rows[from + kBlock / 2]);
        next[2 * i + 1] = hn::InterleaveUpper(d, rows[from], rows[from + kBlock / 2]);
      } else {
        const int from = i / kBlock * 2 * kBlock + i % kBlock;
        splitBlocks(rows[from], rows[from + kBlock], next[i], next[i + kSide / 2]);
      }
    }
#pragma GCC unroll 16
    for (int i = 0; i < kSide; i++) rows[i] = next[i];
  }
}
#else
template <class Lane>
HWY_INLINE void transpose(Vec<Lane> (&)[1]) {}
#endif

#if PS_WIDE_X86
// Narrows two vectors into one, saturating. Each 16-byte block holds its lanes of a, and then those of b.
template <class T, class V>
HWY_INLINE Vec<T> narrowed(V a, V b) {
#if HWY_TARGET == HWY_AVX3
#define PS_PACK(how) \
  { _mm512_##how(a.raw, b.raw) }
#else
#define PS_PACK(how) \
  { _mm256_##how(a.raw, b.raw) }
#endif
  if constexpr (std::is_same_v<T, uint8_t>) return PS_PACK(packus_epi16);
  if constexpr (std::is_same_v<T, int8_t>) return PS_PACK(packs_epi16);
  if constexpr (std::is_same_v<T, uint16_t>) return PS_PACK(packus_epi32);
  if constexpr (std::is_same_v<T, int16_t>) return PS_PACK(packs_epi32);
#undef PS_PACK
}

template <class T>
HWY_INLINE Vec<T> narrowed(Vec<int32_t> a, Vec<int32_t> b, Vec<int32_t> c, Vec<int32_t> d) {
  return narrowed<T>(narrowed<int16_t>(a, b), narrowed<int16_t>(c, d));
}

// Lane i is `at(i)`.
template <class T, class At>
HWY_INLINE Vec<T> lanesOf(At at) {
  T lanes[kLanes<T>];
  for (int i = 0; i < kLanes<T>; i++) lanes[i] = T(at(i));
  return loadVector(lanes);
}

// Word i of the result is word indices[i] of the vector.
template <class V>
HWY_INLINE V pickWords(V vector, Vec<int32_t> indices) {
  const Tag<int32_t> d;
  return hn::BitCast(hn::DFromV<V>(), hn::TableLookupLanes(hn::BitCast(d, vector), hn::IndicesFromVec(d, indices)));
}
#endif

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
