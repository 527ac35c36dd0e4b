#include "core/subpixel.h"

#include <cstring>
#include <vector>

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/subpixel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// Whether a sample's coverage is clearly under a half (1), clearly over (2), or too near to tell without working it out (3).
void classify(const EdgesJob& job, Piece piece, uint8_t* HWY_RESTRICT classes) {
  Buffer<double> samples;
  readClamped<double>(job.thresholded.source, piece, samples);
  const double threshold = job.thresholded.threshold, low = job.low, high = job.high, doubt = threshold - (threshold - low) * 1e-6;
  const bool usual = low < doubt && doubt < threshold && threshold < high && std::isfinite(high - low);
  for (int i = 0; i < piece.count; i++) classes[i] = !usual ? 3 : samples[i] >= threshold ? 2 : samples[i] >= doubt ? 3 : 1;
}

// Only a pixel with both sides among its neighbours holds an edge.
void findEdges(const EdgesJob& job, int left, int count, int begin, int end) {
  Buffer<uint8_t> classes[3], met;
  const auto read = [&](int y) {
    classify(job, {left - 1, clamp(y, 0, job.target.height - 1), count + 2}, classes[(y + 1) % 3]);
  };
  read(begin - 1), read(begin);
  for (int y = begin; y < end; y++) {
    read(y + 1);
    std::fill_n(job.target.row<int16_t>(y) + 3 * left, 3 * count, 0);
    for (int i = 0; i < count; i++) {
      met[i] = 0;
      for (auto& row : classes) met[i] |= row[i] | row[i + 1] | row[i + 2];
    }
    for (int i = 0; i < count; i++)
      if (met[i] == 3) edgesPixel(job, left + i, y);
  }
}

void edgesAny(const EdgesJob& job) {
  const int width = job.target.width;
  if constexpr (kPortable) return eachPixel(job.target, [&](int x, int y) { edgesPixel(job, x, y); });
  parallelRows(job.target.height, size_t(width) * 16, [&](int begin, int end) {
    for (int left = 0; left < width; left += Piece::kMost)
      findEdges(job, left, std::min(Piece::kMost, width - left), begin, end);
  });
}

// The pieces of edge around one site, in the order in which refinePixel tries them.
struct Neighbourhood {
  struct Edge {
    float column, row, nx, ny, offsetX, offsetY;
  };
  int column = -1, row = -1, count = 0;
  Edge edges[9];

  void read(const Plane& plane, int x, int y) {
    column = x, row = y, count = 0;
    for (int j = std::max(y - 1, 0); j <= std::min(y + 1, plane.height - 1); j++)
      for (int i = std::max(x - 1, 0); i <= std::min(x + 1, plane.width - 1); i++) {
        const int16_t* edge = plane.row<int16_t>(j) + 3 * i;
        const float nx = edge[0] / kEdgeUnit, ny = edge[1] / kEdgeUnit, offset = edge[2] / kEdgeUnit;
        edges[count] = {float(i), float(j), nx, ny, nx * offset, ny * offset};
        count += edge[0] || edge[1];
      }
  }
};

// Edges are few, and the pixels of the next rows walk along the same ones.
class Neighbourhoods {
 public:
  explicit Neighbourhoods(const Plane& edges) : edges_(edges), kept_(kSide * kSide) {}

  const Neighbourhood& around(int x, int y) {
    Neighbourhood& kept = kept_[y % kSide * kSide + x % kSide];
    if (kept.column != x || kept.row != y) kept.read(edges_, x, y);
    return kept;
  }

 private:
  static constexpr unsigned kSide = 32;
  const Plane& edges_;
  std::vector<Neighbourhood> kept_;
};

// refinePixel for a vector of pixels in a row. Those that stand at one site take their step together.
void refineVector(const RefineJob& job, Neighbourhoods& sites, int left, int y) {
  const Tag<float> d;
  const int count = std::min(kLanes<float>, job.target.width - left);
  Vec<int32_t> pairs;
  std::memcpy(&pairs.raw, job.nearest.row<uint16_t>(y) + 2 * left, sizeof pairs);
  const auto x = hn::Iota(d, left);
  auto column = hn::ConvertTo(d, pairs & splat(0xffff)), row = hn::ConvertTo(d, hn::ShiftRight<16>(pairs) & splat(0xffff)),
       best = hn::Inf(d);
  auto walking = hn::FirstN(d, count);
  while (!hn::AllFalse(d, walking)) {
    float columns[kLanes<float>], rows[kLanes<float>];
    storeVector(column, columns), storeVector(row, rows);
    const auto fromColumn = column, fromRow = row;
    for (auto waiting = walking; !hn::AllFalse(d, waiting);) {
      const size_t lane = hn::FindKnownFirstTrue(d, waiting);
      const auto here = hn::And(waiting, hn::And(fromColumn == splat(columns[lane]), fromRow == splat(rows[lane])));
      waiting = hn::AndNot(here, waiting);
      const Neighbourhood& site = sites.around(int(columns[lane]), int(rows[lane]));
      for (int i = 0; i < site.count; i++) {
        const auto& edge = site.edges[i];
        const auto across = x - splat(edge.column), down = splat(y - edge.row), nx = splat(edge.nx), ny = splat(edge.ny);
        const auto along = hn::Clamp(nx * down - ny * across, splat(-0.5f), splat(0.5f));
        const auto dx = across - splat(edge.offsetX) + ny * along, dy = down - splat(edge.offsetY) - nx * along;
        const auto squared = hn::IfThenElse(here, dx * dx + dy * dy, hn::Inf(d));
        const auto closer = squared < best;
        column = hn::IfThenElse(closer, splat(edge.column), column), row = hn::IfThenElse(closer, splat(edge.row), row);
        best = hn::Min(best, squared);
      }
    }
    walking = hn::Or(column != fromColumn, row != fromRow);
  }
  float distances[kLanes<float>];
  storeVector(hn::Sqrt(best), distances);
  const auto write = [&](auto* field) {
    for (int i = 0; i < count; i++) field[i] = distances[i] == INFINITY ? field[i] : std::copysign(distances[i], field[i]);
  };
  job.target.type == SampleType::f32 ? write(job.target.row<float>(y) + left) : write(job.target.row<double>(y) + left);
}

void refineAny(const RefineJob& job) {
  if constexpr (kPortable) return eachPixel(job.target, [&](int x, int y) { refinePixel(job, x, y); });
  constexpr int kTile = 32;
  parallelRows(job.target.height, size_t(job.target.width) * 64, [&](int begin, int end) {
    Neighbourhoods sites(job.edges);
    for (int top = begin; top < end; top += kTile)
      for (int x = 0; x < job.target.width; x += kLanes<float>)
        for (int y = top; y < std::min(top + kTile, end); y++) refineVector(job, sites, x, y);
  });
}

}  // namespace

PS_TARGET_KERNEL(edges, EdgesJob, edgesAny)
PS_TARGET_KERNEL(refine, RefineJob, refineAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(edges, EdgesJob)
PS_DISPATCH_KERNEL(refine, RefineJob)
}  // namespace ps::cpu
#endif
