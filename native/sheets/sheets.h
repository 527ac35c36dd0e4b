// Kernels that take many channels at once, for summaries and contact sheets. app/steps/summary.ts names their columns.
#pragma once
#include <vector>

#include "core/plane.h"

namespace ps::sheets {

// With `references`, which match `sources` in size, a sample is the absolute difference of the two. It is zero where they are
// equal or both NaN.
struct Channels {
  std::vector<Channel> sources, references;
};

enum SummaryColumn { kLeast, kGreatest, kMean, kDeviation, kNan, kInfinite, kSummaryColumns };

// A row of totals for each channel. All but the counts are of its finite samples.
struct SummariseJob : Channels {
  Plane totals;
};

// Draws the channels one below the other, each as a tile of bytes that spans its range: two numbers in `ranges`.
// A byte is the mean of its samples, or of differences the greatest, and kNotFinite if any is NaN or infinite.
struct TileJob : Channels {
  static constexpr int kNotFinite = 255;
  Table<double> ranges;
  Plane target;
};

// Each pixel gets the sample of the greatest magnitude among the channels, or a NaN.
struct LargestJob : Channels {
  Plane target;
};

void largest(const LargestJob& job);
void summarise(const SummariseJob& job);
void tile(const TileJob& job);

}  // namespace ps::sheets
