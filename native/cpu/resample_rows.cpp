// Resampling with short filters. A few rows are filtered down, and each target vector then picks its taps out of a
// window of the result by permuting. That spares resample.cpp's two transpositions, and sums in the same order.
// It repays only with AVX-512, whose permutes are wide enough.
#include <hwy/cache_control.h>

#include <algorithm>
#include <cstring>

#include "core/parallel.h"
#include "cpu/taps.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/resample_rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/passes-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {
#if HWY_TARGET == HWY_AVX3

constexpr int kSide = kLanes<float>, kWidestWindow = 4;
// This many rows of up to this many samples are between the passes at once.
constexpr int kRows = 4, kPiece = 1024;
// Leaves room for the last window, and keeps the rows out of each other's cache sets.
constexpr int kStride = kPiece + (kWidestWindow + 1) * kSide;
// The vectors of sums that make one vector of bytes.
constexpr int kGroup = sizeof(float);

// Target vectors, and the source samples that they need.
struct Piece {
  int begin, end, from, count;
};

// The filter across, laid out by target vector. Lanes past the end of the row repeat its last sample.
struct Across {
  explicit Across(const ResampleJob& job)
      : channels(job.source.channels),
        taps(job.x.taps),
        samples(job.target.width * channels),
        vectors(hwy::DivCeil(samples, kGroup * kSide) * kGroup),
        starts(vectors),
        offsets(Side::host, size_t(vectors) * kSide * sizeof(int32_t)),
        weights(Side::host, size_t(vectors) * taps * kSide * sizeof(float)) {
    const Tag<int32_t> d;
    for (int v = 0; v < vectors; v++) {
      const auto sample = hn::Min(hn::Iota(d, v * kSide), splat(samples - 1));
      const auto pixel = truncated(hn::ConvertTo(Tag<float>(), sample) / splat(float(channels)));
      const auto places = (hn::GatherIndex(d, job.x.first.data, pixel) - pixel) * splat(channels) + sample;
      const auto least = hn::MinOfLanes(d, places);
      starts[v] = hn::GetLane(least);
      span = std::max(span, hn::GetLane(hn::MaxOfLanes(d, places - least)) + 1);
      storeVector(places - least, offsets.as<int32_t>() + v * kSide);
      for (int t = 0; t < taps; t++)
        storeVector(hn::GatherIndex(Tag<float>(), job.x.weights.data + t, pixel * splat(taps)),
                    weights.as<float>() + (v * taps + t) * kSide);
    }
    cutIntoPieces(job.x.first);
  }

  bool fits() const {
    return span <= kWidestWindow * kSide && std::ranges::all_of(pieces, [](Piece piece) { return piece.count <= kPiece; });
  }

  const int channels, taps, samples, vectors;
  int span = 0;             // The most source samples that one tap of a vector spreads over
  std::vector<int> starts;  // Per vector, the source sample that its offsets count from
  Block offsets, weights;
  std::vector<Piece> pieces;

 private:
  void cutIntoPieces(const Table<int32_t>& first) {
    const auto firstOf = [&](int sample) { return first[std::min(sample, samples - 1) / channels] * channels; };
    for (int begin = 0, end; begin < vectors; begin = end) {
      const int from = firstOf(begin * kSide) / kSide * kSide;
      const auto countTo = [&](int vector) { return firstOf(vector * kSide - 1) + taps * channels - from; };
      end = begin + kGroup;
      while (end < vectors && (end - begin) * kSide < kPiece && countTo(end + kGroup) <= kPiece) end += kGroup;
      pieces.push_back({begin, end, from, countTo(end)});
    }
  }
};

// Adds kTaps rows to the sums, or starts the sums with them.
template <int kTaps, bool kAdds, class T>
HWY_NOINLINE void addRows(const T* source, size_t stride, const Tap<float>* taps, int count, float* sums) {
  const T* rows[kTaps];
  Vec<float> weights[kTaps];
  for (int t = 0; t < kTaps; t++) rows[t] = source + taps[t].index * stride, weights[t] = splat(taps[t].weight);
  for (int line = 0; line < count; line += kLanes<T>) {
    for (const T* row : rows) __builtin_prefetch(row + line + kPiece, 0, 2);
    for (int i = 0; i < kLanes<T>; i += kSide) {
      auto sum = kAdds ? loadVector(sums + line + i) : splat(-0.0f);
      for (int t = 0; t < kTaps; t++) sum = fused(weights[t], loadAs<float>(rows[t] + line + i), sum);
      storeVector(sum, sums + line + i);
    }
  }
}

template <class T>
void sumDown(const T* source, size_t stride, const Tap<float>* tap, const Tap<float>* end, int count, float* sums) {
  constexpr decltype(&addRows<1, false, T>) kAdders[2][4] = {
      {addRows<1, false, T>, addRows<2, false, T>, addRows<3, false, T>, addRows<4, false, T>},
      {addRows<1, true, T>, addRows<2, true, T>, addRows<3, true, T>, addRows<4, true, T>}};
  if (tap == end) std::fill_n(sums, count, -0.0f);
  for (int done = 0, taps = int(end - tap); done < taps; done += 4)
    kAdders[done > 0][std::min(taps - done, 4) - 1](source, stride, tap + done, count, sums);
}

// Lane i is sample offsets[i] of the window.
template <int kWindow>
HWY_INLINE Vec<float> pick(const Vec<float>* window, Vec<int32_t> offsets) {
  if constexpr (kWindow == 1) {
    return hn::TableLookupLanes(window[0], hn::IndicesFromVec(Tag<float>(), offsets));
  } else if constexpr (kWindow == 2) {
    return {_mm512_permutex2var_ps(window[0].raw, offsets.raw, window[1].raw)};
  } else {
    const auto upper = hn::RebindMask(Tag<float>(), hn::TestBit(offsets, splat(2 * kSide)));
    return hn::IfThenElse(upper, pick<2>(window + 2, offsets), pick<2>(window, offsets));
  }
}

template <int kWindow, bool kMayBeNan>
HWY_NOINLINE void sumAcross(const Across& across, Piece piece, const float* rows, float start, float* sums) {
  const int taps = across.taps, channels = across.channels, tapsPerWindow = (kWindow * kSide - across.span) / channels + 1;
  const int32_t *starts = across.starts.data(), *firstOffsets = across.offsets.as<int32_t>();
  const float* weights = across.weights.as<float>() + size_t(piece.begin) * taps * kSide;
  for (int v = piece.begin; v < piece.end; v++, sums += kSide) {
    Vec<float> sum[kRows], window[kRows][kWindow];
    for (auto& part : sum) part = splat(start);
    for (int t = 0; t < taps;) {
      const float* from = rows + (starts[v] - piece.from + t * channels);
      for (int y = 0; y < kRows; y++)
        for (int i = 0; i < kWindow; i++) window[y][i] = loadVector(from + y * kStride + i * kSide);
      auto offsets = loadVector(firstOffsets + v * kSide);
      for (const int last = std::min(taps, t + tapsPerWindow); t < last; t++, weights += kSide, offsets += splat(channels)) {
        const auto weight = loadVector(weights);
        for (int y = 0; y < kRows; y++) {
          const auto next = fused(weight, pick<kWindow>(window[y], offsets), sum[y]);
          sum[y] = kMayBeNan ? hn::IfThenElse(weight != splat(0.0f), next, sum[y]) : next;
        }
      }
    }
    for (int y = 0; y < kRows; y++) storeVector(sum[y], sums + y * kStride);
  }
}

// A vector of samples from as many sums.
template <class T>
HWY_INLINE Vec<T> samplesOf(const float* sums, T low, T high) {
  if constexpr (std::is_floating_point_v<T>) {
    return loadVector(sums);
  } else {
    const auto part = [&](int i) { return rounded<T, float>(loadVector(sums + i * kSide)); };
    Vec<T> codes;
    if constexpr (sizeof(T) == 2) codes = narrowed<T>(part(0), part(1));
    else codes = narrowed<T>(part(0), part(1), part(2), part(3));
    const auto inOrder = lanesOf<int32_t>([](int word) {
      const int four = word / sizeof(T);
      return four % 4 * 4 + four / 4 * sizeof(T) + word % sizeof(T);
    });
    return pickWords(hn::Clamp(codes, splat(low), splat(high)), inOrder);
  }
}

template <class T>
HWY_NOINLINE void writeRow(const float* sums, int count, Limits limits, bool streams, T* row) {
  const T low = T(limits.low), high = T(limits.high);
  int x = 0;
  for (; streams && x + kLanes<T> <= count; x += kLanes<T>) hn::Stream(samplesOf(sums + x, low, high), Tag<T>(), row + x);
  for (; x + kLanes<T> <= count; x += kLanes<T>) storeVector(samplesOf(sums + x, low, high), row + x);
  if (x < count) hn::BlendedStore(samplesOf(sums + x, low, high), hn::FirstN(Tag<T>(), count - x), Tag<T>(), row + x);
}

template <class T>
void resampleRows(const ResampleJob& job, const Across& across) {
  constexpr bool kFloat = std::is_floating_point_v<T>;
  const auto sumWindows = across.span <= kSide       ? sumAcross<1, kFloat>
                          : across.span <= 2 * kSide ? sumAcross<2, kFloat>
                                                     : sumAcross<kWidestWindow, kFloat>;
  const Plane &source = job.source, &target = job.target;
  const TapLists<float> down(job.y, target.height, source.height);
  const bool streams = outgrowsCache(target) && (uintptr_t(target.data) | target.pitch) % 64 == 0;
  parallelRows(hwy::DivCeil(target.height, kRows), kRows * costOfRow(job), [&](int begin, int end) {
    alignas(64) float filtered[kRows * kStride] = {}, sums[kRows * kStride];
    for (int top = begin * kRows; top < end * kRows; top += kRows) {
      const int rows = std::min(kRows, target.height - top);
      const Tap<float>* const* lists = down.starts() + top;
      for (const Piece& piece : across.pieces) {
        const T* from = source.row<T>(0) + piece.from;
        for (int y = 0; y < rows; y++)
          sumDown(from, source.pitch / sizeof(T), lists[y], lists[y + 1], piece.count, filtered + y * kStride);
        sumWindows(across, piece, filtered, kStart<T>, sums);
        const int left = piece.begin * kSide, count = std::min(piece.end * kSide, across.samples) - left;
        for (int y = 0; y < rows; y++) writeRow(sums + y * kStride, count, job.limits, streams, target.row<T>(top + y) + left);
      }
    }
    hwy::FlushStream();
  });
}

bool tryRows(const ResampleJob& job) {
  // Beyond this, transposing costs less than a permute for every tap.
  const int mostTaps = job.source.channels == 1 ? 12 : 6;
  if (job.source.type == SampleType::f64 || std::max(job.x.taps, job.y.taps) > mostTaps) return false;
  const Across across(job);
  if (!across.fits()) return false;
  withType(job.source.type, [&](auto sample) {
    if constexpr (sizeof sample < sizeof(double)) resampleRows<decltype(sample)>(job, across);
  });
  return true;
}

#else
bool tryRows(const ResampleJob&) { return false; }
#endif
}  // namespace
}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
HWY_EXPORT(tryRows);
bool resampleByPermuting(const ResampleJob& job) { return HWY_DYNAMIC_DISPATCH(tryRows)(job); }
}  // namespace ps::cpu
#endif
