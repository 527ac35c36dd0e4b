#pragma once
#include "core/plane.h"

namespace ps::cpu {

// Counts the pixels that fall in each of `columns` by `rows` bins, and paints the bins over the whole target: brighter
// for more, and black for none. What falls outside counts at the edge, and NaN nowhere.
struct ScopeJob {
  Channel sources[3];
  int subsampling[3][2];
  int width, height;  // Of the picture
  bool byColumn;      // A pixel's bin across is that of its column, and not `across`
  float across[4], up[4];  // Three gains and an offset, from samples to bins
  int columns, rows;
  double full;  // The share of all pixels, or of a column's, that is brightest
  float tint[3];
  Plane target;  // u8 RGB
};

void scope(const ScopeJob& job);

}  // namespace ps::cpu
