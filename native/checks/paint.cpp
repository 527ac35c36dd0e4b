#include <array>
#include <cstring>

#include "checks/checks.h"
#include "core/parallel.h"

namespace ps::checks {
namespace {

// Few shades keep the backdrop legible, and its file small and quick to write.
constexpr int kShades = 8;
constexpr int kIgnored = kChangeKinds;

using Rgb = std::array<uint8_t, 4>;  // With a spare byte, so that a pixel is one store

constexpr auto kPalette = [] {
  std::array<Rgb, (kIgnored + 1) * kShades> palette{};
  for (int shade = 0; shade < kShades; shade++) {
    const uint8_t grey = uint8_t(255 - 12 * (kShades - 1 - shade));
    palette[kSame * kShades + shade] = palette[kImperceptible * kShades + shade] = {grey, grey, grey};
    palette[kChanged * kShades + shade] = {255, 0, 0};
    palette[kAntialiased * kShades + shade] = {255, 200, 0};
    palette[kIgnored * kShades + shade] = {uint8_t(grey - 56), uint8_t(grey - 28), grey};
  }
  return palette;
}();

template <class T>
void paintRows(const PaintJob& job, int begin, int end) {
  const int width = job.map.width, step = job.backdrop.channels;
  const float black = float(job.range.low), scale = float(kShades / (job.range.high - job.range.low));
  const auto shadeOf = [=](T sample) { return uint8_t(clamp((float(sample) - black) * scale, 0.f, kShades - 1.f)); };
  uint8_t byteShades[256];
  for (int code = 0; code < 256; code++) byteShades[code] = shadeOf(T(code));
  for (int y = begin; y < end; y++) {
    const T* backdrop = job.backdrop.row<T>(y);
    const uint8_t *map = job.map.row<uint8_t>(y), *mask = job.mask.present() ? job.mask.row<uint8_t>(y) : nullptr;
    uint8_t* target = job.target.row<uint8_t>(y);
    const auto colourAt = [&](int x) {
      const T sample = backdrop[size_t(x) * step];
      const int kind = mask && !mask[x] ? kIgnored : map[x] % kChangeKinds;
      return kPalette[kind * kShades + (sizeof(T) == 1 ? byteShades[uint8_t(sample)] : shadeOf(sample))].data();
    };
    for (int x = 0; x < width - 1; x++) std::memcpy(target + 3 * x, colourAt(x), sizeof(Rgb));
    std::memcpy(target + 3 * (width - 1), colourAt(width - 1), 3);
  }
}

}  // namespace

void paintChanges(const PaintJob& job) {
  const auto rows = withType(job.backdrop.type, [](auto sample) { return &paintRows<decltype(sample)>; });
  parallelRows(job.map.height, 3 * job.target.rowBytes(), [&](int begin, int end) { rows(job, begin, end); });
}

}  // namespace ps::checks
