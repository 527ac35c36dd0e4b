#include <numbers>

#include "core/parallel.h"
#include "core/render.h"
#include "data/data.h"

namespace ps::data {
namespace {

constexpr uint32_t kWhite = 0xffffffff, kBlack = 0xff000000;

template <class Paint>
void eachRow(const Plane& target, Paint paint) {
  parallelRows(target.height, size_t(target.width) * 64, [&](int begin, int end) {
    for (int y = begin; y < end; y++) paint(y, target.row<uint32_t>(y));
  });
}

uint32_t nonFiniteColour(double sample) { return sample != sample ? kNanColour : kInfiniteColour; }

double labelAt(const PaintLabelsJob& job, int x, int y) {
  x = clamp(x, 0, job.target.width - 1), y = clamp(y, 0, job.target.height - 1);
  double label = 0;
  for (int i = job.count - 1; i >= 0; i--) label = 256 * label + sampleAt(job.layers[i], x, y);
  return label;
}

uint32_t colourOfLabel(const PaintLabelsJob& job, double label) {
  if (job.count == 3) return kBlack | uint32_t(clamp(label, 0.0, double(0xffffff)));
  if (label == 0) return job.backgroundColour;
  const auto size = int64_t(job.palette.size);
  return job.palette[size_t((int64_t(clamp(std::floor(label), -9e15, 9e15)) % size + size) % size)];
}

uint32_t paintLabel(const PaintLabelsJob& job, int x, int y) {
  const double label = labelAt(job, x, y);
  if (job.clear && (label == 0 || label == job.invalid)) return 0;
  if (label == job.invalid) return job.invalidColour;
  if (!std::isfinite(label)) return nonFiniteColour(label);
  const uint32_t colour = colourOfLabel(job, label);
  const bool isOutline = job.outlines && label != 0 &&
                         (labelAt(job, x - 1, y) != label || labelAt(job, x + 1, y) != label ||
                          labelAt(job, x, y - 1) != label || labelAt(job, x, y + 1) != label);
  if (isOutline) return blend(colour, kWhite, job.clear ? 64 : 144);
  return job.clear ? (colour & 0xffffff) | uint32_t(job.opacity) << 24 : colour;
}

struct Vector {
  double x, y;
  double length() const { return std::sqrt(x * x + y * y); }
};

Vector vectorAt(const PaintVectorsJob& job, int x, int y) { return {sampleAt(job.across, x, y), sampleAt(job.down, x, y)}; }
bool isInvalid(const PaintVectorsJob& job, Vector vector) { return vector.x == job.invalid || vector.y == job.invalid; }

uint32_t colourOfVector(const PaintVectorsJob& job, Vector vector) {
  if (isInvalid(job, vector)) return job.invalidColour;
  const double length = vector.length();
  if (!std::isfinite(length)) return nonFiniteColour(length);
  const float turns = std::atan2(float(vector.y), float(vector.x)) / (2 * std::numbers::pi_v<float>) + 1;
  const uint32_t hue = job.wheel[size_t(turns * job.wheel.size + 0.5f) % job.wheel.size];
  // Longer ones are darker, so that they cannot be taken for the longest.
  if (length > job.longest * (1 + 1e-6)) return blend(hue, kBlack, 64);
  return blend(kWhite, hue, uint32_t(clamp(length / job.longest, 0.0, 1.0) * 256 + 0.5));
}

// A shaft through the origin and two barbs, along x. They are alike on both sides of it.
double distanceToArrow(double along, double aside, double half) {
  const double toShaft = Vector{along - clamp(along, -half, half), aside}.length();
  constexpr Vector kBarb{-0.866, 0.5};
  const double reach = clamp((along - half) * kBarb.x + aside * kBarb.y, 0.0, std::min(half, 6.0));
  return std::min(toShaft, Vector{along - half - reach * kBarb.x, aside - reach * kBarb.y}.length());
}

// The part of each arrow that crosses this row.
void paintArrows(const PaintVectorsJob& job, int y, uint32_t* row) {
  const int side = job.arrowSpacing;
  const int centreY = y - (y + side - job.arrowTop) % side + side / 2;
  if (centreY < 0 || centreY >= job.target.height) return;
  for (int centreX = (job.arrowLeft + side / 2) % side; centreX < job.target.width; centreX += side) {
    const Vector vector = vectorAt(job, centreX, centreY);
    const double length = vector.length(), half = std::min(length / job.longest, 1.0) * side * 0.42;
    if (isInvalid(job, vector) || !std::isfinite(length) || !(half >= 1)) continue;
    const Vector unit{vector.x / length, vector.y / length};
    for (int x = std::max(centreX - side / 2, 0); x < std::min(centreX + side / 2, job.target.width); x++) {
      const double dx = x - centreX, dy = y - centreY, aside = std::fabs(dx * unit.y - dy * unit.x);
      if (aside > 5) continue;
      const double cover = 1.1 - distanceToArrow(dx * unit.x + dy * unit.y, aside, half);
      if (cover > 0) row[x] = blend(row[x], kContourColour, uint32_t(std::min(cover, 1.0) * 216));
    }
  }
}

}  // namespace

void paintInvalid(const PaintInvalidJob& job) {
  eachRow(job.target, [&](int y, uint32_t* row) {
    for (int x = 0; x < job.target.width; x++)
      if (sampleAt(job.layer, x, y) == job.invalid) row[x] = job.invalidColour;
  });
}

void paintLabels(const PaintLabelsJob& job) {
  eachRow(job.target, [&](int y, uint32_t* row) {
    for (int x = 0; x < job.target.width; x++) row[x] = paintLabel(job, x, y);
  });
}

void paintVectors(const PaintVectorsJob& job) {
  eachRow(job.target, [&](int y, uint32_t* row) {
    for (int x = 0; x < job.target.width; x++) row[x] = colourOfVector(job, vectorAt(job, x, y));
    if (job.arrowSpacing > 0) paintArrows(job, y, row);
  });
}

}  // namespace ps::data
