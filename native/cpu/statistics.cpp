#include <array>
#include <mutex>
#include <vector>

#include "core/jobs.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/statistics.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

using Totals = std::array<double, kStatisticsColumns>;

// Neighbours often share a bin, and an increment waits for the last one of its counter, so they take turns among four.
struct Counters {
  uint32_t counts[4][StatisticsJob::kMaxBins + 16] = {};

  template <class Bin>
  void add(const Bin* bins, int count) {
    int i = 0;
    for (; i + 4 <= count; i += 4)
      for (int turn = 0; turn < 4; turn++) counts[turn][bins[i + turn]]++;
    for (; i < count; i++) counts[0][bins[i]]++;
  }

  void addTo(double* histogram, int bins, std::mutex& mutex) const {
    const std::lock_guard lock(mutex);
    for (int bin = 0; bin < bins; bin++)
      for (const auto& turn : counts) histogram[bin] += turn[bin];
  }
};

// Bytes have so few values that counting each is all the work.
void summariseBytes(const StatisticsJob& job, double* totals, double* histogram) {
  std::mutex mutex;
  double codes[256] = {};
  parallelRows(job.source.height, size_t(job.source.width) * 8, [&](int begin, int end) {
    Counters counters;
    Buffer<uint8_t> buffer;
    for (int y = begin; y < end; y++)
      eachPiece(job.source.width, y, [&](Piece piece) { counters.add(gather(job.source, piece, buffer), piece.count); });
    counters.addTo(codes, 256, mutex);
  });
  for (int code = 0; code < 256; code++) {
    const double sample = job.source.type == SampleType::i8 ? int8_t(code) : code, shifted = sample - job.origin,
                 count = codes[code];
    if (count == 0) continue;
    totals[kSum] += count * shifted, totals[kSquares] += count * shifted * shifted, histogram[job.bin(sample)] += count;
    totals[kBelow] += count * (sample < job.legal.low), totals[kAbove] += count * (sample > job.legal.high);
  }
}

// Sample i goes to sum i % kSums on every target.
void summarisePiece(const StatisticsJob& job, Piece piece, Counters& counters, Totals& totals) {
  constexpr int kSums = 8, kParts = kSums / kLanes<double>;
  const Tag<double> d;
  const hn::Rebind<int32_t, Tag<double>> whole;
  Buffer<double> samples;
  Buffer<int32_t> bins;
  readSamples<double>(job.source, piece, samples);
  std::fill_n(samples + piece.count, kSums, NAN);
  const auto origin = splat(job.origin), scale = splat(job.binsPerUnit), lastBin = splat(job.histogram.width - 1.0),
             zero = splat(0.0);
  const auto low = splat(job.legal.low), high = splat(job.legal.high), noBin = splat(double(StatisticsJob::kMaxBins));
  Vec<double> sum[kParts], squares[kParts];
  for (int part = 0; part < kParts; part++) sum[part] = squares[part] = zero;
  int finiteCount = 0, below = 0, above = 0;
  for (int i = 0; i < piece.count; i += kSums)
    for (int part = 0; part < kParts; part++) {
      const auto sample = loadVector(samples + i + part * kLanes<double>);
      const auto finite = hn::Abs(sample) < hn::Inf(d);
      const auto shifted = hn::IfThenElseZero(finite, sample - origin), place = shifted * scale;
      sum[part] = sum[part] + shifted, squares[part] = squares[part] + shifted * shifted;
      const auto bin = hn::IfThenElse(finite, hn::IfThenElseZero(place > zero, hn::Min(place, lastBin)), noBin);
      hn::StoreU(hn::DemoteTo(whole, bin), whole, bins + i + part * kLanes<double>);
      finiteCount += hn::CountTrue(d, finite);
      below += hn::CountTrue(d, hn::And(finite, sample < low)), above += hn::CountTrue(d, hn::And(finite, sample > high));
    }
  counters.add(bins.samples, piece.count);
  double lanes[2][kSums];
  for (int part = 0; part < kParts; part++)
    storeVector(sum[part], lanes[0] + part * kLanes<double>), storeVector(squares[part], lanes[1] + part * kLanes<double>);
  for (int lane = 0; lane < kSums; lane++) totals[kSum] += lanes[0][lane], totals[kSquares] += lanes[1][lane];
  totals[kBelow] += below, totals[kAbove] += above;
  if (finiteCount == piece.count) return;
  const auto nans = std::count_if(samples + 0, samples + piece.count, [](double sample) { return sample != sample; });
  totals[kNan] += nans, totals[kInfinite] += piece.count - finiteCount - nans;
}

void statisticsAny(const StatisticsJob& job) {
  double *totals = job.totals.row<double>(0), *histogram = job.histogram.row<double>(0);
  std::fill_n(totals, kStatisticsColumns, 0), std::fill_n(histogram, job.histogram.width, 0);
  if (sizeOf(job.source.type) == 1) return summariseBytes(job, totals, histogram);
  std::mutex mutex;
  std::vector<Totals> rows(job.source.height);  // Summed in order, so that no sum depends on the threads
  parallelRows(job.source.height, size_t(job.source.width) * 16, [&](int begin, int end) {
    Counters counters;
    for (int y = begin; y < end; y++)
      eachPiece(job.source.width, y, [&](Piece piece) { summarisePiece(job, piece, counters, rows[y]); });
    counters.addTo(histogram, job.histogram.width, mutex);
  });
  for (const Totals& row : rows)
    for (int column = 0; column < kStatisticsColumns; column++) totals[column] += row[column];
}

}  // namespace

PS_TARGET_KERNEL(statistics, StatisticsJob, statisticsAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(statistics, StatisticsJob)
}
#endif
