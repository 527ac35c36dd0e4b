#include <map>

#include "core/parallel.h"
#include "data/data.h"

namespace ps::data {

void validMean(const ValidMeanJob& job) {
  const Limits any{-INFINITY, INFINITY};
  const size_t rowCost = job.source.rowBytes() * (job.source.height / job.target.height + 1);
  withType(job.target.type, [&](auto sample) {
    using T = decltype(sample);
    parallelRows(job.target.height, rowCost, [&](int begin, int end) {
      for (int y = begin; y < end; y++)
        for (int x = 0; x < job.target.width; x++) {
          double sum = 0;
          int count = 0;
          for (int row = job.top[y]; row < job.bottom[y]; row++)
            for (int column = job.left[x]; column < job.right[x]; column++) {
              const double value = job.source.at<T>(column, row);
              sum += value == job.invalid ? 0 : value;
              count += value != job.invalid;
            }
          job.target.at<T>(x, y) = quantise<T>(count ? sum / count : job.invalid, any);
        }
    });
  });
}

void blank(const BlankJob& job) {
  parallelRows(job.target.height, job.target.rowBytes() * 2, [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      for (int x = 0; x < job.target.width; x++) {
        const double value = load(job.source, x, y);
        store(job.target, x, y, value == job.invalid ? NAN : value, {});
      }
  });
}

void countLabels(const CountLabelsJob& job) {
  const Channel& first = job.channels[0];
  const auto labelAt = [&](int x, int y) {
    double label = 0;
    for (int i = job.count - 1; i >= 0; i--) label = 256 * label + load(job.channels[i], x, y);
    return label;
  };
  std::map<double, double> counts;
  for (int y = 0; y < first.height && counts.size() <= size_t(job.target.height); y++) {
    stopIfCancelled();
    for (int x = 0, end; x < first.width; x = end) {
      const double label = labelAt(x, y);
      for (end = x + 1; end < first.width && labelAt(end, y) == label;) end++;
      if (std::isfinite(label)) counts[label] += end - x;
    }
  }
  auto next = counts.begin();
  for (int y = 0; y < job.target.height; y++) {
    double* row = job.target.row<double>(y);
    row[0] = row[1] = 0;
    if (next != counts.end()) row[0] = next->first, row[1] = next->second, next++;
  }
}

}  // namespace ps::data
