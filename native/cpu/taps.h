#pragma once
#include <vector>

#include "core/jobs.h"
#include "core/pool.h"

namespace ps::cpu {

template <class Real>
struct Tap {
  int32_t index;
  Real weight;
};

// The taps of an axis without those of weight 0, which must not be read.
template <class Real>
class TapLists {
 public:
  // Source indices wrap around at `period`, which is at least the number of taps.
  TapLists(const ResampleAxis& axis, int size, int period)
      : block_(Side::host, size_t(size) * axis.taps * sizeof(Tap<Real>)), starts_(size + 1) {
    Tap<Real>* next = block_.as<Tap<Real>>();
    for (int i = 0; i < size; i++) {
      starts_[i] = next;
      int index = axis.first[i] % period;
      for (size_t t = size_t(i) * axis.taps, end = t + axis.taps; t < end; t++) {
        *next = {index, axis.weights.size ? Real(axis.weights[t]) : Real(axis.preciseWeights[t])};
        next += next->weight != 0;
        if (++index == period) index = 0;
      }
    }
    starts_[size] = next;
  }

  // Target sample i has the taps from starts()[i] up to starts()[i + 1].
  const Tap<Real>* const* starts() const { return starts_.data(); }

 private:
  Block block_;
  std::vector<const Tap<Real>*> starts_;
};

// Such a target is written past the caches, which spares reading it first.
inline bool outgrowsCache(const Plane& target) { return target.rowBytes() * target.height > (7 << 20); }

// Of one target row, as parallelRows counts it.
inline size_t costOfRow(const ResampleJob& job) {
  return (job.source.rowBytes() * job.y.taps + job.target.rowBytes() * job.x.taps) / 2;
}

// Does the job and returns true if each target pixel is a copy of one source pixel.
bool resampleByCopying(const ResampleJob& job);

// Does the job and returns true if its filter is short enough for resample_rows.cpp to be the quicker.
bool resampleByPermuting(const ResampleJob& job);

// A job that skips most of its source, such as a thumbnail without antialiasing, with the rest moved close together.
struct ThinnedJob {
  explicit ThinnedJob(const ResampleJob& sparse);
  static bool repays(const ResampleJob& job);

  ResampleJob job;

 private:
  Block samples_;
  std::vector<int32_t> columns_, rows_;
};

}  // namespace ps::cpu
