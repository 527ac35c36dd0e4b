// Runs of samples, moved as 32-bit words in the widest accesses that their address allows.
#pragma once
#include <cstring>

#include "cuda/launch.cuh"

namespace ps::cuda {

template <int Count>
struct alignas(Count % 4 == 0   ? 16
               : Count % 2 == 0 ? 8
                                : 4) Words {
  uint32_t words[Count];

  __device__ uint32_t& operator[](int index) { return words[index]; }
  __device__ uint32_t operator[](int index) const { return words[index]; }

  // `index` must be known once loops are unrolled.
  template <class T>
  __device__ T sample(int index) const {
    if constexpr (std::is_same_v<T, double>) return __hiloint2double(words[2 * index + 1], words[2 * index]);
    else if constexpr (std::is_same_v<T, float>) return __uint_as_float(words[index]);
    else return T(words[index * sizeof(T) / 4] >> index * sizeof(T) % 4 * 8);
  }
};

// Hides where a value came from. The compiler would otherwise rebuild addresses from their parts inside every loop.
template <class T>
__device__ T* pinned(T* address) {
#ifdef __CUDA_ARCH__
  asm("" : "+l"(address));
  __builtin_assume(__isGlobal(address));
#endif
  return address;
}
__device__ inline int pinned(int value) {
  asm volatile("" : "+r"(value));
  return value;
}

PS_SHARED int misalignment(const void* address, int alignment) {
  return int(reinterpret_cast<uintptr_t>(address) & (alignment - 1));
}

template <int Count>
__device__ Words<Count> loadAligned(const void* address) {
  constexpr size_t kBytes = alignof(Words<Count>);
  using Vector = std::conditional_t<kBytes == 16, uint4, std::conditional_t<kBytes == 8, uint2, uint32_t>>;
  Words<Count> loaded;
#pragma unroll
  for (int i = 0; i < sizeof loaded / kBytes; i++) {
    const Vector vector = __ldg(static_cast<const Vector*>(address) + i);
    memcpy(loaded.words + i * kBytes / 4, &vector, kBytes);
  }
  return loaded;
}

// Also reads the rest of the words at both ends, which a Block's alignment and slack allow.
template <int Count>
__device__ Words<Count> loadUnaligned(const void* address) {
  const int skipped = misalignment(address, 4);
  const auto* words = reinterpret_cast<const uint32_t*>(static_cast<const std::byte*>(address) - skipped);
  Words<Count> loaded;
#pragma unroll
  for (int i = 0; i < Count; i++) loaded[i] = __funnelshift_r(__ldg(words + i), __ldg(words + i + 1), 8 * skipped);
  return loaded;
}

template <int Count>
__device__ Words<Count> loadWords(const void* address) {
  return misalignment(address, alignof(Words<Count>)) ? loadUnaligned<Count>(address) : loadAligned<Count>(address);
}

// A load from any address in whole vectors. Nothing waits for it until its words are asked for.
template <int Count>
struct PendingWords {
  Words<Count> body;
  Words<4> tail;
  int skipped;

  __device__ void load(const void* address) {
    skipped = misalignment(address, 16);
    const std::byte* start = static_cast<const std::byte*>(address) - skipped;
    body = loadAligned<Count>(start);
    if (skipped) tail = loadAligned<4>(start + 4 * Count);
  }

  template <int Skipped>
  __device__ Words<Count> after() const {
    const auto at = [&](int index) { return index < Count ? body[index % Count] : tail[index % 4]; };
    Words<Count> words;
#pragma unroll
    for (int i = 0; i < Count; i++) words[i] = __funnelshift_r(at(Skipped + i), at(Skipped + i + 1), 8 * skipped);
    return words;
  }
  __device__ Words<Count> words() const {
    return skipped < 4 ? after<0>() : skipped < 8 ? after<1>() : skipped < 12 ? after<2>() : after<3>();
  }
};

// Writes no more than the first `bytes`.
template <int Count>
__device__ void storeWords(void* address, const Words<Count>& words, int bytes) {
  if (bytes >= 4 * Count && !misalignment(address, alignof(Words<Count>))) {
    *static_cast<Words<Count>*>(address) = words;
    return;
  }
#pragma unroll
  for (int i = 0; i < 4 * Count; i++)
    if (i < bytes) static_cast<uint8_t*>(address)[i] = words.template sample<uint8_t>(i);
}

__device__ inline uint32_t byteOf(uint32_t word, int index) { return __byte_perm(word, 0, 0x4440 + index); }

// An unsigned integer needs no conversion: its bits are a subnormal float, 2^-149 of its value. Weights that carry the
// first of these give normal products, which the second brings back to scale.
constexpr float kSubnormalGain = 0x1p100f, kSubnormalRest = 0x1p49f;

// Conversion instructions run at an eighth of the rate of additions. From 2^23 on, a float's low bits are its integer.
constexpr float kIntegerFloat = 0x1p23f;

__device__ inline float byteAsFloat(uint32_t word, int index) {
  return __uint_as_float(__byte_perm(word, __float_as_uint(kIntegerFloat), 0x7440 + index)) - kIntegerFloat;
}

struct FloatLimits {
  float low, high;
  explicit FloatLimits(Limits limits) : low(float(limits.low)), high(float(limits.high)) {}

  // The low 16 bits are those of quantise(value * gain), for a gain that is a power of two. The others are arbitrary.
  template <class T>
  __device__ uint32_t quantise(float value, float gain = 1) const {
    const float nudged = fmaf(value, gain, std::is_signed_v<T> ? copysignf(0.5f, value) : 0.5f);
    const float limited = fminf(fmaxf(nudged, low), high);
    return std::is_signed_v<T> ? uint32_t(int(limited)) : __float_as_uint(__fadd_rz(limited, kIntegerFloat));
  }
};

}  // namespace ps::cuda
