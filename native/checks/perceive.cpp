// The compiler vectorises the loop over a run once for each instruction set.
#include <array>
#include <cstring>

#include "checks/antialiasing.h"
#include "checks/colour.h"
#include "core/parallel.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "checks/perceive.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ps::checks::HWY_NAMESPACE {

// No distance is greater than its largest step in R, G or B, and under one alpha that takes integers alone.
template <class T, int Channels>
bool isPlainlyFaint(const PerceiveJob& job, const T* actual, const T* reference, int count) {
  if constexpr (std::is_unsigned_v<T>) {
    T step = 0, brightest = 0, alphaSteps = 0;
    for (int i = 0; i < count * Channels; i++) {
      const T a = actual[i], b = reference[i], high = a > b ? a : b, low = a < b ? a : b, apart = T(high - low);
      step = apart > step ? apart : step;
      brightest = high > brightest ? high : brightest;
      alphaSteps |= apart & kAlphaBits<T, Channels>[i];
    }
    return alphaSteps == 0 && job.range.low == 0 && brightest <= job.range.high && step < 0.999 * job.threshold * job.range.high;
  }
  return false;
}

template <class T, int Channels>
void excuseFaint(const PerceiveJob& job, int y, int start, int count) {
  const ColourReader<double> read(job);
  const double visible = kRedToCyan * job.threshold * job.threshold;
  const T *actual = job.actual.row<T>(y) + start * Channels, *reference = job.reference.row<T>(y) + start * Channels;
  uint8_t* const map = job.map.row<uint8_t>(y) + start;
  if (isPlainlyFaint<T, Channels>(job, actual, reference, count)) {
    for (int x = 0; x < count; x++) map[x] = map[x] == kChanged ? uint8_t(kImperceptible) : map[x];
    return;
  }
  // Widening first keeps the loop below to one width of lane. Single precision holds every integer sample.
  std::conditional_t<sizeof(T) == 8, double, float> ours[kRun * Channels], theirs[kRun * Channels];
  for (int i = 0; i < count * Channels; i++) ours[i] = actual[i], theirs[i] = reference[i];
  int32_t faint[kRun];
  for (int x = 0; x < count; x++) {
    const auto [r, g, b, a] = read(ours + x * Channels, Channels) - read(theirs + x * Channels, Channels);
    // Nobody knows what lies behind a translucent pixel, so it must be faint over both black and white.
    faint[x] = (distance(r, g, b) <= visible) & (Channels % 2 || distance(r - a, g - a, b - a) <= visible);
  }
  for (int x = 0; x < count; x++) map[x] = (map[x] == kChanged) & faint[x] ? uint8_t(kImperceptible) : map[x];
}

void perceiveRows(const PerceiveJob& job, int begin, int end) {
  const auto excuse = withType(job.actual.type, [&](auto sample) {
    using T = decltype(sample);
    const std::array byChannels = {excuseFaint<T, 1>, excuseFaint<T, 2>, excuseFaint<T, 3>, excuseFaint<T, 4>};
    return byChannels[job.actual.channels - 1];
  });
  for (int y = begin; y < end; y++) {
    for (int start = 0; start < job.map.width; start += kRun) {
      const int count = std::min(kRun, job.map.width - start);
      const auto hasChange = [&] { return std::memchr(job.map.row<uint8_t>(y) + start, kChanged, count); };
      if (!hasChange()) continue;
      excuse(job, y, start, count);
      if (job.antialiasing && hasChange()) excuseAntialiasing(job, y, start, start + count);
    }
  }
}

}  // namespace ps::checks::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::checks {
HWY_EXPORT(perceiveRows);

void perceive(const PerceiveJob& job) {
  parallelRows(job.map.height, job.actual.rowBytes(), [&](int begin, int end) { HWY_DYNAMIC_DISPATCH(perceiveRows)(job, begin, end); });
}
}  // namespace ps::checks
#endif
