// Colour distance after Kotsarenko and Ramos (2010), and anti-aliasing after Vysniauskas (2009).
#include <algorithm>
#include <cstring>

#include "checks/checks.h"
#include "core/parallel.h"

namespace ps::checks {
namespace {

// From 0 to 1, and multiplied by alpha.
struct Colour {
  double r, g, b, a;
};

constexpr double luma(double r, double g, double b) { return 0.29889531 * r + 0.58662247 * g + 0.11448223 * b; }

// The squared, weighted length in YIQ of a difference in RGB.
constexpr double distance(double r, double g, double b) {
  const double y = luma(r, g, b);
  const double i = 0.59597799 * r - 0.27417610 * g - 0.32180189 * b;
  const double q = 0.21147017 * r - 0.52261711 * g + 0.31114694 * b;
  return 0.5053 * y * y + 0.299 * i * i + 0.1957 * q * q;
}

constexpr double kRedToCyan = distance(1, -1, -1);  // The greatest distance

// Nobody knows what lies behind a translucent pixel, so the worse of black and white counts.
double distance(const Colour& p, const Colour& q) {
  const double r = p.r - q.r, g = p.g - q.g, b = p.b - q.b, a = p.a - q.a;
  return a == 0 ? distance(r, g, b) : std::max(distance(r, g, b), distance(r - a, g - a, b - a));
}

template <class T>
class Picture {
 public:
  Picture(const Plane& plane, Limits range) : plane_(plane), black_(range.low), scale_(1 / (range.high - range.low)) {}

  Colour colour(int x, int y) const {
    const T* samples = at(x, y);
    const auto unit = [&](int c) { return (samples[c] - black_) * scale_; };
    const int step = plane_.channels >= 3;
    const double alpha = plane_.channels % 2 ? 1 : unit(plane_.channels - 1);
    return {unit(0) * alpha, unit(step) * alpha, unit(2 * step) * alpha, alpha};
  }

  // A pixel smooths an edge if it lies on a slope whose darkest or brightest end is flat in both pictures.
  bool smoothsEdge(int x, int y, const Picture& other) const {
    struct End {
      double step = 0;
      int x = 0, y = 0;
    } darkest, brightest;
    const double centre = brightness(x, y);
    const int level = countNeighbours(x, y, [&](int nx, int ny) {
      const double step = brightness(nx, ny) - centre;
      if (step < darkest.step) darkest = {step, nx, ny};
      if (step > brightest.step) brightest = {step, nx, ny};
      return step == 0;
    });
    if (level >= kFlat || darkest.step == 0 || brightest.step == 0) return false;
    const auto flatInBoth = [&](const End& end) { return isFlat(end.x, end.y) && other.isFlat(end.x, end.y); };
    return flatInBoth(darkest) || flatInBoth(brightest);
  }

 private:
  static constexpr int kFlat = 3;  // Equal neighbours

  const T* at(int x, int y) const { return plane_.row<T>(y) + size_t(x) * plane_.channels; }

  double brightness(int x, int y) const {
    const Colour c = colour(x, y);
    return luma(c.r, c.g, c.b) + (1 - c.a);
  }

  // The picture's border stands in for one neighbour that passes the test.
  template <class Test>
  int countNeighbours(int x, int y, Test test) const {
    const int right = plane_.width - 1, bottom = plane_.height - 1;
    int count = x == 0 || y == 0 || x == right || y == bottom;
    for (int nx = std::max(x - 1, 0); nx <= std::min(x + 1, right); nx++)
      for (int ny = std::max(y - 1, 0); ny <= std::min(y + 1, bottom) && count < kFlat; ny++)
        if (nx != x || ny != y) count += test(nx, ny);
    return count;
  }

  bool isFlat(int x, int y) const {
    const T* centre = at(x, y);
    const auto equal = [&](int nx, int ny) {
      const T* neighbour = at(nx, ny);
      for (int c = 0; c < plane_.channels; c++)
        if (neighbour[c] != centre[c]) return false;
      return true;
    };
    return countNeighbours(x, y, equal) >= kFlat;
  }

  const Plane& plane_;
  const double black_, scale_;
};

template <class T>
void perceiveRows(const PerceiveJob& job, int begin, int end) {
  const Picture<T> actual(job.actual, job.range), reference(job.reference, job.range);
  const double visible = kRedToCyan * job.threshold * job.threshold;
  for (int y = begin; y < end; y++) {
    uint8_t* const map = job.map.row<uint8_t>(y);
    for (int x = 0; x < job.map.width; x++) {
      if (map[x] != kChanged) {
        const auto* next = static_cast<const uint8_t*>(std::memchr(map + x, kChanged, job.map.width - x));
        if (!next) break;
        x = int(next - map);
      }
      if (distance(actual.colour(x, y), reference.colour(x, y)) <= visible) {
        map[x] = kImperceptible;
      } else if (job.antialiasing && (actual.smoothsEdge(x, y, reference) || reference.smoothsEdge(x, y, actual))) {
        map[x] = kAntialiased;
      }
    }
  }
}

}  // namespace

void perceive(const PerceiveJob& job) {
  const auto rows = withType(job.actual.type, [](auto sample) { return &perceiveRows<decltype(sample)>; });
  parallelRows(job.map.height, job.actual.rowBytes(), [&](int begin, int end) { rows(job, begin, end); });
}

}  // namespace ps::checks
