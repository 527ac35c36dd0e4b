#include <array>
#include <vector>

#include "core/parallel.h"
#include "data/data.h"

namespace ps::data {
namespace {

// Where a target pixel's centre lies between two texels, which are clamped to the texture.
struct Between {
  Between(int pixel, const ShadeJob& job, int size) {
    const double position = (pixel + 0.5) / job.factor - 0.5, before = std::floor(position + (job.nearest ? 0.5 : 0));
    first = clamp(int(before), 0, size - 1);
    second = job.nearest ? first : clamp(int(before) + 1, 0, size - 1);
    share = position - before;
  }
  int first, second;
  double share;
};

double mix(double from, double to, double share) { return from == to ? from : from + (to - from) * share; }

double fetch(const Channel& channel, Between x, Between y) {
  return mix(mix(load(channel, x.first, y.first), load(channel, x.second, y.first), x.share),
             mix(load(channel, x.first, y.second), load(channel, x.second, y.second), x.share), y.share);
}

double smoothstep(double from, double to, double value) {
  const double share = clamp((value - from) / (to - from), 0.0, 1.0);
  return share * share * (3 - 2 * share);
}

void shadePixel(const ShadeJob& job, Between x, Between y, uint8_t* pixel) {
  const auto& channels = job.field.channels;
  double value = fetch(channels[0], x, y);
  // Each channel is filtered before the median is taken, which is what keeps corners sharp.
  if (job.field.count == 3) value = Field::median(value, fetch(channels[1], x, y), fetch(channels[2], x, y));
  const double distance = (value - job.field.edge) * job.gain, half = 0.5 / job.factor;
  const auto within = [&](double reach) {
    return job.nearest ? double(distance + reach >= 0) : smoothstep(-half, half, distance + reach);
  };
  const double shares[3] = {job.glow > 0 ? smoothstep(-job.glow, 0, distance + job.outline) : 0,
                            job.outline > 0 ? within(job.outline) : 0, within(0)};
  for (int c = 0; c < 3; c++) {
    double level = job.colours[0] >> 8 * c & 255;
    for (int i = 0; i < 3; i++) level += ((job.colours[i + 1] >> 8 * c & 255) - level) * shares[i];
    pixel[c] = uint8_t(level + 0.5);
  }
}

}  // namespace

void shade(const ShadeJob& job) {
  parallelRows(job.target.height, size_t(job.target.width) * 128, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const Between rows(job.top + y, job, job.field.height());
      for (int x = 0; x < job.target.width; x++)
        shadePixel(job, Between(job.left + x, job, job.field.width()), rows, job.target.row<uint8_t>(y) + 3 * x);
    }
  });
}

void fieldError(const FieldErrorJob& job) {
  const double low = job.limits.low - job.field.edge, high = job.limits.high - job.field.edge;
  // By row, so that the sums do not depend on the number of threads.
  std::vector<std::array<double, kFieldErrorColumns>> rows(job.target.height);
  parallelRows(job.target.height, size_t(job.target.width) * 32, [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      for (int x = 0; x < job.target.width; x++) {
        const double value = job.field.at(x, y);
        const bool known = std::isfinite(value) && !job.beyond.row<uint8_t>(y)[x];
        const double exact = known ? clamp(job.scale * job.distances.row<float>(y)[x], low, high) : value;
        const double error = (value - exact) / job.scale;
        job.target.row<float>(y)[x] = float(job.givesExact ? exact + job.field.edge : error);
        if (!known || (error == 0 && (value == low || value == high))) continue;
        auto& row = rows[y];
        row[kJudged]++, row[kErrorsSum] += std::fabs(error), row[kErrorsSquares] += error * error;
        if (std::fabs(error) > row[kWorstError]) row[kWorstError] = std::fabs(error), row[kWorstX] = x, row[kWorstY] = y;
      }
  });
  double* totals = job.totals.row<double>(0);
  std::fill_n(totals, kFieldErrorColumns, 0);
  for (const auto& row : rows) {
    for (const int column : {kJudged, kErrorsSum, kErrorsSquares}) totals[column] += row[column];
    if (row[kWorstError] > totals[kWorstError]) std::copy(row.begin() + kWorstError, row.end(), totals + kWorstError);
  }
}

void gradient(const GradientJob& job) {
  const Field& field = job.field;
  parallelRows(job.target.height, size_t(job.target.width) * 64, [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      for (int x = 0; x < job.target.width; x++) {
        const int left = std::max(x - 1, 0), right = std::min(x + 1, field.width() - 1);
        const int top = std::max(y - 1, 0), bottom = std::min(y + 1, field.height() - 1);
        const double across = (field.at(right, y) - field.at(left, y)) / std::max(right - left, 1);
        const double down = (field.at(x, bottom) - field.at(x, top)) / std::max(bottom - top, 1);
        job.target.row<float>(y)[x] = float(std::sqrt(across * across + down * down) * job.gain);
      }
  });
}

}  // namespace ps::data
