// A band of target rows is filtered down, turned so that each lane holds a row, filtered across, and turned back.
// Both passes are then weighted sums of whole vectors, whatever the factor or channel count, and no sum depends on the
// vector width. The band streams from left to right through buffers that fit the first-level cache.
#include <hwy/cache_control.h>

#include <algorithm>

#include "core/parallel.h"
#include "cpu/taps.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/resample.cpp"
#include <hwy/foreach_target.h>

#include "cpu/passes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

template <class Real>
struct Plan {
  const ResampleJob& job;
  const int channels = job.source.channels, height = bandRows<Real>(channels);
  // The samples that the ring of columns holds: one pixel's taps and a chunk, in whole chunks and whole pixels.
  const int ringUnit = kChunk<Real> * (channels == 3 ? 3 : 1);
  const int ringSize = int(hwy::RoundUpTo(job.x.taps * channels + kChunk<Real>, ringUnit));
  const bool streams = PS_WIDE_X86 && outgrowsCache(job.target);
  const TapLists<Real> across{job.x, job.target.width, ringSize / channels};
  const TapLists<Real> down{job.y, job.target.height, job.source.height};
};

template <class T, class Real>
class Band {
 public:
  Band(const Plan<Real>& plan, int top)
      : plan_(plan),
        job_(plan.job),
        top_(top),
        rows_(std::min(plan.height, job_.target.height - top)),
        sourceTop_(job_.y.first[top]),
        sourceRows_(job_.y.first[top + rows_ - 1] + job_.y.taps - sourceTop_),
        sparse_(rows_ * job_.y.taps < sourceRows_),
        widens_(rows_ * job_.y.taps > (std::is_same_v<T, Real> ? 3 : 2) * sourceRows_),
        scratch_(Side::host, (plan.ringSize * plan.height + (widens_ ? sourceRows_ * kStep : 0)) * sizeof(Real)) {
    std::fill(filtered_ + rows_ * kStep, filtered_ + plan.height * kStep, Real(0));
  }

  void run(int left, int right) {
    constexpr decltype(&filterAcross<Real, 1>) kFilters[] = {filterAcross<Real, 1>, filterAcross<Real, 2>,
                                                             filterAcross<Real, 3>, filterAcross<Real, 4>};
    const int channels = plan_.channels, height = plan_.height, taps = job_.x.taps;
    const int32_t* first = job_.x.first.data;
    // In samples: the source columns filtered down, the target columns written, and those in results_.
    int read = 0, written = left * channels, waiting = 0;
    for (int x = left; x < right;) {
      read = std::max(read, first[x] * channels / kStep * kStep);
      for (; read < (first[x] + taps) * channels; read += kStep) readChunk(read);
      // The pixels whose taps have all been read, but no more than fill a chunk.
      const int lastFirst = read / channels - taps, most = std::min(right, x + (kStep - waiting + channels - 1) / channels);
      int end = first[most - 1] <= lastFirst ? most : x + 1;
      while (end < most && first[end] <= lastFirst) end++;
      kFilters[channels - 1](ring(), plan_.across.starts() + x, end - x, kStart<T>, results_ + waiting * height);
      waiting += (end - x) * channels;
      x = end;
      if (waiting < kStep) continue;
      writeChunk(written, kStep);
      written += kStep, waiting -= kStep;
      if (waiting) std::copy_n(results_ + kStep * height, waiting * height, results_);
    }
    if (!waiting) return;
    std::fill(results_ + waiting * height, results_ + kStep * height, Real(0));
    writeChunk(written, waiting);
  }

 private:
  static constexpr int kStep = kChunk<Real>, kMostRows = bandRows<Real>(1), kFewRows = bandRows<Real>(2);

  Real* ring() const { return scratch_.as<Real>(); }

  // The processor's own prefetcher cannot follow this many rows at once.
  template <int kForWriting>
  static HWY_INLINE void prefetchAfter(const T* chunk) {
    constexpr int kAhead = 256;
    for (size_t i = 0; i < kStep * sizeof(T); i += 64)
      __builtin_prefetch(reinterpret_cast<const char*>(chunk) + kAhead + i, kForWriting);
  }

  void readChunk(int start) {
    if (start % (64 * kStep) == 0) stopIfCancelled();  // One band of a small target may cover a huge source
    const size_t stride = job_.source.pitch / sizeof(T);
    const T* source = job_.source.template row<T>(0) + start;
    const Tap<Real>* const* lists = plan_.down.starts() + top_;
    if (sparse_)
      for (const Tap<Real>* tap = lists[0]; tap != lists[rows_]; tap++) prefetchAfter<0>(source + tap->index * stride);
    else if (!widens_)
      for (int y = 0; y < sourceRows_; y++) prefetchAfter<0>(source + (sourceTop_ + y) * stride);
    if (widens_) {
      Real* wide = ring() + plan_.ringSize * plan_.height;
      const T* row = source + sourceTop_ * stride;
      for (int y = 0, count = sourceRows_; y < count; y++, row += stride) {
        prefetchAfter<0>(row);
        for (int x = 0; x < kStep; x += kLanes<Real>) storeVector(loadAs<Real>(row + x), wide + y * kStep + x);
      }
      filterDown(wide - sourceTop_ * kStep, kStep, lists, rows_, filtered_);
    } else {
      filterDown(source, stride, lists, rows_, filtered_);
    }
    const auto toColumns = plan_.height == kMostRows ? turn<Real, kMostRows> : turn<Real, kFewRows>;
    toColumns(filtered_, ring() + start % plan_.ringSize * plan_.height);
  }

  void writeChunk(int start, int count) {
    const size_t stride = job_.target.pitch / sizeof(T);
    T* target = job_.target.template row<T>(top_) + start;
    const bool streams = plan_.streams && kStep * sizeof(T) >= 64 && (uintptr_t(target) | job_.target.pitch) % 64 == 0;
    for (int y = 0; y < rows_ && !streams; y++) prefetchAfter<1>(target + y * stride);
    const auto finish = plan_.height == kMostRows ? turnBack<T, Real, kMostRows> : turnBack<T, Real, kFewRows>;
    const T low = T(job_.limits.low), high = T(job_.limits.high);
    if (count == kStep && rows_ == plan_.height) return finish(results_, low, high, target, stride, streams);
    T whole[kMostRows * kStep];
    finish(results_, low, high, whole, kStep, false);
    for (int y = 0; y < rows_; y++) std::copy_n(whole + y * kStep, count, target + y * stride);
  }

  const Plan<Real>& plan_;
  const ResampleJob& job_;
  const int top_, rows_, sourceTop_, sourceRows_;
  const bool sparse_;  // Some source rows are skipped
  const bool widens_;  // Source rows are used often enough to convert them and lay them side by side first
  Block scratch_;
  alignas(64) Real filtered_[kMostRows * kStep], results_[kMostRows * (kStep + 3)];
};

template <class T, class Real>
void resampleIn(const ResampleJob& job) {
  const Plan<Real> plan{job};
  const int width = job.target.width, bands = hwy::DivCeil(job.target.height, plan.height);
  // A target of few rows may still have a large source, so its bands are cut into strips.
  const int strips = std::clamp(std::min(2 * threadCount() / bands, job.source.width / 512), 1, width);
  parallelRows(bands * strips, plan.height * costOfRow(job) / strips, [&](int begin, int end) {
    for (int i = begin; i < end; i++)
      Band<T, Real>(plan, i / strips * plan.height).run(width * (i % strips) / strips, width * (i % strips + 1) / strips);
    hwy::FlushStream();
  });
}

void resampleAnyType(const ResampleJob& job) {
  if (resampleByCopying(job)) return;
  if (!kPortable && ThinnedJob::repays(job)) return resampleAnyType(ThinnedJob(job).job);
  if (resampleByPermuting(job)) return;
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    // Each f32 addition may be off by 1/512 of a 16-bit code, and on a flat image all of them in one direction.
    constexpr int kMostSingleTaps = sizeof(T) == 1 ? 4096 : 96;
    if constexpr (sizeof(T) < 8) {
      if (job.x.taps + job.y.taps <= kMostSingleTaps) return resampleIn<T, float>(job);
    }
    resampleIn<T, double>(job);
  });
}

}  // namespace

PS_TARGET_KERNEL(resample, ResampleJob, resampleAnyType)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(resample, ResampleJob)
}
#endif
