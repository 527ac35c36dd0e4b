// A band of target rows is filtered down, turned so that each lane holds a row, filtered across, and turned back.
// Both passes are then weighted sums of whole vectors, whatever the factor or channel count, and no sum depends on the
// vector width. The band streams from left to right through buffers that fit the first-level cache.
#include <algorithm>
#include <cstring>

#include "core/parallel.h"
#include "cpu/taps.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/resample.cpp"
#include <hwy/foreach_target.h>

#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// The samples of each row that go through a stage together. Reading a whole chunk stays within a block's slack.
template <class Real>
constexpr int kChunk = Block::kSlack / sizeof(Real);

// The rows of a band. One channel takes more, so that each weight still serves several vectors.
template <class Real>
constexpr int bandRows(int channels) { return (channels == 1 ? 128 : 64) / sizeof(Real); }

// For each of `count` lists of taps, the weighted sum of runs of kRun samples, which lie `stride` apart.
template <int kRun, class Real, class T>
HWY_INLINE void weigh(const T* runs, size_t stride, const Tap<Real>* const* lists, int count, Real* sums) {
  constexpr int kVectors = kRun / kLanes<Real>;
  const Tap<Real>* tap = lists[0];
  for (int i = 0; i < count; i++, sums += kRun) {
    Vec<Real> sum[kVectors];
    for (auto& part : sum) part = splat(Real(-0.0));
    for (const Tap<Real>* end = lists[i + 1]; tap != end; tap++) {
      const T* run = runs + tap->index * stride;
      const auto weight = splat(tap->weight);
      for (int v = 0; v < kVectors; v++) sum[v] = fused(weight, loadAs<Real>(run + v * kLanes<Real>), sum[v]);
    }
    for (int v = 0; v < kVectors; v++) storeVector(sum[v], sums + v * kLanes<Real>);
  }
}

template <class Real, class T>
HWY_NOINLINE void filterDown(const T* rows, size_t stride, const Tap<Real>* const* lists, int count, Real* sums) {
  weigh<kChunk<Real>>(rows, stride, lists, count, sums);
}

template <class Real, int kChannels>
HWY_NOINLINE void filterAcross(const Real* columns, const Tap<Real>* const* lists, int count, Real* sums) {
  constexpr int kRun = kChannels * bandRows<Real>(kChannels);
  weigh<kRun>(columns, kRun, lists, count, sums);
}

// From `height` rows of a chunk to a chunk of columns.
template <class Real>
HWY_NOINLINE void turn(const Real* rows, int height, Real* columns) {
  constexpr int kSide = kLanes<Real>;
  for (int y = 0; y < height; y += kSide)
    for (int x = 0; x < kChunk<Real>; x += kSide) {
      Vec<Real> square[kSide];
      for (int i = 0; i < kSide; i++) square[i] = loadVector(rows + (y + i) * kChunk<Real> + x);
      transpose<Real>(square);
      for (int i = 0; i < kSide; i++) storeVector(square[i], columns + (x + i) * height + y);
    }
}

// Rounds as many columns as fit a lane and packs them into it, so that bytes take a quarter of the shuffles to turn.
template <class T, class Real>
HWY_INLINE Vec<Real> packed(const Real* columns, int height, Vec<Real> low, Vec<Real> high) {
  if constexpr (std::is_same_v<T, Real>) {
    return loadVector(columns);
  } else {
    using Word = hwy::MakeSigned<Real>;
    auto word = hn::Zero(Tag<Word>());
    for (int i = 0; i < int(sizeof(Real) / sizeof(T)); i++) {
      Vec<Word> code;
      if constexpr (std::is_floating_point_v<T>) {
        const auto narrow = hn::DemoteTo(hn::Rebind<T, Tag<Real>>(), loadVector(columns + i * height));
        code = hn::BitCast(Tag<Word>(), hn::PromoteTo(Tag<uint64_t>(), hn::BitCast(hn::Rebind<uint32_t, Tag<Real>>(), narrow)));
      } else {
        const auto value = hn::Min(hn::Max(loadVector(columns + i * height), low), high), half = splat(Real(0.5));
        if constexpr (std::is_unsigned_v<T>) code = truncated(value + half);
        else code = truncated(value + hn::CopySignToAbs(half, value)) & splat(Word(std::make_unsigned_t<T>(-1)));
      }
      word = word | (i ? hn::ShiftLeftSame(code, 8 * sizeof(T) * i) : code);
    }
    return hn::BitCast(Tag<Real>(), word);
  }
}

// From a chunk of columns to `height` rows of samples.
template <class T, class Real>
HWY_NOINLINE void turnBack(const Real* columns, int height, Limits limits, T* rows, size_t stride) {
  constexpr int kSide = kLanes<Real>, kPerLane = sizeof(Real) / sizeof(T);
  static_assert(kChunk<Real> % kPerLane == 0);
  constexpr int kWords = std::min(kSide, kChunk<Real> / kPerLane);
  const auto low = splat(Real(limits.low)), high = splat(Real(limits.high));
  for (int y = 0; y < height; y += kSide)
    for (int x = 0; x < kChunk<Real>; x += kWords * kPerLane) {
      Vec<Real> square[kSide] = {};
#pragma GCC unroll 16
      for (int i = 0; i < kWords; i++) square[i] = packed<T>(columns + (x + i * kPerLane) * height + y, height, low, high);
      transpose<Real>(square);
      for (int i = 0; i < kSide; i++) std::memcpy(rows + (y + i) * stride + x, &square[i], kWords * sizeof(Real));
    }
}

template <class Real>
struct Plan {
  const ResampleJob& job;
  const int channels = job.source.channels, height = bandRows<Real>(channels);
  // The samples that the ring of columns holds: one pixel's taps and a chunk, in whole chunks and whole pixels.
  const int ringUnit = kChunk<Real> * (channels == 3 ? 3 : 1);
  const int ringSize = int(hwy::RoundUpTo(job.x.taps * channels + kChunk<Real>, ringUnit));
  const TapLists<Real> across{job.x, job.target.width, ringSize / channels};
  const TapLists<Real> down{job.y, job.target.height, job.source.height};
};

template <class T, class Real>
class Band {
 public:
  Band(const Plan<Real>& plan, int top)
      : plan_(plan), job_(plan.job), top_(top), rows_(std::min(plan.height, job_.target.height - top)),
        sourceTop_(job_.y.first[top]), sourceRows_(job_.y.first[top + rows_ - 1] + job_.y.taps - sourceTop_),
        sparse_(rows_ * job_.y.taps < sourceRows_),
        widens_(!std::is_same_v<T, Real> && rows_ * job_.y.taps > 2 * sourceRows_),
        scratch_(Side::host, (plan.ringSize * plan.height + (widens_ ? sourceRows_ * kStep : 0)) * sizeof(Real)) {
    std::fill(filtered_ + rows_ * kStep, filtered_ + plan.height * kStep, Real(0));
  }

  void run(int left, int right) {
    constexpr decltype(&filterAcross<Real, 1>) kFilters[] = {filterAcross<Real, 1>, filterAcross<Real, 2>, filterAcross<Real, 3>, filterAcross<Real, 4>};
    const int channels = plan_.channels, height = plan_.height, taps = job_.x.taps;
    const int32_t* first = job_.x.first.data;
    int read = 0, written = left * channels, waiting = 0;
    for (int x = left; x < right;) {
      read = std::max(read, first[x] * channels / kStep * kStep);
      for (; read < (first[x] + taps) * channels; read += kStep) readChunk(read);
      const int lastFirst = read / channels - taps, most = std::min(right, x + (kStep - waiting + channels - 1) / channels);
      int end = x + 1;
      if (first[most - 1] <= lastFirst) end = most;
      else while (first[end] <= lastFirst) end++;
      kFilters[channels - 1](ring(), plan_.across.starts() + x, end - x, results_ + waiting * height);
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
  static constexpr int kStep = kChunk<Real>, kMostRows = bandRows<Real>(1);

  Real* ring() const { return scratch_.as<Real>(); }

  // The processor's own prefetcher cannot follow this many rows at once.
  template <int kForWriting>
  static HWY_INLINE void prefetchAfter(const T* chunk) {
    constexpr int kAhead = 256;
    for (size_t i = 0; i < kStep * sizeof(T); i += 64) __builtin_prefetch(reinterpret_cast<const char*>(chunk) + kAhead + i, kForWriting);
  }

  void readChunk(int start) {
    const size_t stride = job_.source.pitch / sizeof(T);
    const T* source = job_.source.template row<T>(0) + start;
    const Tap<Real>* const* lists = plan_.down.starts() + top_;
    if (sparse_) for (const Tap<Real>* tap = lists[0]; tap != lists[rows_]; tap++) prefetchAfter<0>(source + tap->index * stride);
    else if (!widens_) for (int y = 0; y < sourceRows_; y++) prefetchAfter<0>(source + (sourceTop_ + y) * stride);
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
    turn(filtered_, plan_.height, ring() + start % plan_.ringSize * plan_.height);
  }

  void writeChunk(int start, int count) {
    const size_t stride = job_.target.pitch / sizeof(T);
    T* target = job_.target.template row<T>(top_) + start;
    for (int y = 0; y < rows_; y++) prefetchAfter<1>(target + y * stride);
    if (count == kStep && rows_ == plan_.height) return turnBack(results_, plan_.height, job_.limits, target, stride);
    T whole[kMostRows * kStep];
    turnBack(results_, plan_.height, job_.limits, whole, kStep);
    for (int y = 0; y < rows_; y++) std::copy_n(whole + y * kStep, count, target + y * stride);
  }

  const Plan<Real>& plan_;
  const ResampleJob& job_;
  const int top_, rows_, sourceTop_, sourceRows_;
  const bool sparse_;  // Some source rows are skipped
  const bool widens_;  // Source rows are used often enough to convert them first
  Block scratch_;
  alignas(64) Real filtered_[kMostRows * kStep], results_[kMostRows * (kStep + 3)];
};

template <class T, class Real>
void resampleIn(const ResampleJob& job) {
  const Plan<Real> plan{job};
  const int width = job.target.width, bands = hwy::DivCeil(job.target.height, plan.height);
  // A target of few rows may still have a large source, so its bands are cut into strips.
  const int strips = std::clamp(std::min(2 * threadCount() / bands, job.source.width / 512), 1, width);
  const size_t cost = plan.height * (job.source.rowBytes() * job.y.taps + job.target.rowBytes() * job.x.taps) / 2 / strips;
  parallelRows(bands * strips, cost, [&](int begin, int end) {
    for (int i = begin; i < end; i++)
      Band<T, Real>(plan, i / strips * plan.height).run(width * (i % strips) / strips, width * (i % strips + 1) / strips);
  });
}

void resampleAnyType(const ResampleJob& job) {
  if (resampleByCopying(job)) return;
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
