// Colour from a Bayer mosaic. The formulas take their samples through `at(dx, dy)`, so that both backends share them.
#pragma once
#include "core/plane.h"

namespace ps {

// Each sample first becomes (sample - black) * gains[its colour]. Past the border the mosaic is mirrored about its edge.
struct DemosaicJob {
  Channel source;     // At least 2x2
  Channel target[3];  // Red, green and blue
  int redX, redY;     // Where red lies in each block of 2x2
  float black, gains[3];
  bool edgeAware;
  Plane green;  // f32, for the edge-aware method's first pass
  Limits limits;
};

namespace cpu {
void demosaic(const DemosaicJob& job);
}
namespace cuda {
void demosaic(const DemosaicJob& job);
}

// Mirroring keeps each place's colour.
PS_SHARED int mirrored(int index, int size) {
  while (index < 0 || index >= size) index = index < 0 ? -index : 2 * (size - 1) - index;
  return index;
}

// 0 for red, 1 for green and 2 for blue.
PS_SHARED int filterAt(const DemosaicJob& job, int x, int y) { return ((x ^ job.redX) & 1) + ((y ^ job.redY) & 1); }

// How much the mosaic changes along one axis, here and on the two lines beside it.
template <int kX, int kY, class At>
PS_SHARED float changeAlong(At at) {
  const auto onLine = [&](int x, int y) {
    return std::fabs(at(x - kX, y - kY) - at(x + kX, y + kY)) +
           std::fabs(2 * at(x, y) - at(x - 2 * kX, y - 2 * kY) - at(x + 2 * kX, y + 2 * kY));
  };
  return 2 * onLine(0, 0) + onLine(kY, kX) + onLine(-kY, -kX);
}

// Green at a red or blue place: Hamilton and Adams' two estimates, each weighed by how smooth its direction is.
template <class At>
PS_SHARED float greenAlongEdges(At at) {
  const float across = 0.5f * (at(-1, 0) + at(1, 0)) + 0.25f * (2 * at(0, 0) - at(-2, 0) - at(2, 0));
  const float down = 0.5f * (at(0, -1) + at(0, 1)) + 0.25f * (2 * at(0, 0) - at(0, -2) - at(0, 2));
  const float changeAcross = changeAlong<1, 0>(at), changeDown = changeAlong<0, 1>(at);
  const float squares = changeAcross * changeAcross + changeDown * changeDown;
  const float share = (changeAcross * changeAcross + 1e-30f) / (squares + 2e-30f);
  return across + share * (down - across);
}

struct SiteColours {
  // `inRow` is the colour, red or blue, that this row holds, and `inOther` that of the rows beside it.
  float inRow, green, inOther;
};

// Means of the nearest samples of each colour. The edge-aware method gives it their differences from green.
template <class At>
PS_SHARED SiteColours meansAround(At at, bool isGreen) {
  const float across = at(-1, 0) + at(1, 0), down = at(0, -1) + at(0, 1);
  const float corners = (at(-1, -1) + at(1, -1)) + (at(-1, 1) + at(1, 1));
  const float own = at(0, 0), beside = 0.5f * across, around = 0.25f * (across + down), above = 0.5f * down, slanted = 0.25f * corners;
  return {isGreen ? beside : own, isGreen ? own : around, isGreen ? above : slanted};
}

template <class At, class GreenAt>
PS_SHARED SiteColours coloursAlongEdges(At at, GreenAt greenAt, bool isGreen) {
  const SiteColours less = meansAround([&](int x, int y) { return at(x, y) - greenAt(x, y); }, isGreen);
  const float own = at(0, 0), green = greenAt(0, 0), estimate = green + less.inRow;
  return {isGreen ? estimate : own, green, green + less.inOther};
}

PS_SHARED float levelled(const DemosaicJob& job, int x, int y) {
  const float sample = float(load(job.source, mirrored(x, job.source.width), mirrored(y, job.source.height)));
  return (sample - job.black) * job.gains[filterAt(job, x, y)];
}

PS_SHARED void greenPixel(const DemosaicJob& job, int x, int y) {
  const auto at = [&](int dx, int dy) { return levelled(job, x + dx, y + dy); };
  job.green.row<float>(y)[x] = filterAt(job, x, y) == 1 ? at(0, 0) : greenAlongEdges(at);
}

PS_SHARED void demosaicPixel(const DemosaicJob& job, int x, int y) {
  const auto at = [&](int dx, int dy) { return levelled(job, x + dx, y + dy); };
  const auto greenAt = [&](int dx, int dy) {
    return job.green.row<float>(mirrored(y + dy, job.green.height))[mirrored(x + dx, job.green.width)];
  };
  const bool isGreen = filterAt(job, x, y) == 1;
  const SiteColours colours = job.edgeAware ? coloursAlongEdges(at, greenAt, isGreen) : meansAround(at, isGreen);
  const int inRow = 2 * ((y ^ job.redY) & 1);
  store(job.target[inRow], x, y, colours.inRow, job.limits);
  store(job.target[1], x, y, colours.green, job.limits);
  store(job.target[2 - inRow], x, y, colours.inOther, job.limits);
}

}  // namespace ps
