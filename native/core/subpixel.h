// Sub-pixel distances: each grey pixel on the boundary holds a short straight piece of the edge, and every pixel
// walks along those pieces from its nearest site until none is closer.
#pragma once
#include "core/jobs.h"

namespace ps {

constexpr float kEdgeUnit = 16384;

// The threshold is half coverage, wherever it lies between low and high.
PS_SHARED float coverageAt(const EdgesJob& job, int x, int y) {
  const Channel& source = job.thresholded.source;
  const double sample = load(source, clamp(x, 0, source.width - 1), clamp(y, 0, source.height - 1));
  const double above = sample - job.thresholded.threshold;
  if (sample >= job.high) return 1;
  if (!(sample > job.low)) return 0;
  return float(0.5 + 0.5 * above / (above >= 0 ? job.high - job.thresholded.threshold : job.thresholded.threshold - job.low));
}

// How far along its unit normal a straight edge lies from the centre of a pixel that it covers by `coverage`.
PS_SHARED float edgeOffset(float coverage, float nx, float ny) {
  const float major = std::fmax(std::fabs(nx), std::fabs(ny)), minor = std::fmin(std::fabs(nx), std::fabs(ny));
  const float lesser = std::fmin(coverage, 1 - coverage);
  const bool cutsCorner = lesser * 2 * major < minor;
  const float offset = cutsCorner ? (major + minor) / 2 - std::sqrt(2 * major * minor * lesser) : (0.5f - lesser) * major;
  return coverage < 0.5f ? offset : -offset;
}

PS_SHARED void edgesPixel(const EdgesJob& job, int x, int y) {
  int16_t* edge = job.target.row<int16_t>(y) + 3 * x;
  edge[0] = edge[1] = edge[2] = 0;
  const float own = coverageAt(job, x, y);
  const bool grey = own > 0 && own < 1;
  float gx = 0, gy = 0, hardX = 0, hardY = 0;
  bool boundary = false;
  for (int j = -1; j <= 1; j++)
    for (int i = -1; i <= 1; i++) {
      const float other = coverageAt(job, x + i, y + j);
      const float weight = i && j ? 1 : 2;
      gx += i * weight * other;
      gy += j * weight * other;
      if ((other >= 0.5f) == (own >= 0.5f)) continue;
      boundary |= grey;
      if (std::fabs(other - own) == 1 && !(i && j)) hardX = i * (other - own), hardY = j * (other - own);
    }
  const bool hard = hardX != 0 || hardY != 0;
  if (!boundary && !hard) return;
  if (hard) gx = hardX, gy = hardY;  // With no grey, the edge is the side that the two pixels share
  if (gx == 0 && gy == 0) gx = 1;    // A lone dot or a thin line has no direction
  const float length = std::sqrt(gx * gx + gy * gy), nx = gx / length, ny = gy / length;
  edge[0] = int16_t(std::rint(nx * kEdgeUnit));
  edge[1] = int16_t(std::rint(ny * kEdgeUnit));
  edge[2] = int16_t(std::rint(edgeOffset(own, nx, ny) * kEdgeUnit));
}

// The squared distance from (x, y) to the piece of edge in pixel (column, row).
PS_SHARED float squaredDistanceToEdge(const Plane& edges, int column, int row, int x, int y) {
  if (column < 0 || row < 0 || column >= edges.width || row >= edges.height) return INFINITY;
  const int16_t* edge = edges.row<int16_t>(row) + 3 * column;
  if (!edge[0] && !edge[1]) return INFINITY;
  const float nx = edge[0] / kEdgeUnit, ny = edge[1] / kEdgeUnit, offset = edge[2] / kEdgeUnit;
  const float along = clamp(ny * (column - x) - nx * (row - y), -0.5f, 0.5f);
  const float dx = (x - column) - nx * offset + ny * along, dy = (y - row) - ny * offset - nx * along;
  return dx * dx + dy * dy;
}

PS_SHARED void refinePixel(const RefineJob& job, int x, int y) {
  const uint16_t* site = job.nearest.row<uint16_t>(y) + 2 * x;
  int column = site[0], row = site[1];
  float best = INFINITY;
  for (bool moved = true; moved;) {
    moved = false;
    const int fromColumn = column, fromRow = row;
    for (int j = fromRow - 1; j <= fromRow + 1; j++)
      for (int i = fromColumn - 1; i <= fromColumn + 1; i++) {
        const float squared = squaredDistanceToEdge(job.edges, i, j, x, y);
        if (squared < best) best = squared, column = i, row = j, moved = true;
      }
  }
  if (best == INFINITY) return;
  const Channel target{job.target};
  store(target, x, y, std::copysign(double(std::sqrt(best)), load(target, x, y)), {});
}

}  // namespace ps
