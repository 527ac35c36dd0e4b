// The contour is a list of segments, by marching squares. Tiles are halved again and again, and each keeps only the
// segments that may be the nearest to one of its pixels, so that a pixel ends up trying about ten.
#include <vector>

#include "core/parallel.h"
#include "data/data.h"

namespace ps::data {
namespace {

struct Point {
  double x, y;
};

double squaredDistance(Point a, Point b) { return (a.x - b.x) * (a.x - b.x) + (a.y - b.y) * (a.y - b.y); }

struct Segment {
  Segment(Point from, Point to) : start(from), dx(to.x - from.x), dy(to.y - from.y) {
    const double squared = dx * dx + dy * dy;
    inverse = squared > 1e-24 ? 1 / squared : 0;
  }
  Point nearestTo(Point p) const {
    const double along = clamp(((p.x - start.x) * dx + (p.y - start.y) * dy) * inverse, 0.0, 1.0);
    return {start.x + along * dx, start.y + along * dy};
  }
  Point start;
  double dx, dy, inverse;
};

// The square between four samples, which go round it.
void addSegments(const Point (&corners)[4], const double (&values)[4], std::vector<Segment>& segments) {
  Point crossings[4];
  int count = 0;
  for (int i = 0; i < 4; i++) {
    const int next = (i + 1) % 4;
    if (!std::isfinite(values[i])) return;
    if ((values[i] >= 0) == (values[next] >= 0)) continue;
    const double share = values[i] / (values[i] - values[next]);
    crossings[count++] = {corners[i].x + share * (corners[next].x - corners[i].x),
                          corners[i].y + share * (corners[next].y - corners[i].y)};
  }
  // At a saddle, bilinear filtering joins the two opposite corners whose product is greater.
  const int first = count == 4 && values[0] * values[2] < values[1] * values[3];
  for (int i = first; i < count; i += 2) segments.emplace_back(crossings[i], crossings[(i + 1) % 4]);
}

std::vector<Segment> traceContour(const Field& field) {
  const int width = field.width(), height = field.height();
  std::vector<std::vector<Segment>> rows(std::max(height - 1, 1));
  parallelRows(int(rows.size()), size_t(width) * 32, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const int below = std::min(y + 1, height - 1);
      double upper = field.at(0, y), lower = field.at(0, below);
      for (int x = 0; x < std::max(width - 1, 1); x++) {
        const int right = std::min(x + 1, width - 1);
        const double values[4] = {upper, field.at(right, y), field.at(right, below), lower};
        const int inside = (values[0] >= 0) + (values[1] >= 0) + (values[2] >= 0) + (values[3] >= 0);
        const double x0 = x, x1 = right, y0 = y, y1 = below;
        if (inside % 4) addSegments({{x0, y0}, {x1, y0}, {x1, y1}, {x0, y1}}, values, rows[y]);
        upper = values[1], lower = values[2];
      }
    }
  });
  std::vector<Segment> all;
  for (const auto& row : rows) all.insert(all.end(), row.begin(), row.end());
  return all;
}

struct Tile {
  int left, top, right, bottom;  // The last two lie just outside
};

class Solver {
 public:
  explicit Solver(const ContourDistanceJob& job) : job_(job), kept_(kMostHalvings) {}

  void solve(Tile tile, const std::vector<Segment>& candidates, int depth = 0) {
    const int width = tile.right - tile.left, height = tile.bottom - tile.top;
    if (width == 0 || height == 0) return;
    if (width * int64_t(height) > 4096) stopIfCancelled();
    const std::vector<Segment>& kept = keep(tile, candidates, kept_[depth]);
    if (width <= kLeaf && height <= kLeaf) return fill(tile, kept);
    const int x = width > kLeaf ? tile.left + width / 2 : tile.right, y = height > kLeaf ? tile.top + height / 2 : tile.bottom;
    for (const Tile part : {Tile{tile.left, tile.top, x, y}, Tile{x, tile.top, tile.right, y},
                            Tile{tile.left, y, x, tile.bottom}, Tile{x, y, tile.right, tile.bottom}})
      solve(part, kept, depth + 1);
  }

 private:
  static constexpr int kLeaf = 5, kMostHalvings = 17;

  struct Nearest {
    Point place;
    double squared;
  };

  static Nearest nearestOf(const std::vector<Segment>& segments, Point p) {
    Nearest best{p, INFINITY};
    for (const Segment& segment : segments) {
      const Point place = segment.nearestTo(p);
      const double squared = squaredDistance(place, p);
      if (squared < best.squared) best = {place, squared};
    }
    return best;
  }

  // The points that are nearer to one place than to a segment form a convex set. If the tile's corners lie in it, so
  // do all its pixels, and the segment is nearest to none.
  static const std::vector<Segment>& keep(Tile tile, const std::vector<Segment>& candidates, std::vector<Segment>& kept) {
    const double left = tile.left, top = tile.top, right = tile.right - 1, bottom = tile.bottom - 1;
    const Point corners[4] = {{left, top}, {right, top}, {left, bottom}, {right, bottom}};
    const Point place = nearestOf(candidates, {(left + right) / 2, (top + bottom) / 2}).place;
    kept.clear();
    for (const Segment& segment : candidates) {
      const auto mayWin = [&](Point corner) {
        return squaredDistance(segment.nearestTo(corner), corner) <= squaredDistance(place, corner) * (1 + 1e-12) + 1e-9;
      };
      if (std::any_of(corners, corners + 4, mayWin)) kept.push_back(segment);
    }
    return kept;
  }

  void fill(Tile tile, const std::vector<Segment>& segments) const {
    const auto isAtEnd = [](double at, int size) { return size > 1 && (at < 1e-9 || at > size - 1 - 1e-9); };
    for (int y = tile.top; y < tile.bottom; y++)
      for (int x = tile.left; x < tile.right; x++) {
        const auto [place, squared] = nearestOf(segments, {double(x), double(y)});
        const double value = job_.field.at(x, y), distance = std::sqrt(squared);
        job_.target.row<float>(y)[x] = float(value != value ? value : value >= 0 ? distance : -distance);
        job_.beyond.row<uint8_t>(y)[x] = isAtEnd(place.x, job_.target.width) || isAtEnd(place.y, job_.target.height);
      }
  }

  const ContourDistanceJob& job_;
  std::vector<std::vector<Segment>> kept_;  // For each depth
};

}  // namespace

void contourDistance(const ContourDistanceJob& job) {
  const std::vector<Segment> segments = traceContour(job.field);
  // Each of these tiles starts from every segment, so they are few.
  constexpr int kParts = 8;
  const int width = job.target.width, height = job.target.height;
  parallelFor(kParts * kParts, [&](int index) {
    const int x = index % kParts, y = index / kParts;
    const Tile tile{width * x / kParts, height * y / kParts, width * (x + 1) / kParts, height * (y + 1) / kParts};
    Solver(job).solve(tile, segments);
  });
}

}  // namespace ps::data
