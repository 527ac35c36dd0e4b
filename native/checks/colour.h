// Colour distance after Kotsarenko and Ramos (2010).
#pragma once
#include <algorithm>

#include "core/plane.h"

namespace ps::checks {

PS_SHARED constexpr double luma(double r, double g, double b) { return 0.29889531 * r + 0.58662247 * g + 0.11448223 * b; }

// The squared, weighted length in YIQ of a difference in RGB.
PS_SHARED constexpr double distance(double r, double g, double b) {
  const double y = luma(r, g, b);
  const double i = 0.59597799 * r - 0.27417610 * g - 0.32180189 * b;
  const double q = 0.21147017 * r - 0.52261711 * g + 0.31114694 * b;
  return 0.5053 * y * y + 0.299 * i * i + 0.1957 * q * q;
}

constexpr double kRedToCyan = distance(1, -1, -1);  // The greatest distance

// From 0 to 1, and multiplied by alpha.
struct Colour {
  double r, g, b, a;
};

struct ColourReader {
  explicit ColourReader(Limits range) : black(range.low), scale(1 / (range.high - range.low)) {}
  double black, scale;

  // A pixel of grey, grey and alpha, RGB or RGBA.
  template <class T>
  PS_SHARED Colour operator()(const T* samples, int channels) const {
    const int step = channels >= 3;
    const double alpha = channels % 2 ? 1 : (samples[channels - 1] - black) * scale, gain = scale * alpha;
    return {(samples[0] - black) * gain, (samples[step] - black) * gain, (samples[2 * step] - black) * gain, alpha};
  }
};

}  // namespace ps::checks
