#include "checks/frames.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <random>

#include "core/parallel.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "checks/frames.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ps::checks::HWY_NAMESPACE {
namespace hn = hwy::HWY_NAMESPACE;

using Pair = FramesJob::Pair;

// Sets a pixel's flag where a wanted sample differs. NaN equals NaN.
template <class T, int kChannels>
void flagSamples(const Pair& pair, int y, int wanted, uint8_t* HWY_RESTRICT flags) {
  const T *a = pair.actual.row<T>(y), *b = pair.reference.row<T>(y);
  for (int x = 0, width = pair.actual.width; x < width; x++) {
    uint8_t any = 0;
    for (int c = 0; c < kChannels; c++) {
      const T ours = a[x * kChannels + c], theirs = b[x * kChannels + c];
      any |= (ours != theirs) & ((ours == ours) | (theirs == theirs)) & (wanted >> c);
    }
    flags[x] |= any;
  }
}

void flagRow(const Pair& pair, int y, int wanted, uint8_t* flags) {
  withType(pair.actual.type, [&](auto sample) {
    using T = decltype(sample);
    constexpr decltype(&flagSamples<T, 1>) kByChannels[] = {flagSamples<T, 1>, flagSamples<T, 2>, flagSamples<T, 3>, flagSamples<T, 4>};
    kByChannels[pair.actual.channels - 1](pair, y, wanted, flags);
  });
}

void spreadFlags(const uint8_t* samples, int count, int across, uint8_t* HWY_RESTRICT pixels) {
  if (across == 2)
    for (int x = 0; x < count; x++) pixels[2 * x] |= samples[x], pixels[2 * x + 1] |= samples[x];
  else
    for (int x = 0; x < count; x++)
      for (int i = 0; i < across; i++) pixels[x * across + i] |= samples[x];
}

// The pixels that markChanges would mark, without its map.
int64_t countChanged(const FramesJob& job, const Pair* pairs, int begin, int end) {
  const hn::ScalableTag<uint8_t> d;
  const int width = job.width, lanes = int(hn::Lanes(d)), room = width + 256;
  std::vector<uint8_t> buffer(3 * room);
  uint8_t *samples = buffer.data(), *coarse = samples + room, *flags = coarse + room;
  const auto isCoarse = [](const FramesJob::Part& part) { return part.across * part.down > 1; };
  int64_t changed = 0;
  for (int y = begin; y < end; y++) {
    if (y == begin || std::ranges::any_of(job.parts, [&](auto& part) { return isCoarse(part) && y % part.down == 0; })) {
      std::memset(coarse, 0, width);
      for (const Pair* pair = pairs; const auto& part : job.parts) {
        if (isCoarse(part)) {
          std::memset(samples, 0, pair->actual.width);
          flagRow(*pair, y / part.down, part.wanted, samples);
          spreadFlags(samples, pair->actual.width, part.across, coarse);
        }
        pair++;
      }
    }
    std::memcpy(flags, coarse, width);
    for (const Pair* pair = pairs; const auto& part : job.parts) {
      if (!isCoarse(part)) flagRow(*pair, y, part.wanted, flags);
      pair++;
    }
    if (const uint8_t* mask = job.mask.present() ? job.mask.row<uint8_t>(y) : nullptr)
      for (int x = 0; x < width; x++) flags[x] &= mask[x] != 0;
    for (int x = 0; x < width; x += lanes) changed += hn::CountTrue(d, hn::LoadU(d, flags + x) != hn::Zero(d));
  }
  return changed;
}

constexpr int kSketchedRows = 128, kSigns = 2048;

const float* signs() {
  static const auto table = [] {
    std::array<float, kSigns + kSketchLength> values;
    std::mt19937 random;
    for (float& value : values) value = random() & 1 ? 1 : -1;
    return values;
  }();
  return table.data();
}

template <class T>
void sketchOf(const Plane& plane, float* sketch) {
  const int count = plane.width * plane.channels, apart = (plane.height + kSketchedRows - 1) / kSketchedRows;
  const float* table = signs();
  // Each row starts at another sum, so that a narrow thing reaches them all.
  alignas(64) float sums[2 * kSketchLength] = {};
  uint32_t state = 1;
  for (int y = apart / 2, turn = 0; y < plane.height; y += apart, turn = (turn + 40) % kSketchLength)
    for (int x = 0; x < count; x += kSketchLength) {
      state = state * 1664525 + 1013904223;
      const T* HWY_RESTRICT samples = plane.row<T>(y) + x;
      const float* HWY_RESTRICT sign = table + (state >> 16) % kSigns;
      for (int i = 0, end = std::min(kSketchLength, count - x); i < end; i++) {
        const float value = float(samples[i]);
        sums[turn + i] += std::is_integral_v<T> || std::fabs(value) < 1e30f ? value * sign[i] : 0;
      }
    }
  for (int i = 0; i < kSketchLength; i++) sketch[i] = sums[i] + sums[i + kSketchLength];
}

void measureFrame(const FramesJob& job, int frame) {
  const Pair* pairs = &job.pairs[frame * job.parts.size()];
  double *row = job.totals.row<double>(frame), *totals = row + kNormsColumns;
  bool differs = false;
  for (const Pair* pair = pairs; const auto& part : job.parts) {
    NormsJob norms{pair->actual, pair->reference, part.mask, job.totals};
    norms.totals.data = reinterpret_cast<std::byte*>(totals), norms.totals.pitch = kNormsColumns * sizeof(double);
    cpu::norms(norms);
    for (int c = 0; c < pair->actual.channels; c++, totals += kNormsColumns) differs |= totals[kDiffering] > 0;
    pair++;
  }
  std::atomic<int64_t> changed = 0;
  if (differs)
    parallelRows(job.height, job.width / 4, [&](int begin, int end) { changed += countChanged(job, pairs, begin, end); });
  row[0] = double(changed);
  withType(pairs->actual.type, [&](auto sample) {
    sketchOf<decltype(sample)>(pairs->actual, job.sketches.row<float>(frame));
    sketchOf<decltype(sample)>(pairs->reference, job.sketches.row<float>(frame) + kSketchLength);
  });
}

}  // namespace ps::checks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::checks {
HWY_EXPORT(measureFrame);
void measureFrames(const FramesJob& job) {
  parallelFor(job.totals.height, [&](int frame) { HWY_DYNAMIC_DISPATCH(measureFrame)(job, frame); });
}
}  // namespace ps::checks
#endif
