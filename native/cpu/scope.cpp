#include "cpu/scope.h"

#include <vector>

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/scope.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// Each has counts of its own, which must then be added up.
constexpr int kMostBands = 8;
// Of a bin with one pixel.
constexpr double kFaintest = 0.16;

// A value for each pixel, from the sample that it lies in.
void readEnlarged(const Channel& source, const int (&factors)[2], Piece piece, float* HWY_RESTRICT values) {
  const int factor = factors[0], y = piece.y / factors[1];
  if (factor == 1) return readSamples(source, {piece.x, y, piece.count}, values);
  static_assert(Piece::kMost % 12 == 0, "a piece starts on a sample");
  Buffer<float> samples;
  const int count = (piece.count + factor - 1) / factor;
  readSamples<float>(source, {piece.x / factor, y, count}, samples);
  if (factor == 2) for (int i = 0; i < count; i++) values[2 * i] = values[2 * i + 1] = samples[i];
  else for (int i = 0; i < piece.count; i++) values[i] = samples[i / factor];
}

// `counts` has one entry past the bins, for NaN.
void countPiece(const ScopeJob& job, Piece piece, const int32_t* columnBins, uint32_t* counts) {
  Buffer<float> values[3];
  bool used[3];
  for (int c = 0; c < 3; c++)
    if ((used[c] = job.up[c] != 0 || job.across[c] != 0)) readEnlarged(job.sources[c], job.subsampling[c], piece, values[c]);
  Buffer<int32_t> bins;
  const Tag<int32_t> whole;
  for (int i = 0; i < piece.count; i += kLanes<float>) {
    const auto placeOf = [&](const float(&row)[4]) {
      auto place = splat(row[3]);
      for (int c = 0; c < 3; c++)
        if (used[c]) place = place + splat(row[c]) * loadVector(values[c] + i);
      return place;
    };
    const auto binOf = [](auto place, int count) {
      return truncated(hn::IfThenElseZero(place > splat(0.0f), hn::Min(place, splat(float(count - 1)))));
    };
    const auto up = placeOf(job.up);
    const auto column = job.byColumn ? loadVector(columnBins + piece.x + i) : binOf(placeOf(job.across), job.columns);
    const auto bin = binOf(up, job.rows) * splat(job.columns) + column;
    storeVector(hn::IfThenElse(hn::RebindMask(whole, hn::IsNaN(up)), splat(job.rows * job.columns), bin), bins + i);
  }
  // Neighbours often share a bin, and would wait for each other.
  const int quarter = piece.count / 4;
  for (int i = 0; i < quarter; i++)
    for (int part = 0; part < 4; part++) counts[bins[part * quarter + i]]++;
  for (int i = 4 * quarter; i < piece.count; i++) counts[bins[i]]++;
}

void paint(const ScopeJob& job, const std::vector<std::vector<uint32_t>>& bands, const std::vector<double>& perPixel) {
  const Plane& target = job.target;
  const double brightest = std::log1p(std::max(job.full * job.height * (job.byColumn ? 1 : job.width), 1.0));
  const auto rowAt = [&](int y) { return job.rows - 1 - y * job.rows / target.height; };
  parallelRows(target.height, size_t(target.width) * 64, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const int row = rowAt(y);
      if (y > begin && row == rowAt(y - 1)) {
        std::copy_n(target.row<std::byte>(y - 1), target.rowBytes(), target.row<std::byte>(y));
        continue;
      }
      for (int x = 0; x < target.width; x++) {
        const int column = x * job.columns / target.width;
        uint32_t count = 0;
        for (const auto& counts : bands) count += counts[row * job.columns + column];
        const double level = count ? kFaintest + (1 - kFaintest) * std::log(float(1 + count * perPixel[column])) / brightest : 0;
        for (int c = 0; c < 3; c++) target.row<uint8_t>(y)[3 * x + c] = uint8_t(std::min(level, 1.0) * job.tint[c]);
      }
    }
  });
}

void scopeAny(const ScopeJob& job) {
  std::vector<int32_t> columnBins(job.width + kLanes<float>);
  std::vector<double> perPixel(job.columns, job.byColumn ? 0 : 1);
  for (int x = 0; job.byColumn && x < job.width; x++) perPixel[columnBins[x] = x * job.columns / job.width]++;
  // Some bins take one column more than others, which must not show as stripes.
  for (double& each : perPixel) each = 1 / std::max(each, 1.0);

  const int count = std::min({threadCount(), kMostBands, 1 + job.height / 64});
  std::vector bands(count, std::vector<uint32_t>(size_t(job.columns) * job.rows + 1));
  parallelFor(count, [&](int band) {
    for (int y = job.height * band / count; y < job.height * (band + 1) / count; y++) {
      stopIfCancelled();
      eachPiece(job.width, y, [&](Piece piece) { countPiece(job, piece, columnBins.data(), bands[band].data()); });
    }
  });
  paint(job, bands, perPixel);
}

}  // namespace

PS_TARGET_KERNEL(scope, ScopeJob, scopeAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(scope, ScopeJob)
}
#endif
