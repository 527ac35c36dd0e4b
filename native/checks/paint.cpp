#include "checks/checks.h"
#include "core/parallel.h"

namespace ps::checks {
namespace {

template <class T>
void paintRows(const PaintJob& job, int begin, int end) {
  const int width = job.map.width, step = job.backdrop.channels;
  const float black = float(job.range.low), scale = float(kShades / (job.range.high - job.range.low));
  const auto shadeOf = [=](T sample) { return uint8_t(clamp((float(sample) - black) * scale, 0.f, kShades - 1.f)); };
  uint8_t byteShades[256];
  for (int code = 0; code < 256; code++) byteShades[code] = shadeOf(T(code));
  for (int y = begin; y < end; y++) {
    const T* backdrop = job.backdrop.row<T>(y);
    const uint8_t* map = job.map.row<uint8_t>(y);
    uint8_t* target = job.target.row<uint8_t>(y);
    for (int x = 0; x < width; x++, backdrop += step)
      target[x] = sizeof(T) == 1 ? byteShades[uint8_t(*backdrop)] : shadeOf(*backdrop);
    for (int x = 0; x < width; x++) {
      const uint8_t change = map[x], shade = target[x];
      target[x] = change == kChanged ? kChangedColour : change == kAntialiased ? kAntialiasedColour : change == kShifted ? kShiftedColour : shade;
    }
    if (!job.mask.present()) continue;
    const uint8_t* mask = job.mask.row<uint8_t>(y);
    for (int x = 0; x < width; x++) target[x] += mask[x] ? 0 : kShades;
  }
}

}  // namespace

void paintChanges(const PaintJob& job) {
  const auto rows = withType(job.backdrop.type, [](auto sample) { return &paintRows<decltype(sample)>; });
  parallelRows(job.map.height, job.backdrop.rowBytes(), [&](int begin, int end) { rows(job, begin, end); });
}

}  // namespace ps::checks
