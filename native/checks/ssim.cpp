// SSIM from the local moments of the sum s and the difference d of two images: four blurs instead of five, and
// exactly 1 where they are equal. Every column keeps its own total, so vector width never changes a result.
#include <algorithm>
#include <vector>

#include "checks/checks.h"
#include "core/parallel.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "checks/ssim.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ps::checks::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

constexpr int kRadius = 5, kTaps = 2 * kRadius + 1;
constexpr int kTileWidth = 128, kTileHeight = 256;  // In windows. A tile's rows of moments stay in the first cache
constexpr int kSpan = kTileWidth + 16;
enum Moment { kSum, kDifference, kSumSquared, kDifferenceSquared, kMoments };

// From the centre outwards. Written out, since exp() differs between C libraries.
constexpr double kWeights[] = {0.26601172486179436,  0.2130055377112537,   0.10936068950970002,
                               0.03600077212843083, 0.007598758135239185, 0.00102838008447911};

template <class D, class At>
HWY_INLINE auto blur(D d, At at) {
  const auto weight = [&](int i) HWY_ATTR { return hn::Set(d, hn::TFromD<D>(kWeights[i])); };
  const auto pair = [&](int i) HWY_ATTR { return (hn::LoadU(d, at(kRadius - i)) + hn::LoadU(d, at(kRadius + i))) * weight(i); };
  return (pair(5) + pair(4) + pair(3)) + (pair(2) + pair(1) + hn::LoadU(d, at(kRadius)) * weight(0));
}

template <int Step, class T, class Real>
HWY_INLINE void widen(const T* samples, int count, Real* HWY_RESTRICT values) {
  // The last block overlaps the one before, as a tile's ten odd samples would take longer than all the others.
  constexpr int kBlock = 32;
  for (int x = 0; x < count && count < kBlock; x++) values[x] = samples[x * Step];
  for (int x = 0; x < count && count >= kBlock; x += kBlock) {
    const size_t start = std::min(x, count - kBlock);
#pragma GCC ivdep
#pragma GCC unroll 1
    for (size_t i = 0; i < kBlock; i++) values[start + i] = samples[(start + i) * Step];
  }
}

template <class T, class Real>
HWY_NOINLINE void loadRow(const Channel& channel, int x, int y, int count, Real* values) {
  const T* samples = &channel.at<T>(x, y);
  const char* ahead = reinterpret_cast<const char*>(samples) + 4 * channel.pitch;  // Tiles are walked downwards
  for (size_t i = 0; i < count * channel.channels * sizeof(T) + 63; i += 64) __builtin_prefetch(ahead + i);
  switch (channel.channels) {
    case 1: return widen<1>(samples, count, values);
    case 2: return widen<2>(samples, count, values);
    case 3: return widen<3>(samples, count, values);
    default: return widen<4>(samples, count, values);
  }
}

// Adds up 1 - SSIM over the windows whose top left corners lie in a tile, and counts them.
template <class Real>
void measureTile(const SsimJob& job, int left, int top, void (*load)(const Channel&, int, int, int, Real*), double* totals) {
  const hn::CappedTag<Real, 16> d;
  const int lanes = int(hn::Lanes(d));
  const int width = std::min(kTileWidth, job.actual.width - 2 * kRadius - left), span = width + 2 * kRadius;
  const int rows = std::min(kTileHeight + 2 * kRadius, job.actual.height - top);
  const double peak = job.range.high - job.range.low;
  const auto c1 = hn::Set(d, Real(2e-4 * peak * peak)), c2 = hn::Set(d, Real(18e-4 * peak * peak));
  // Variances lose fewer bits around mid-grey.
  const auto middle = hn::Set(d, Real(job.range.high + job.range.low));

  alignas(64) Real a[kSpan] = {}, b[kSpan] = {}, line[kMoments][kSpan], ring[kTaps][kMoments][kTileWidth], loss[kTileWidth];
  double losses[kTileWidth] = {};
  int windows = 0;
  for (int row = 0; row < rows; row++) {
    load(job.actual, left, top + row, span, a);
    load(job.reference, left, top + row, span, b);
    if (job.mask.present()) {
      const uint8_t* mask = job.mask.row<uint8_t>(top + row) + left;
      for (int x = 0; x < span; x++)
        if (!mask[x]) a[x] = b[x] = std::isfinite(b[x]) ? b[x] : 0;
    }
    for (int x = 0; x < kSpan; x += lanes) {
      const auto p = hn::Load(d, a + x), q = hn::Load(d, b + x), sum = p + q - middle, difference = p - q;
      hn::Store(sum, d, line[kSum] + x);
      hn::Store(difference, d, line[kDifference] + x);
      hn::Store(sum * sum, d, line[kSumSquared] + x);
      hn::Store(difference * difference, d, line[kDifferenceSquared] + x);
    }
    for (int moment = 0; moment < kMoments; moment++)
      for (int x = 0; x < width; x += lanes)
        hn::Store(blur(d, [&](int tap) { return line[moment] + x + tap; }), d, ring[row % kTaps][moment] + x);
    if (row < 2 * kRadius) continue;

    const Real* taps[kTaps];
    for (int tap = 0; tap < kTaps; tap++) taps[tap] = ring[(row + 1 + tap) % kTaps][0];
    for (int x = 0; x < width; x += lanes) {
      const auto mean = [&](Moment moment) HWY_ATTR { return blur(d, [&](int tap) { return taps[tap] + moment * kTileWidth + x; }); };
      const auto centred = mean(kSum), sum = centred + middle, difference = mean(kDifference);
      const auto bias = difference * difference, noise = mean(kDifferenceSquared) - bias;
      const auto light = sum * sum + bias + c1, contrast = mean(kSumSquared) - centred * centred + noise + c2;
      // SSIM is (1 - 2 bias / light) (1 - 2 noise / contrast).
      const auto half = (bias * (contrast - noise - noise) + noise * light) / (light * contrast);
      hn::Store(half + half, d, loss + x);
    }
    if (job.mask.present()) {
      const uint8_t* mask = job.mask.row<uint8_t>(top + row - kRadius) + left + kRadius;
      for (int x = 0; x < width; x++) loss[x] = mask[x] ? loss[x] : 0, windows -= !mask[x];
    }
    for (int x = 0; x < width; x++) losses[x] += loss[x];
    windows += width;
  }
  for (const double column : losses) totals[0] += column;
  totals[1] += windows;
}

void measure(const SsimJob& job) {
  cpu::lastTarget.store(HWY_TARGET, std::memory_order_relaxed);
  const auto tilesIn = [](int samples, int tile) { return std::max(samples - 2 * kRadius + tile - 1, 0) / tile; };
  const int across = tilesIn(job.actual.width, kTileWidth), count = across * tilesIn(job.actual.height, kTileHeight);
  std::vector<double> totals(2 * count);
  parallelFor(count, [&](int tile) {
    withType(job.actual.type, [&](auto sample) {
      using T = decltype(sample);
      // Only bytes are sure to stay near their nominal range, which single precision needs.
      using Real = std::conditional_t<sizeof(T) == 1, float, double>;
      measureTile<Real>(job, tile % across * kTileWidth, tile / across * kTileHeight, loadRow<T, Real>, &totals[2 * tile]);
    });
  });
  double loss = 0, windows = 0;
  for (int tile = 0; tile < count; tile++) loss += totals[2 * tile], windows += totals[2 * tile + 1];
  job.totals.row<double>(0)[0] = windows - loss;
  job.totals.row<double>(0)[1] = windows;
}

}  // namespace ps::checks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::checks {
HWY_EXPORT(measure);
void ssim(const SsimJob& job) { HWY_DYNAMIC_DISPATCH(measure)(job); }
}  // namespace ps::checks
#endif
