// The exact Euclidean distance transform. Along a row, pixel x wants the column c with the least (x - c)^2 + g[c]^2,
// where g is the distance within that column. The leftmost such c never decreases with x, so it is found for the first
// pixel of each group by bisection, and each group then tries just the columns between its own and the next group's.
// Unlike the usual stack of parabolas, both steps fill whole vectors and hardly branch.
#include "core/jobs.h"
#include "core/pool.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/distance.cpp"
#include <hwy/foreach_target.h>

#include "cpu/columns-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// Cost is int32_t where it holds the squared distances, and else double.
template <class Cost>
class RowSolver {
 public:
  RowSolver(const DistanceJob& job, const Columns& columns)
      : job_(job),
        columns_(columns),
        width_(job.target.width),
        groups_(hwy::DivCeil(width_, kGroup)),
        padded_((groups_ + 1) * kGroup),
        none_(noneFor(job.target)),
        scratch_(Side::host, padded_ * (4 * sizeof(Cost) + 4 * 4)) {
    std::fill(inside_ + width_, inside_ + padded_, 0);
    for (int side = 0; side < 2; side++)
      for (int x = width_; x < padded_; x++) heights_[side * padded_ + x] = none_ + Cost(x) * x;
  }

  // Stands for g^2 in a column that lacks the other side, and exceeds every true squared distance.
  static double noneFor(const Plane& plane) {
    return double(plane.width) * plane.width + double(plane.height) * plane.height;
  }

  void solve(int y) {
    y_ = y;
    columns_.find(y, inside_, rows_);
    raise(y);
    for (int side = 0; side < 2; side++) {
      int32_t* anchors = anchors_ + side * padded_;
      anchors[groups_] = search(side, width_ - 1, 0, width_ - 1);
      anchors[0] = search(side, 0, 0, anchors[groups_]);
      for (int step = std::bit_floor(unsigned(groups_)); step > 0; step /= 2)
        for (int group = step; group < groups_; group += 2 * step)
          anchors[group] = search(side, group * kGroup, anchors[group - step], anchors[std::min(group + step, groups_)]);
    }
    if (job_.nearest.present()) fillGroups<true>(), writeNearest(y);
    else fillGroups<false>();
    if (job_.target.type == SampleType::f32) writeField(job_.target.row<float>(y));
    else writeField(job_.target.row<double>(y));
  }

 private:
  static constexpr int kWide = kLanes<Cost>, kParts = kPortable ? 8 : 2, kGroup = kParts * kWide;

  // heights[c] = c^2 + g[c]^2, so that column c costs pixel x: x^2 - 2xc + heights[c].
  void raise(int y) {
    Cost *HWY_RESTRICT forOutside = heights_, *HWY_RESTRICT forInside = heights_ + padded_;
    const int32_t *rows = rows_, *inside = inside_;
    const Cost none = none_;
    for (int x = 0, width = width_; x < width; x++) {
      const Cost across = Cost(x) * x, down = Cost(rows[x] == Columns::kNone ? 0 : rows[x] - y);
      const Cost raised = across + (rows[x] == Columns::kNone ? none : down * down);
      forOutside[x] = inside[x] ? across : raised;
      forInside[x] = inside[x] ? raised : across;
    }
  }

  // The leftmost best column for pixel x, were it on `side`. It is known to lie between `left` and `right`.
  HWY_INLINE int search(int side, int x, int left, int right) const {
    if (inside_[x] != side) return x;
    if (left == right) return left;
    if (rows_[x] != Columns::kNone) {
      const int reach = std::abs(rows_[x] - y_);
      left = std::max(left, x - reach), right = std::min(right, x + reach);
    }
    const Tag<Cost> d;
    const Cost* heights = heights_ + side * padded_;
    auto column = hn::Iota(d, left), slope = column * splat(Cost(2 * x));
    auto best = loadVector(heights + left) - slope, site = column;
    for (int c = left + kWide; c <= right; c += kWide) {
      column = column + splat(Cost(kWide)), slope = slope + splat(Cost(2 * x * kWide));
      const auto cost = loadVector(heights + c) - slope;
      site = hn::IfThenElse(cost < best, column, site);
      best = hn::Min(best, cost);
    }
    return int(
        hn::GetLane(hn::MinOfLanes(d, hn::IfThenElse(best == hn::MinOfLanes(d, best), site, splat(Cost(INT32_MAX))))));
  }

  template <bool kWithSites>
  void fillGroups() {
    for (int group = 0; group < groups_; group++) {
      const int x = group * kGroup;
      int count = 0;
      for (int i = 0; i < kGroup; i++) count += inside_[x + i];
      if (count < kGroup) fillGroup<kWithSites>(0, group, false);
      if (count > 0) fillGroup<kWithSites>(1, group, count < kGroup);
    }
  }

  // With `merge`, only the pixels inside are written.
  template <bool kWithSites>
  HWY_INLINE void fillGroup(int side, int group, bool merge) {
    const int left = anchors_[side * padded_ + group], right = anchors_[side * padded_ + group + 1];
    const Cost* heights = heights_ + side * padded_;
    Vec<Cost> twice[kParts], slope[kParts], best[kParts], site[kParts];
    for (int part = 0; part < kParts; part++) {
      const auto x = hn::Iota(Tag<Cost>(), group * kGroup + part * kWide);
      twice[part] = x + x;
      site[part] = splat(Cost(left));
      slope[part] = x * (x - site[part] - site[part]);
      best[part] = slope[part] + splat(heights[left]);
    }
    for (int c = left + 1; c <= right; c++)
      for (int part = 0; part < kParts; part++) {
        slope[part] = slope[part] - twice[part];
        const auto cost = slope[part] + splat(heights[c]);
        if constexpr (kWithSites) site[part] = hn::IfThenElse(cost < best[part], splat(Cost(c)), site[part]);
        best[part] = hn::Min(best[part], cost);
      }
    for (int part = 0; part < kParts; part++) {
      const int x = group * kGroup + part * kWide;
      if (merge) {
        const auto outside = best[part] == splat(Cost(0));
        best[part] = hn::IfThenElse(outside, loadVector(squares_ + x), best[part]);
        if constexpr (kWithSites) site[part] = hn::IfThenElse(outside, loadVector(sites_ + x), site[part]);
      }
      storeVector(best[part], squares_ + x);
      if constexpr (kWithSites) storeVector(site[part], sites_ + x);
    }
  }

  template <class T>
  void writeField(T* HWY_RESTRICT field) const {
    const T insideSign = T(job_.insideSign), outsideSign = T(job_.outsideSign);
    const Cost none = none_;
    for (int x = 0, width = width_; x < width; x++)
      field[x] =
          (inside_[x] ? insideSign : outsideSign) * (std::sqrt(squares_[x] < none ? T(squares_[x]) : T(INFINITY)) - T(0.5));
  }

  void writeNearest(int y) const {
    uint16_t* HWY_RESTRICT nearest = job_.nearest.row<uint16_t>(y);
    if (squares_[0] >= none_) return void(std::fill_n(nearest, 2 * width_, Columns::kNone));
    for (int x = 0, width = width_; x < width; x++) {
      const int column = int(sites_[x]), row = rows_[column];
      nearest[2 * x] = uint16_t(column);
      nearest[2 * x + 1] = uint16_t(inside_[column] == inside_[x] ? row : y);
    }
  }

  const DistanceJob& job_;
  const Columns& columns_;
  const int width_, groups_, padded_;
  const Cost none_;
  int y_ = 0;
  Block scratch_;
  Cost* const heights_ = scratch_.as<Cost>();  // For each side
  Cost *const squares_ = heights_ + 2 * padded_, *const sites_ = squares_ + padded_;
  int32_t *const inside_ = reinterpret_cast<int32_t*>(sites_ + padded_), *const rows_ = inside_ + padded_;
  int32_t* const anchors_ = rows_ + padded_;  // For each side and group, the best column for its first pixel
};

template <class Cost>
void solveRows(const DistanceJob& job, const Columns& columns) {
  parallelRows(job.target.height, size_t(job.target.width) * 24, [&](int begin, int end) {
    RowSolver<Cost> solver(job, columns);
    for (int y = begin; y < end; y++) solver.solve(y);
  });
}

void distanceAny(const DistanceJob& job) {
  const Columns columns(job.thresholded);
  const double reach = job.target.width + 128;
  if (RowSolver<double>::noneFor(job.target) + 2 * reach * reach < INT32_MAX) solveRows<int32_t>(job, columns);
  else solveRows<double>(job, columns);
}

}  // namespace

PS_TARGET_KERNEL(distance, DistanceJob, distanceAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(distance, DistanceJob)
}
#endif
