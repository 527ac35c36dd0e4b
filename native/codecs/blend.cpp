#include <limits>

#include "codecs/decoded.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

template <class Sample>
void blendRow(const Sample* source, Sample* target, int width, int channels) {
  constexpr uint64_t kOpaque = std::numeric_limits<Sample>::max();
  const int alpha = channels - 1;
  for (int x = 0; x < width; x++, source += channels, target += channels) {
    if (source[alpha] == 0) continue;
    const uint64_t over = source[alpha] * kOpaque, under = (kOpaque - source[alpha]) * target[alpha], both = over + under;
    for (int c = 0; c < alpha; c++) target[c] = under ? Sample((source[c] * over + target[c] * under + both / 2) / both) : source[c];
    target[alpha] = Sample((both + kOpaque / 2) / kOpaque);
  }
}

}  // namespace

void blendOver(const Plane& source, const Plane& target) {
  parallelRows(source.height, source.rowBytes() * 4, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      if (source.type == SampleType::u8) blendRow(source.row<uint8_t>(y), target.row<uint8_t>(y), source.width, source.channels);
      else blendRow(source.row<uint16_t>(y), target.row<uint16_t>(y), source.width, source.channels);
    }
  });
}

}  // namespace ps::codecs
