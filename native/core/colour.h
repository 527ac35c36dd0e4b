// Colour conversion, pixel by pixel. Faster paths must give these same bits.
#pragma once
#include "core/jobs.h"

namespace ps {

// 8 bits to 8 bits computes in f32; everything else in f64.
PS_SHARED bool isEightBit(const ColourJob& job) {
  return job.rgb[0].type == SampleType::u8 && job.ycbcr[0].type == SampleType::u8;
}

template <class Real>
PS_SHARED Real applyRow(const double (&row)[4], const Real (&in)[3]) {
  return std::fma(Real(row[0]), in[0], std::fma(Real(row[1]), in[1], std::fma(Real(row[2]), in[2], Real(row[3]))));
}

// The luma samples that one chroma sample averages: a box, with halved ends where it straddles a luma sample.
struct ChromaFootprint {
  int first, taps, total;
  bool halvedEnds;
  PS_SHARED ChromaFootprint(ChromaAxis axis, int index)
      : first(index * axis.factor - (axis.cosited ? axis.factor / 2 : 0)),
        halvedEnds(axis.cosited && axis.factor % 2 == 0) {
    taps = axis.factor + halvedEnds;
    total = axis.factor * (1 + halvedEnds);
  }
  PS_SHARED int weight(int tap) const { return halvedEnds && tap > 0 && tap < taps - 1 ? 2 : 1; }
};

// Writes chroma sample (x, y) and the luma samples under it.
template <class Real>
PS_SHARED void toYcbcrBlock(const ToYcbcrJob& job, int x, int y) {
  const int width = job.rgb[0].width, height = job.rgb[0].height;
  for (int row = y * job.y.factor; row < (y + 1) * job.y.factor && row < height; row++)
    for (int column = x * job.x.factor; column < (x + 1) * job.x.factor && column < width; column++) {
      Real rgb[3];
      for (int c = 0; c < 3; c++) rgb[c] = Real(load(job.rgb[c], column, row));
      store(job.ycbcr[0], column, row, applyRow(job.matrix[0], rgb), job.limits);
    }
  const ChromaFootprint across(job.x, x), down(job.y, y);
  Real mean[3] = {};
  for (int j = 0; j < down.taps; j++)
    for (int i = 0; i < across.taps; i++) {
      const int column = clamp(across.first + i, 0, width - 1), row = clamp(down.first + j, 0, height - 1);
      for (int c = 0; c < 3; c++) mean[c] += across.weight(i) * down.weight(j) * Real(load(job.rgb[c], column, row));
    }
  for (int c = 0; c < 3; c++) mean[c] *= Real(1) / (across.total * down.total);
  for (int c = 1; c < 3; c++) store(job.ycbcr[c], x, y, applyRow(job.matrix[c], mean), job.limits);
}

// The two chroma samples around a luma sample, and the weight of the second.
template <class Real>
struct ChromaNeighbours {
  int before, after;
  Real fraction;
  PS_SHARED ChromaNeighbours(ChromaAxis axis, bool bilinear, int index, int size) {
    const Real position =
        bilinear ? (index - (axis.cosited ? 0 : Real(axis.factor - 1) / 2)) / axis.factor : Real(index / axis.factor);
    const Real floor = std::floor(position);
    before = clamp(int(floor), 0, size - 1);
    after = clamp(int(floor) + 1, 0, size - 1);
    fraction = position - floor;
  }
  PS_SHARED Real mix(Real a, Real b) const { return fraction == 0 ? a : std::fma(fraction, b - a, a); }
};

template <class Real>
PS_SHARED void toRgbPixel(const ToRgbJob& job, int x, int y) {
  const ChromaNeighbours<Real> across(job.x, job.bilinear, x, job.ycbcr[1].width);
  const ChromaNeighbours<Real> down(job.y, job.bilinear, y, job.ycbcr[1].height);
  Real ycbcr[3] = {Real(load(job.ycbcr[0], x, y))};
  for (int c = 1; c < 3; c++) {
    const auto along = [&](int row) {
      return across.mix(Real(load(job.ycbcr[c], across.before, row)), Real(load(job.ycbcr[c], across.after, row)));
    };
    ycbcr[c] = down.mix(along(down.before), along(down.after));
  }
  for (int c = 0; c < 3; c++) store(job.rgb[c], x, y, applyRow(job.matrix[c], ycbcr), job.limits);
}

}  // namespace ps
