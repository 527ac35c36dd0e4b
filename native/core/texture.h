#pragma once
#include "core/jobs.h"

namespace ps {

// The hardware rounds the product of the two 8-bit fractions, and derives the other three weights from it.
PS_SHARED void texturePixel(const TextureJob& job, int x, int y) {
  const Plane& source = job.source;
  const int across = job.columns[x] & 255, down = job.rows[y] & 255, both = (across * down + 128) >> 8;
  const int weights[4] = {256 - across - down + both, across - both, down - both, both};
  for (int c = 0; c < source.channels; c++) {
    float sum = 0;
    for (int corner = 0; corner < 4; corner++) {
      const int column = clamp((job.columns[x] >> 8) + corner % 2, 0, source.width - 1);
      const int row = clamp((job.rows[y] >> 8) + corner / 2, 0, source.height - 1);
      if (weights[corner]) sum = std::fma(weights[corner] / 256.f, source.row<float>(row)[column * source.channels + c], sum);
    }
    job.target.row<float>(y)[x * source.channels + c] = sum;
  }
}

}  // namespace ps
