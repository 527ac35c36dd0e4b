// One pass over both images. Rows are summed apart and then in order, so no sum depends on the threads.
#include <vector>

#include "core/combine.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/norms.cpp"
#include <hwy/foreach_target.h>

#include "cpu/norms-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// How an error ranks for the worst pixel.
double rankOf(double actual, double reference) {
  const double error = std::fabs(errorOf(actual, reference));
  return error != error ? INFINITY : error;
}

bool counts(const NormsJob& job, int x, int y) { return !job.mask.present() || job.mask.row<uint8_t>(y)[x]; }

// For the rare rows that hold a NaN or an infinity.
template <class T>
void sumCarefully(const NormsJob& job, int y, RowTotals* totals) {
  const int channels = job.actual.channels;
  std::fill_n(totals, channels, RowTotals{});
  for (int x = 0; x < job.actual.width; x++)
    for (int c = 0; c < channels && counts(job, x, y); c++) {
      const double actual = job.actual.row<T>(y)[x * channels + c], reference = job.reference.row<T>(y)[x * channels + c];
      const double error = rankOf(actual, reference), size = std::fabs(reference);
      RowTotals& row = totals[c];
      row.differing += error != 0;
      if (!std::isfinite(actual) || !std::isfinite(reference)) {
        row.nonFinite += error != 0;
        continue;
      }
      row.errorMax = std::max(row.errorMax, error), row.errorSum += error, row.errorSquares += error * error;
      row.referenceMax = std::max(row.referenceMax, size), row.referenceSum += size, row.referenceSquares += size * size;
    }
}

// Sums in f64, exact for integers. Sample i goes to lane i % kCount, which has one channel whatever their number.
struct Lanes {
  static constexpr int kCount = 24;
  alignas(64) double columns[7][kCount] = {};

  template <class T>
  void add(const T* actual, const T* reference, int count) {
    for (int lane = 0; lane < kCount; lane += kLanes<double>) {
      Vec<double> sums[7];
      for (int i = 0; i < 7; i++) sums[i] = loadVector(columns[i] + lane);
      for (int i = lane; i < count; i += kCount) {
        if (lane * sizeof(T) % 64 == 0) prefetchPast<1>(actual + i), prefetchPast<1>(reference + i);
        const auto expected = loadAs<double>(reference + i), error = hn::Abs(loadAs<double>(actual + i) - expected);
        const auto size = std::is_unsigned_v<T> ? expected : hn::Abs(expected);
        sums[0] = hn::Max(sums[0], error), sums[1] = sums[1] + error, sums[2] = sums[2] + error * error;
        sums[3] = hn::Max(sums[3], size), sums[4] = sums[4] + size, sums[5] = sums[5] + size * size;
        sums[6] = sums[6] + hn::IfThenElseZero(error > splat(0.0), splat(1.0));
      }
      for (int i = 0; i < 7; i++) storeVector(sums[i], columns[i] + lane);
    }
  }

  void addTo(RowTotals* totals, int channels) const {
    for (int c = 0; c < channels; c++)
      for (int lane = c; lane < kCount; lane += channels) {
        RowTotals& row = totals[c];
        row.errorMax = std::max(row.errorMax, columns[0][lane]), row.errorSum += columns[1][lane],
        row.errorSquares += columns[2][lane];
        row.referenceMax = std::max(row.referenceMax, columns[3][lane]), row.referenceSum += columns[4][lane];
        row.referenceSquares += columns[5][lane], row.differing += columns[6][lane];
      }
  }
};

// Zeros, which add nothing, replace the samples outside the mask and fill the last lanes.
template <class T, int kChannels>
void copyCounted(const T* samples, const uint8_t* mask, int pixels, T* HWY_RESTRICT copy) {
  if (!mask) std::copy_n(samples, pixels * kChannels, copy);
  for (int x = 0; mask && x < pixels; x++)
    for (int c = 0; c < kChannels; c++) {
      const T sample = samples[x * kChannels + c];
      copy[x * kChannels + c] = mask[x] ? sample : T(0);
    }
  std::fill_n(copy + pixels * kChannels, Lanes::kCount, T(0));
}

template <class T>
void sumRow(const NormsJob& job, int y, RowTotals* totals) {
  constexpr int kPixels = 8 * Lanes::kCount;
  constexpr decltype(&copyCounted<T, 1>) kCopiers[] = {copyCounted<T, 1>, copyCounted<T, 2>, copyCounted<T, 3>,
                                                       copyCounted<T, 4>};
  const int channels = job.actual.channels;
  Lanes lanes;
  for (int x = 0; x < job.actual.width; x += kPixels) {
    const int pixels = std::min(kPixels, job.actual.width - x);
    const T* both[2] = {job.actual.row<T>(y) + x * channels, job.reference.row<T>(y) + x * channels};
    const uint8_t* mask = job.mask.present() ? job.mask.row<uint8_t>(y) + x : nullptr;
    T copies[2][4 * kPixels + Lanes::kCount];
    for (int i = 0; i < 2 && (mask || pixels * channels % Lanes::kCount); i++)
      kCopiers[channels - 1](both[i], mask, pixels, copies[i]), both[i] = copies[i];
    lanes.add(both[0], both[1], pixels * channels);
  }
  lanes.addTo(totals, channels);
  if constexpr (std::is_floating_point_v<T>)
    if (std::any_of(totals, totals + channels, [](const RowTotals& row) { return !std::isfinite(row.errorSum); }))
      sumCarefully<T>(job, y, totals);
}

// Fills the totals of some consecutive rows.
using Summer = void (*)(const NormsJob& job, int begin, int end, RowTotals* totals);

Summer summerFor(const Plane& plane) {
  return withType(plane.type, [&](auto sample) -> Summer {
    using T = decltype(sample);
#if PS_WIDE_X86
    if constexpr (std::is_integral_v<T>) {
      constexpr Summer kSummers[] = {sumIntegers<T, 1>, sumIntegers<T, 2>, sumIntegers<T, 3>, sumIntegers<T, 4>};
      return kSummers[plane.channels - 1];
    } else
#endif
      return [](const NormsJob& job, int begin, int end, RowTotals* totals) {
        for (int y = begin; y < end; y++, totals += job.actual.channels) sumRow<T>(job, y, totals);
      };
  });
}

int firstColumnWithRank(const NormsJob& job, int c, int y, double rank) {
  return withType(job.actual.type, [&](auto sample) {
    using T = decltype(sample);
    int x = 0;
    for (int i = c; x < job.actual.width - 1; x++, i += job.actual.channels)
      if (rankOf(job.actual.row<T>(y)[i], job.reference.row<T>(y)[i]) == rank && counts(job, x, y)) break;
    return x;
  });
}

void writeTotals(const NormsJob& job, int c, const std::vector<RowTotals>& rows, double counted) {
  long double errorSum = 0, errorSquares = 0, referenceSum = 0, referenceSquares = 0;  // Exact up to 2^64
  double* totals = job.totals.row<double>(c);
  std::fill_n(totals, kNormsColumns, 0);
  double worst = 0;
  int worstRow = 0;
  for (int y = 0; y < job.actual.height; y++) {
    const RowTotals& row = rows[y * job.actual.channels + c];
    errorSum += row.errorSum, errorSquares += row.errorSquares, referenceSum += row.referenceSum,
        referenceSquares += row.referenceSquares;
    totals[kErrorMax] = std::max(totals[kErrorMax], row.errorMax),
    totals[kReferenceMax] = std::max(totals[kReferenceMax], row.referenceMax);
    totals[kDiffering] += row.differing, totals[kNonFinite] += row.nonFinite;
    if (const double rank = row.nonFinite ? INFINITY : row.errorMax; rank > worst) worst = rank, worstRow = y;
  }
  totals[kErrorSum] = errorSum, totals[kErrorSquares] = errorSquares, totals[kReferenceSum] = referenceSum,
  totals[kReferenceSquares] = referenceSquares;
  totals[kCounted] = counted;
  if (worst > 0) totals[kWorstIndex] = double(worstRow) * job.actual.width + firstColumnWithRank(job, c, worstRow, worst);
}

void normsAny(const NormsJob& job) {
  const int width = job.actual.width, channels = job.actual.channels;
  const auto sum = summerFor(job.actual);
  std::vector<RowTotals> rows(job.actual.height * channels);
  std::atomic<int64_t> counted = int64_t(width) * job.actual.height;
  parallelRows(job.actual.height, 2 * job.actual.rowBytes(), [&](int begin, int end) {
    int64_t masked = 0;
    for (int y = begin, most = kMaxSide / width; y < end; y += most)
      sum(job, y, std::min(y + most, end), &rows[y * channels]);
    for (int y = begin; y < end && job.mask.present(); y++) {
      uint16_t zeros = 0;
      for (int x = 0; x < width; x++) zeros += job.mask.row<uint8_t>(y)[x] == 0;
      masked += zeros;
    }
    counted -= masked;
  });
  for (int c = 0; c < channels; c++) writeTotals(job, c, rows, double(counted));
}

}  // namespace

PS_TARGET_KERNEL(norms, NormsJob, normsAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(norms, NormsJob)
}
#endif
