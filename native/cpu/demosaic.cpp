#include "core/demosaic.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/demosaic.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// A strip of columns slides down the picture through rings of rows, so that each sample is levelled once.
class Strip {
 public:
  Strip(const DemosaicJob& job, int left, int count) : job_(job), left_(left), count_(count) {}

  void run(int begin, int end) {
    const int reach = job_.edgeAware ? kReach : 1;
    for (int y = begin - reach; y < end + reach; y++) {
      level(y);
      if (job_.edgeAware && y - 2 >= begin - 1) findGreen(y - 2);
      if (y - reach >= begin) write(y - reach);
    }
  }

 private:
  static constexpr int kReach = 3, kRows = 8, kMargin = 16;

  float* mosaicRow(int y) { return mosaic_[y & (kRows - 1)] + kMargin; }
  float* greenRow(int y) { return green_[y & (kRows - 1)] + kMargin; }

  void level(int y) {
    const int width = job_.source.width, row = mirrored(y, job_.source.height);
    const int from = std::max(left_ - kReach, 0) - left_, to = std::min(left_ + count_ + kReach, width) - left_;
    float* HWY_RESTRICT values = mosaicRow(y);
    readSamples(job_.source, {left_ + from, row, to - from}, values + from);
    const float black = job_.black, even = job_.gains[filterAt(job_, left_, y)], odd = job_.gains[filterAt(job_, left_ + 1, y)];
    for (int i = from; i < to; i++) values[i] = (values[i] - black) * (i & 1 ? odd : even);
    for (int i = -kReach; i < from; i++) values[i] = levelled(job_, left_ + i, y);
    for (int i = to; i < count_ + kReach; i++) values[i] = levelled(job_, left_ + i, y);
  }

  HWY_FLATTEN void findGreen(int y) {
    const float* const rows[] = {mosaicRow(y - 2), mosaicRow(y - 1), mosaicRow(y), mosaicRow(y + 1), mosaicRow(y + 2)};
    float* HWY_RESTRICT green = greenRow(y);
    const int firstGreen = filterAt(job_, left_, y) != 1, count = count_;
#pragma GCC ivdep
    for (int i = -1; i <= count; i++) {
      const float own = rows[2][i], found = greenAlongEdges([&](int dx, int dy) { return rows[2 + dy][i + dx]; });
      green[i] = (i & 1) == firstGreen ? own : found;
    }
    // Mirrored sums round differently, and the other backend reads the green of the mirrored place.
    if (left_ == 0) green[-1] = green[1];
    if (left_ + count == job_.source.width) green[count] = green[count - 2];
  }

  template <bool kEdgeAware>
  HWY_FLATTEN void findColours(int y) {
    const int top = y > 0 ? y - 1 : 1, bottom = y + 1 < job_.source.height ? y + 1 : y - 1;
    const float* const rows[] = {mosaicRow(top), mosaicRow(y), mosaicRow(bottom)};
    const float* const greens[] = {greenRow(top), greenRow(y), greenRow(bottom)};
    const int firstGreen = filterAt(job_, left_, y) != 1, inRow = 2 * ((y ^ job_.redY) & 1), count = count_;
    float *HWY_RESTRICT own = colours_[inRow], *HWY_RESTRICT green = colours_[1], *HWY_RESTRICT other = colours_[2 - inRow];
#pragma GCC ivdep
    for (int i = 0; i < count; i++) {
      const auto at = [&](int dx, int dy) { return rows[1 + dy][i + dx]; };
      const auto greenAt = [&](int dx, int dy) { return greens[1 + dy][i + dx]; };
      const bool isGreen = (i & 1) == firstGreen;
      const SiteColours found = kEdgeAware ? coloursAlongEdges(at, greenAt, isGreen) : meansAround(at, isGreen);
      own[i] = found.inRow, green[i] = found.green, other[i] = found.inOther;
    }
  }

  void write(int y) {
    job_.edgeAware ? findColours<true>(y) : findColours<false>(y);
    writeThree(colours_, job_.limits, job_.target, {left_, y, count_});
  }

  const DemosaicJob& job_;
  const int left_, count_;
  Buffer<float> mosaic_[kRows], green_[kRows], colours_[3];
};

void demosaicAny(const DemosaicJob& job) {
  // Strips leave room in a piece for the samples beside them.
  constexpr int kWidth = Piece::kMost - 64;
  const int width = job.source.width;
  parallelRows(job.source.height, 32 * size_t(width), [&](int begin, int end) {
    for (int left = 0; left < width; left += kWidth) Strip(job, left, std::min(kWidth, width - left)).run(begin, end);
  });
}

}  // namespace

PS_TARGET_KERNEL(demosaic, DemosaicJob, demosaicAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(demosaic, DemosaicJob)
}
#endif
