#include "checks/antialiasing.h"

#include "checks/colour.h"

namespace ps::checks {
namespace {

template <class T>
class Picture {
 public:
  Picture(const Plane& plane, const SeenPair& pair) : plane_(plane), read_(pair) {}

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
    const auto c = read_(at(x, y), plane_.channels);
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
  const ColourReader<double> read_;
};

}  // namespace

void excuseAntialiasing(const PerceiveJob& job, int y, int begin, int end) {
  uint8_t* const map = job.map.row<uint8_t>(y);
  withType(job.actual.type, [&](auto sample) {
    const Picture<decltype(sample)> actual(job.actual, job), reference(job.reference, job);
    for (int x = begin; x < end; x++)
      if (map[x] == kChanged && (actual.smoothsEdge(x, y, reference) || reference.smoothsEdge(x, y, actual)))
        map[x] = kAntialiased;
  });
}

}  // namespace ps::checks
