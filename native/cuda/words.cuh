// Runs of samples, moved as 32-bit words in the widest accesses that their address allows.
#pragma once
#include <cstring>

#include "cuda/launch.cuh"

namespace ps::cuda {

template <int Count>
struct alignas(Count % 4 == 0 ? 16 : Count % 2 == 0 ? 8 : 4) Words {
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

// The lowest byte of each.
__device__ inline uint32_t packBytes(uint32_t a, uint32_t b, uint32_t c, uint32_t d) {
  return __byte_perm(__byte_perm(a, b, 0x40), __byte_perm(c, d, 0x40), 0x5410);
}

// Conversion instructions run at an eighth of the rate of additions. From 2^23 on, a float's low bits are its integer.
constexpr float kIntegerFloat = 0x1p23f;

__device__ inline float byteAsFloat(uint32_t word, int index) {
  return __uint_as_float(__byte_perm(word, __float_as_uint(kIntegerFloat), 0x7440 + index)) - kIntegerFloat;
}

struct FloatLimits {
  float low, high;
  explicit FloatLimits(Limits limits) : low(float(limits.low)), high(float(limits.high)) {}

  // The low 16 bits are those of quantise(); the others are arbitrary.
  template <class T>
  __device__ uint32_t quantise(float value) const {
    const float limited = fminf(fmaxf(value, low), high);
    if constexpr (std::is_signed_v<T>) return uint32_t(int(limited + copysignf(0.5f, limited)));
    else return __float_as_uint(__fadd_rz(limited + 0.5f, kIntegerFloat));
  }
};

}  // namespace ps::cuda
