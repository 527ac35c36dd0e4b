#include "sheets/sheets.h"

#include <algorithm>

#include "core/parallel.h"

namespace ps::sheets {
namespace {

// Calls `visit(samples)` for the rows of a channel from `top` to before `bottom`.
template <class Visit>
void eachRow(const Channels& job, int index, int top, int bottom, Visit visit) {
  const Channel& source = job.sources[index];
  std::vector<double> samples(source.width), others(job.references.empty() ? 0 : source.width);
  const auto read = [](const Channel& channel, int y, std::vector<double>& row) {
    withType(channel.type, [&]<class T>(T) {
      for (int x = 0; x < channel.width; x++) row[x] = channel.at<T>(x, y);
    });
  };
  for (int y = top; y < bottom; y++) {
    stopIfCancelled();
    read(source, y, samples);
    if (!others.empty()) read(job.references[index], y, others);
    for (size_t x = 0; x < others.size(); x++) {
      const double a = samples[x], b = others[x];
      samples[x] = a == b || (a != a && b != b) ? 0 : std::abs(a - b);
    }
    visit(samples);
  }
}

void summariseChannel(const SummariseJob& job, int index) {
  double least = INFINITY, greatest = -INFINITY, origin = 0, sum = 0, squares = 0;
  int64_t finite = 0, nan = 0, infinite = 0;
  eachRow(job, index, 0, job.sources[index].height, [&](const std::vector<double>& samples) {
    for (const double sample : samples) {
      if (!std::isfinite(sample)) {
        (sample != sample ? nan : infinite)++;
        continue;
      }
      // Sums are taken from the first sample, so that a large offset does not swamp a small spread.
      if (finite++ == 0) origin = sample;
      least = std::min(least, sample), greatest = std::max(greatest, sample);
      sum += sample - origin, squares += (sample - origin) * (sample - origin);
    }
  });
  double* totals = job.totals.row<double>(index);
  const double mean = sum / double(finite);
  totals[kLeast] = least, totals[kGreatest] = greatest, totals[kNan] = double(nan), totals[kInfinite] = double(infinite);
  totals[kMean] = origin + mean, totals[kDeviation] = std::sqrt(std::max(squares / double(finite) - mean * mean, 0.0));
}

void tileChannel(const TileJob& job, int index) {
  const Channel& source = job.sources[index];
  const int width = job.target.width, height = job.target.height / int(job.sources.size());
  const double low = job.ranges[2 * index], span = job.ranges[2 * index + 1] - low;
  const bool takesPeak = !job.references.empty();
  // The samples under a tile's row or column: at least one.
  const auto under = [](int at, int tileSide, int side) {
    const int first = int(int64_t{at} * side / tileSide);
    return std::pair(first, std::max(first + 1, int(int64_t{at + 1} * side / tileSide)));
  };
  std::vector<double> columns(source.width);
  // NaN must win, which it does in a sum by itself.
  const auto join = [&](double total, double sample) { return !takesPeak ? total + sample : sample > total || sample != sample ? sample : total; };
  for (int y = 0; y < height; y++) {
    const auto [top, bottom] = under(y, height, source.height);
    std::ranges::fill(columns, 0);
    eachRow(job, index, top, bottom, [&](const std::vector<double>& samples) { std::ranges::transform(columns, samples, columns.begin(), join); });
    uint8_t* row = job.target.row<uint8_t>(index * height + y);
    for (int x = 0; x < width; x++) {
      const auto [left, right] = under(x, width, source.width);
      double value = 0;
      for (int column = left; column < right; column++) value = join(value, columns[column]);
      if (!takesPeak) value /= double(right - left) * (bottom - top);
      constexpr double kTop = TileJob::kNotFinite - 1;
      row[x] = std::isfinite(value) ? quantise<uint8_t>(span > 0 ? (value - low) / span * kTop : 0, {0, kTop}) : TileJob::kNotFinite;
    }
  }
}

}  // namespace

void largest(const LargestJob& job) {
  parallelRows(job.target.height, job.target.rowBytes() * job.sources.size(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) std::fill_n(job.target.row<double>(y), job.target.width, 0);
    for (int index = 0; index < int(job.sources.size()); index++) {
      int y = begin;
      eachRow(job, index, begin, end, [&](const std::vector<double>& samples) {
        double* row = job.target.row<double>(y++);
        std::transform(samples.begin(), samples.end(), row, row, [](double next, double most) { return next != next || std::abs(next) > std::abs(most) ? next : most; });
      });
    }
  });
}

void summarise(const SummariseJob& job) {
  parallelFor(int(job.sources.size()), [&](int index) { summariseChannel(job, index); });
}

void tile(const TileJob& job) {
  parallelFor(int(job.sources.size()), [&](int index) { tileChannel(job, index); });
}

}  // namespace ps::sheets
