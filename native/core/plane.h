// Views of samples, as kernels see them. A view's pointer belongs to the backend that runs the kernel.
#pragma once
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#ifdef __CUDACC__
#define PS_SHARED __host__ __device__ __forceinline__
#else
#define PS_SHARED inline __attribute__((always_inline))
#endif

namespace ps {

constexpr int kMaxSide = 65535;
constexpr int64_t kMaxPixels = int64_t{1} << 31;

enum class SampleType { u8, i8, u16, i16, f32, f64 };

// Calls `visit(T{})` with the C++ type of `type`.
#ifdef __CUDACC__
#pragma nv_exec_check_disable
#endif
template <class Visit>
PS_SHARED auto withType(SampleType type, Visit&& visit) {
  switch (type) {
    case SampleType::u8: return visit(uint8_t{});
    case SampleType::i8: return visit(int8_t{});
    case SampleType::u16: return visit(uint16_t{});
    case SampleType::i16: return visit(int16_t{});
    case SampleType::f32: return visit(float{});
    default: return visit(double{});
  }
}

PS_SHARED int sizeOf(SampleType type) {
  return withType(type, [](auto sample) { return int(sizeof sample); });
}
PS_SHARED bool isFloat(SampleType type) { return type == SampleType::f32 || type == SampleType::f64; }

// Pixels of 1 to 4 interleaved channels. Address and pitch are multiples of the sample size, and no more than that.
struct Plane {
  std::byte* data = nullptr;
  size_t pitch = 0;
  int width = 0, height = 0, channels = 1;
  SampleType type = SampleType::u8;

  PS_SHARED bool present() const { return width > 0; }
  PS_SHARED size_t rowBytes() const { return size_t(width) * channels * sizeOf(type); }
  template <class T>
  PS_SHARED T* row(int y) const { return reinterpret_cast<T*>(data + size_t(y) * pitch); }
};

// One channel of a plane: `data` points at its first sample, and the next lies `channels` samples on.
struct Channel : Plane {
  template <class T>
  PS_SHARED T& at(int x, int y) const { return row<T>(y)[size_t(x) * channels]; }
};

// Numbers computed in TypeScript. They never change, and launch code may read `host` to plan its work.
template <class T>
struct Table {
  const T* data = nullptr;
  const T* host = nullptr;
  size_t size = 0;
  PS_SHARED T operator[](size_t index) const { return data[index]; }
};

// The codes that an integer target may hold; 0 to 1023 for ten bits. Floats are never limited.
struct Limits {
  double low = 0, high = 0;
};

template <class T>
PS_SHARED T clamp(T value, T low, T high) { return value > low ? (value < high ? value : high) : low; }

// Integers round to nearest, ties away from zero as in NPP, and saturate. NaN becomes the lowest code.
template <class T, class Real>
PS_SHARED T quantise(Real value, Limits limits) {
  if constexpr (std::is_floating_point_v<T>) {
    return T(value);
  } else {
    const Real limited = clamp(value, Real(limits.low), Real(limits.high));
    return T(int(limited + (std::is_signed_v<T> ? std::copysign(Real(0.5), limited) : Real(0.5))));
  }
}

PS_SHARED double load(const Channel& channel, int x, int y) {
  return withType(channel.type, [&](auto sample) { return double(channel.at<decltype(sample)>(x, y)); });
}

template <class Real>
PS_SHARED void store(const Channel& channel, int x, int y, Real value, Limits limits) {
  withType(channel.type, [&](auto sample) {
    channel.at<decltype(sample)>(x, y) = quantise<decltype(sample)>(value, limits);
  });
}

}  // namespace ps
