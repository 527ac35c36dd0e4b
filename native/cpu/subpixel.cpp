#include "core/subpixel.h"

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/subpixel.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {


// Whether a sample's coverage is clearly under a half (1), clearly over (2), or too near to tell without working it out (3).
void classify(const EdgesJob& job, Piece piece, uint8_t* HWY_RESTRICT classes) {
  Buffer<double> samples;
  readClamped<double>(job.sides.source, piece, samples);
  const double threshold = job.sides.threshold, low = job.low, high = job.high, doubt = threshold - (threshold - low) * 1e-6;
  const bool usual = low < doubt && doubt < threshold && threshold < high && std::isfinite(high - low);
  for (int i = 0; i < piece.count; i++) classes[i] = !usual ? 3 : samples[i] >= threshold ? 2 : samples[i] >= doubt ? 3 : 1;
}

// Only a pixel with both sides among its neighbours holds an edge.
void findEdges(const EdgesJob& job, int left, int count, int begin, int end) {
  Buffer<uint8_t> classes[3], met;
  const auto read = [&](int y) { classify(job, {left - 1, clamp(y, 0, job.target.height - 1), count + 2}, classes[(y + 1) % 3]); };
  read(begin - 1), read(begin);
  for (int y = begin; y < end; y++) {
    read(y + 1);
    std::fill_n(job.target.row<int16_t>(y) + 3 * left, 3 * count, 0);
    for (int i = 0; i < count; i++) {
      met[i] = 0;
      for (auto& row : classes) met[i] |= row[i] | row[i + 1] | row[i + 2];
    }
    for (int i = 0; i < count; i++)
      if (met[i] == 3) edgesPixel(job, left + i, y);
  }
}

void edgesAny(const EdgesJob& job) {
  const int width = job.target.width;
  if constexpr (kPortable) return eachPixel(job.target, [&](int x, int y) { edgesPixel(job, x, y); });
  parallelRows(job.target.height, size_t(width) * 16, [&](int begin, int end) {
    for (int left = 0; left < width; left += Piece::kMost) findEdges(job, left, std::min(Piece::kMost, width - left), begin, end);
  });
}

void refineAny(const RefineJob& job) {
  eachPixel(job.target, [&](int x, int y) { refinePixel(job, x, y); });
}

}  // namespace

PS_TARGET_KERNEL(edges, EdgesJob, edgesAny)
PS_TARGET_KERNEL(refine, RefineJob, refineAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(edges, EdgesJob)
PS_DISPATCH_KERNEL(refine, RefineJob)
}
#endif
