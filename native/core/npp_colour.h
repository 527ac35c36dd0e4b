// NPP's colour arithmetic, pixel by pixel, for jobs whose nppRecipe is not 0. All samples are u8.
// NPP truncates, so a sum that lands on a whole number shows every rounding: the order of operations is part of the result.
#pragma once
#include <algorithm>

#include "core/colour.h"

namespace ps {

// The bits of ColourJob::nppRecipe, set by app/model/npp/colour.ts.
enum NppRecipe {
  kNppArithmetic = 1,
  kNppChromaFromLuma = 2,  // Chroma is matrix[1][2] * (B - Y) and matrix[2][0] * (R - Y), plus the offset
  kNppReservedCodes = 4,   // Chroma avoids the codes 0 and 255
  kNppCbBeforeCr = 8,      // Green subtracts the Cb term first
};

PS_SHARED int nppTruncate(float value, int margin = 0) { return std::min(std::max(int(value), margin), 255 - margin); }

// A job's matrix and flags in the form the arithmetic takes. Loops make one and keep it in registers.
struct NppColour {
  float matrix[3][4];
  int recipe;

  PS_SHARED explicit NppColour(const ColourJob& job) : recipe(job.nppRecipe) {
    for (int row = 0; row < 3; row++)
      for (int column = 0; column < 4; column++) matrix[row][column] = float(job.matrix[row][column]);
  }

  PS_SHARED void toYcbcr(float r, float g, float b, int (&ycbcr)[3]) const {
    const auto mix = [&](const float (&row)[4]) { return std::fma(row[2], b, std::fma(row[0], r, row[1] * g)) + row[3]; };
    const float luma = mix(matrix[0]);
    const int margin = recipe & kNppReservedCodes ? 1 : 0;
    const bool fromLuma = recipe & kNppChromaFromLuma;
    ycbcr[0] = nppTruncate(luma);
    ycbcr[1] = nppTruncate(fromLuma ? std::fma(matrix[1][2], b - luma, matrix[1][3]) : mix(matrix[1]), margin);
    ycbcr[2] = nppTruncate(fromLuma ? std::fma(matrix[2][0], r - luma, matrix[2][3]) : mix(matrix[2]), margin);
  }

  // Here the matrix's last column is black's luma code, which is subtracted first, as 128 is from chroma.
  PS_SHARED void toRgb(float y, float cb, float cr, int (&rgb)[3]) const {
    const float luma = matrix[0][0] * (y - matrix[0][3]), blue = cb - 128, red = cr - 128;
    const float fromBlue = matrix[1][1], fromRed = matrix[1][2];
    rgb[0] = nppTruncate(std::fma(matrix[0][2], red, luma));
    rgb[1] = nppTruncate(recipe & kNppCbBeforeCr ? std::fma(fromRed, red, std::fma(fromBlue, blue, luma))
                                                 : std::fma(fromBlue, blue, std::fma(fromRed, red, luma)));
    rgb[2] = nppTruncate(std::fma(matrix[2][1], blue, luma));
  }
};

// Writes chroma sample (x, y), the truncated mean of truncated values, and the luma samples under it.
// Like NPP, it leaves a block that the picture does not fill unwritten.
PS_SHARED void nppToYcbcrBlock(const ToYcbcrJob& job, int x, int y) {
  const int right = (x + 1) * job.x.factor, bottom = (y + 1) * job.y.factor;
  if (right > job.rgb[0].width || bottom > job.rgb[0].height) return;
  const NppColour colour(job);
  int sums[3] = {};
  for (int row = y * job.y.factor; row < bottom; row++)
    for (int column = x * job.x.factor; column < right; column++) {
      const auto sample = [&](int c) { return float(job.rgb[c].at<uint8_t>(column, row)); };
      int ycbcr[3];
      colour.toYcbcr(sample(0), sample(1), sample(2), ycbcr);
      job.ycbcr[0].at<uint8_t>(column, row) = uint8_t(ycbcr[0]);
      for (int c = 1; c < 3; c++) sums[c] += ycbcr[c];
    }
  for (int c = 1; c < 3; c++) job.ycbcr[c].at<uint8_t>(x, y) = uint8_t(sums[c] / (job.x.factor * job.y.factor));
}

PS_SHARED void nppToRgbPixel(const ToRgbJob& job, int x, int y) {
  const auto chroma = [&](int c) { return float(job.ycbcr[c].at<uint8_t>(x / job.x.factor, y / job.y.factor)); };
  int rgb[3];
  NppColour(job).toRgb(job.ycbcr[0].at<uint8_t>(x, y), chroma(1), chroma(2), rgb);
  for (int c = 0; c < 3; c++) job.rgb[c].at<uint8_t>(x, y) = uint8_t(rgb[c]);
}

}  // namespace ps
