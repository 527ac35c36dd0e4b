// The compiler vectorises the sums over a run of cells once for each instruction set.
#include <array>
#include <bit>
#include <cstring>
#include <numeric>
#include <vector>

#include "checks/boxes.h"
#include "checks/colour.h"
#include "core/parallel.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "checks/shifts.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ps::checks::HWY_NAMESPACE {

// Adds the differences of a run's pixels to the sums of their columns.
template <class T, int Channels>
void addRun(const ShiftsJob& job, int y, int start, int count, float (&sums)[4][kRun]) {
  const ColourReader<float> read(job);
  const T *actual = job.actual.row<T>(y) + start * Channels, *reference = job.reference.row<T>(y) + start * Channels;
  const uint8_t* const map = job.map.row<uint8_t>(y) + start;
  float ours[kRun * Channels], theirs[kRun * Channels];
  int32_t differs[kRun];
  for (int i = 0; i < count * Channels; i++) ours[i] = float(actual[i]), theirs[i] = float(reference[i]);
  for (int x = 0; x < count; x++) differs[x] = map[x] != kSame;
  for (int x = 0; x < count; x++) {
    const auto d = read(ours + x * Channels, Channels) - read(theirs + x * Channels, Channels);
    sums[0][x] += differs[x] ? d.r : 0;
    sums[1][x] += differs[x] ? d.g : 0;
    sums[2][x] += differs[x] ? d.b : 0;
    sums[3][x] += differs[x] ? d.a : 0;
  }
}

// The same for all rows in integers, which is several times faster. It declines a run that is masked or not opaque.
template <class T, int Channels>
bool sumOpaque(const ShiftsJob& job, int top, int bottom, int start, int count, float (&sums)[4][kRun]) {
  if constexpr (std::is_unsigned_v<T>) {
    if (job.mask.present() || job.range.low != 0) return false;
    const T white = T(int(job.range.high));
    int32_t steps[kRun * Channels] = {};
    T notOpaque = 0;
    for (int y = top; y < bottom; y++) {
      const T *actual = job.actual.row<T>(y) + start * Channels, *reference = job.reference.row<T>(y) + start * Channels;
      for (int i = 0; i < count * Channels; i++) {
        steps[i] += actual[i] - reference[i];
        notOpaque |= ((actual[i] ^ white) | (reference[i] ^ white)) & kAlphaBits<T, Channels>[i];
      }
    }
    if (notOpaque) return false;
    const float scale = float(1 / job.range.high);
    for (int x = 0; x < count; x++)
      for (int c = 0; c < 3; c++) sums[c][x] = float(steps[x * Channels + (Channels >= 3 ? c : 0)]) * scale;
    return true;
  }
  return false;
}

template <class T, int Channels>
void sumRows(const ShiftsJob& job, int top, int bottom, int start, int count, float (&sums)[4][kRun]) {
  if (sumOpaque<T, Channels>(job, top, bottom, start, count, sums)) return;
  for (int y = top; y < bottom; y++) addRun<T, Channels>(job, y, start, count, sums);
}

void sumRun(const ShiftsJob& job, int top, int bottom, int start, int count, float (&sums)[4][kRun]) {
  withType(job.actual.type, [&](auto sample) {
    using T = decltype(sample);
    const std::array byChannels = {sumRows<T, 1>, sumRows<T, 2>, sumRows<T, 3>, sumRows<T, 4>};
    byChannels[job.actual.channels - 1](job, top, bottom, start, count, sums);
  });
}

}  // namespace ps::checks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::checks {
HWY_EXPORT(sumRun);

namespace {

// Where a colour moved, over the backdrop that shows it best. It has a length of 1, or of 0 for no move.
struct Direction {
  // The inner product with a difference gives the perceptual distance that it goes this way.
  Colour<float> weights{};
  Colour<float> unit{};

  Direction() = default;
  Direction(Colour<double> move, double visible) {
    const double overBlack = distance(move.r, move.g, move.b);
    const double overWhite = distance(move.r - move.a, move.g - move.a, move.b - move.a);
    const double length = std::sqrt(std::max(overBlack, overWhite) / kRedToCyan);
    if (!(length > visible && std::isfinite(length))) return;
    const double behind = overWhite > overBlack ? move.a : 0;
    const auto weight = [&](double r, double g, double b) {
      return float(innerProduct(r, g, b, move.r - behind, move.g - behind, move.b - behind) / (length * kRedToCyan));
    };
    weights = {weight(1, 0, 0), weight(0, 1, 0), weight(0, 0, 1), behind ? -weight(1, 1, 1) : 0};
    unit = {float(move.r / length), float(move.g / length), float(move.b / length), float(move.a / length)};
  }

  float along(Colour<float> d) const { return weights.r * d.r + weights.g * d.g + weights.b * d.b + weights.a * d.a; }
  bool exists() const { return along(unit) > 0; }
};

// Of a cell's pixels, a bit each, those that lie in a full block of 4x4. The soft edges of letters are narrower.
uint64_t solidPart(uint64_t bits) {
  constexpr uint64_t kRoomToTheRight = 0x1f1f1f1f1f1f1f1f;
  for (const int step : {1, 2, kCell, 2 * kCell}) bits &= bits >> step;
  bits &= kRoomToTheRight;
  for (const int step : {1, 2, kCell, 2 * kCell}) bits |= bits << step;
  return bits;
}

struct Cell {
  Direction direction;
  int solid = 0;    // Its imperceptible pixels that follow the direction in solid blocks
  int area = -1;    // The sizeable area that it lies in or borders on
  bool taken = false;
};

struct Area : Box {
  Colour<double> sum{};
};

class Search {
 public:
  explicit Search(const ShiftsJob& job)
      : job_(job), across_((job.map.width + kCell - 1) / kCell), down_((job.map.height + kCell - 1) / kCell), rows_(down_) {}

  std::vector<Area> run() {
    parallelRows(down_, job_.actual.rowBytes() * kCell, [&](int begin, int end) {
      for (int row = begin; row < end; row++)
        for (int start = 0; start < job_.map.width; start += kRun) measureRun(row, start);
    });
    for (int row = 0; row < down_; row++) {
      stopIfCancelled();
      for (int column = 0; column < int(rows_[row].size()); column++) grow(column, row);
    }
    return mark();
  }

 private:
  // Rows are made only where something moved, which is rare.
  Cell& cell(int column, int row) {
    rows_[row].resize(across_);
    return rows_[row][column];
  }

  // Calls `visit(x, y, change, difference)` for the pixels of a cell that differ, other than by anti-aliasing,
  // and go at least half of the visible distance in `direction`.
  template <class Visit>
  void followers(int column, int row, const Direction direction, Visit visit) const {
    const ColourReader<float> read(job_);
    const int channels = job_.actual.channels, right = std::min((column + 1) * kCell, job_.map.width);
    const float least = float(job_.visible / 2);
    withType(job_.actual.type, [&](auto sample) {
      using T = decltype(sample);
      for (int y = row * kCell; y < std::min((row + 1) * kCell, job_.map.height); y++) {
        const T *actual = job_.actual.row<T>(y), *reference = job_.reference.row<T>(y);
        uint8_t* const map = job_.map.row<uint8_t>(y);
        for (int x = column * kCell; x < right; x++) {
          if (map[x] != kImperceptible && map[x] != kChanged) continue;
          const auto difference = read(actual + x * channels, channels) - read(reference + x * channels, channels);
          if (direction.along(difference) >= least) visit(x, y, map[x], difference);
        }
      }
    });
  }

  int comparedIn(int left, int right, int top, int bottom) const {
    if (!job_.mask.present()) return (right - left) * (bottom - top);
    int count = 0;
    for (int y = top; y < bottom; y++)
      for (int x = left; x < right; x++) count += job_.mask.row<uint8_t>(y)[x] != 0;
    return count;
  }

  // Noise, dithering and compression leave a cell's mean alone. A few fireflies move the mean, but not most pixels.
  void measureRun(int row, int start) {
    const int top = row * kCell, bottom = std::min(top + kCell, job_.map.height), count = std::min(kRun, job_.map.width - start);
    bool hasExcused = false;
    for (int y = top; y < bottom && !hasExcused; y++) hasExcused = std::memchr(job_.map.row<uint8_t>(y) + start, kImperceptible, count);
    if (!hasExcused) return;
    float sums[4][kRun] = {};
    HWY_DYNAMIC_DISPATCH(sumRun)(job_, top, bottom, start, count, sums);
    for (int first = 0; first < count; first += kCell) {
      const int compared = comparedIn(start + first, start + std::min(first + kCell, count), top, bottom);
      if (compared == 0) continue;
      const auto mean = [&](int c) { return std::accumulate(sums[c] + first, sums[c] + first + kCell, 0.0) / compared; };
      const Direction direction({mean(0), mean(1), mean(2), mean(3)}, job_.visible);
      if (!direction.exists()) continue;
      const int column = (start + first) / kCell;
      uint64_t following = 0, excused = 0;
      followers(column, row, direction, [&](int x, int y, uint8_t change, auto) {
        const uint64_t bit = uint64_t{1} << (y % kCell * kCell + x % kCell);
        following |= bit;
        excused |= change == kImperceptible ? bit : 0;
      });
      if (2 * std::popcount(following) > compared) cell(column, row) = {direction, std::popcount(excused & solidPart(following))};
    }
  }

  template <class Visit>
  void around(int column, int row, Visit visit) {
    for (int y = std::max(row - 1, 0); y <= std::min(row + 1, down_ - 1); y++)
      for (int x = std::max(column - 1, 0); x <= std::min(column + 1, across_ - 1); x++) visit(x, y);
  }

  // Joins the touching cells that go within 60 degrees of this one's way.
  void grow(int column, int row) {
    Cell& seed = cell(column, row);
    if (seed.taken || !seed.direction.exists()) return;
    seed.taken = true;
    std::vector<std::array<int, 2>> members = {{column, row}};
    int64_t solid = seed.solid;
    for (size_t next = 0; next < members.size(); next++) {
      around(members[next][0], members[next][1], [&](int x, int y) {
        Cell& other = cell(x, y);
        if (other.taken || seed.direction.along(other.direction.unit) < 0.5f) return;
        other.taken = true;
        solid += other.solid;
        members.push_back({x, y});
      });
    }
    if (solid < job_.leastPixels) return;
    // An area's edge runs through the cells round it.
    for (const auto& [x, y] : members) cell(x, y).area = areas_;
    for (const auto& [x, y] : members) {
      const Direction direction = cell(x, y).direction;
      around(x, y, [&](int nx, int ny) {
        Cell& other = cell(nx, ny);
        if (other.area < 0 && !other.direction.exists()) other = {direction, 0, areas_, true};
      });
    }
    areas_++;
  }

  std::vector<Area> mark() {
    // Rows are summed apart and then in order, so that the thread count cannot change a mean.
    std::vector<std::vector<std::pair<int, Area>>> parts(down_);
    parallelRows(areas_ ? down_ : 0, job_.actual.rowBytes() * kCell, [&](int begin, int end) {
      for (int row = begin; row < end; row++) {
        for (int column = 0; column < int(rows_[row].size()); column++) {
          const Cell& here = rows_[row][column];
          if (here.area < 0) continue;
          if (parts[row].empty() || parts[row].back().first != here.area) parts[row].push_back({here.area, {}});
          Box box;
          Colour<float> sum{};
          followers(column, row, here.direction, [&](int x, int y, uint8_t& change, Colour<float> d) {
            if (change != kImperceptible) return;
            change = kShifted;
            box.add({x, y, x + 1, y + 1, 1});
            sum += d;
          });
          parts[row].back().second.add(box);
          parts[row].back().second.sum += sum;
        }
      }
    });
    std::vector<Area> areas(areas_);
    for (const auto& row : parts)
      for (const auto& [index, part] : row) areas[index].add(part), areas[index].sum += part.sum;
    return areas;
  }

  const ShiftsJob& job_;
  const int across_, down_;
  std::vector<std::vector<Cell>> rows_;
  int areas_ = 0;
};

}  // namespace

void findShifts(const ShiftsJob& job) {
  std::vector<Area> areas = Search(job).run();
  *job.count.row<double>(0) = double(areas.size());
  listLargest(areas, job.areas, [](const Area& area, double* rest) {
    for (const double sum : {area.sum.r, area.sum.g, area.sum.b, area.sum.a}) *rest++ = sum / double(area.pixels);
  });
}

}  // namespace ps::checks
#endif
