#pragma once
#include "core/jobs.h"

namespace ps {

// NaN against NaN, and an infinity against itself, do not differ.
template <class Real>
PS_SHARED Real errorOf(Real actual, Real reference) {
  const bool same = actual == reference || (actual != actual && reference != reference);
  return same ? Real(0) : actual - reference;
}

// `threshold` writes limits.high where gain * sample + offset is at least 0, and limits.low elsewhere.
PS_SHARED double combineSamples(const CombineJob& job, const double (&samples)[3]) {
  if (job.combination == Combination::difference) return errorOf(samples[0], samples[1]);
  if (job.combination == Combination::absoluteDifference) return std::fabs(errorOf(samples[0], samples[1]));
  double sum = job.count ? job.gains[0] * samples[0] : 0;
  for (int i = 1; i < job.count; i++) sum += job.gains[i] * samples[i];
  if (job.offset != 0) sum += job.offset;  // Adding 0 would turn a copied -0 into +0
  if (job.combination == Combination::threshold) return sum >= 0 ? job.limits.high : job.limits.low;
  return sum;
}

PS_SHARED void combinePixel(const CombineJob& job, int x, int y) {
  double samples[3] = {};
  for (int i = 0; i < job.count; i++) samples[i] = load(job.sources[i], x, y);
  Limits ordered = job.limits;
  if (ordered.low > ordered.high) ordered = {ordered.high, ordered.low};
  store(job.target, x, y, combineSamples(job, samples), ordered);
}

// NaN outranks everything, so that it stays visible.
template <class Real>
PS_SHARED bool outranks(Real sample, Real peak) { return sample != sample || std::fabs(sample) > std::fabs(peak); }

PS_SHARED void peakPixel(const PeakJob& job, int x, int y) {
  withType(job.source.type, [&](auto peak) {
    using T = decltype(peak);
    for (int row = job.top[y]; row < job.bottom[y]; row++)
      for (int column = job.left[x]; column < job.right[x]; column++) {
        const T sample = job.source.at<T>(column, row);
        if (outranks<std::common_type_t<T, float>>(sample, peak)) peak = sample;
      }
    job.target.at<T>(x, y) = peak;
  });
}

}  // namespace ps
