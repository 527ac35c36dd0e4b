// Where a plane of floats holds NaN or an infinity.
#pragma once
#include "core/plane.h"

namespace ps {

// The channels of NonFiniteJob::target.
enum NonFiniteFigure { kFoundPixels, kFirstColumn, kFirstRow, kFirstIsNan, kNonFiniteFigures };

// A target pixel tells of one block of the source: how many of its pixels are not finite, and where in it the first is.
struct NonFiniteJob {
  Plane source;
  int wanted;  // A bit for each channel that counts
  int blockWidth, blockHeight;
  Plane target;  // u8
  static constexpr int kMostBlockPixels = 255;
};

template <class T>
PS_SHARED void searchBlockOf(const NonFiniteJob& job, int x, int y) {
  const Plane& source = job.source;
  const int left = x * job.blockWidth, top = y * job.blockHeight;
  const int width = clamp(source.width - left, 0, job.blockWidth), height = clamp(source.height - top, 0, job.blockHeight);
  int figures[kNonFiniteFigures] = {};
  for (int row = 0; row < height; row++) {
    const T* pixel = source.row<T>(top + row) + left * source.channels;
    for (int column = 0; column < width; column++, pixel += source.channels) {
      bool found = false, isNan = false;
      for (int c = 0; c < source.channels; c++)
        if (job.wanted >> c & 1) found |= !std::isfinite(pixel[c]), isNan |= pixel[c] != pixel[c];
      if (found && figures[kFoundPixels]++ == 0)
        figures[kFirstColumn] = column, figures[kFirstRow] = row, figures[kFirstIsNan] = isNan;
    }
  }
  for (int i = 0; i < kNonFiniteFigures; i++) job.target.row<uint8_t>(y)[x * kNonFiniteFigures + i] = uint8_t(figures[i]);
}

PS_SHARED void searchBlock(const NonFiniteJob& job, int x, int y) {
  job.source.type == SampleType::f32 ? searchBlockOf<float>(job, x, y) : searchBlockOf<double>(job, x, y);
}

namespace cpu {
void findNonFinite(const NonFiniteJob& job);
}
namespace cuda {
void findNonFinite(const NonFiniteJob& job);
}

}  // namespace ps
