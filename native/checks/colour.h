// Colour distance after Kotsarenko and Ramos (2010).
#pragma once
#include <algorithm>
#include <array>

#include "checks/checks.h"

namespace ps::checks {

PS_SHARED constexpr double luma(double r, double g, double b) { return 0.29889531 * r + 0.58662247 * g + 0.11448223 * b; }

// The weighted inner product in YIQ of two differences in RGB.
PS_SHARED constexpr double innerProduct(double r, double g, double b, double r2, double g2, double b2) {
  const auto i = [](double r, double g, double b) { return 0.59597799 * r - 0.27417610 * g - 0.32180189 * b; };
  const auto q = [](double r, double g, double b) { return 0.21147017 * r - 0.52261711 * g + 0.31114694 * b; };
  return 0.5053 * luma(r, g, b) * luma(r2, g2, b2) + 0.299 * i(r, g, b) * i(r2, g2, b2) + 0.1957 * q(r, g, b) * q(r2, g2, b2);
}

// The squared length of a difference.
PS_SHARED constexpr double distance(double r, double g, double b) { return innerProduct(r, g, b, r, g, b); }

constexpr double kRedToCyan = distance(1, -1, -1);  // The greatest distance

constexpr int kRun = 64;  // Pixels that are read at a time

// For each sample of a run, all bits set if it is alpha. Loops over samples vectorise better than those over pixels.
template <class T, int Channels>
constexpr auto kAlphaBits = [] {
  std::array<T, kRun * Channels> bits{};
  for (int i = Channels - 1; Channels % 2 == 0 && i < kRun * Channels; i += Channels) bits[i] = T(~0);
  return bits;
}();

// From 0 to 1, and multiplied by alpha.
template <class Real>
struct Colour {
  Real r, g, b, a;

  PS_SHARED Colour operator-(const Colour& other) const { return {r - other.r, g - other.g, b - other.b, a - other.a}; }
  template <class Other>
  PS_SHARED void operator+=(const Colour<Other>& other) { r += other.r, g += other.g, b += other.b, a += other.a; }
};

template <class Real>
struct ColourReader {
  explicit ColourReader(const SeenPair& pair)
      : black(Real(pair.range.low)), scale(Real(1 / (pair.range.high - pair.range.low))), premultiplied(pair.premultiplied) {}
  Real black, scale;
  Real premultiplied;  // 0 or 1, since a branch would keep loops from being vectorised

  // A pixel of grey, grey and alpha, RGB or RGBA.
  template <class T>
  PS_SHARED Colour<Real> operator()(const T* samples, int channels) const {
    const int step = channels >= 3;
    const auto level = [&](int c) { return Real(samples[c]) - black; };
    const Real alpha = channels % 2 ? 1 : level(channels - 1) * scale, gain = scale * (alpha * (1 - premultiplied) + premultiplied);
    return {level(0) * gain, level(step) * gain, level(2 * step) * gain, alpha};
  }
};

}  // namespace ps::checks
