// Two common layouts that are several times quicker to unpack a pixel at a time than a channel at a time.
#include <cstring>

#include "codecs/packing.h"

namespace ps::codecs {
namespace {

uint32_t wordAt(const std::byte* at) {
  uint32_t word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// As in BMP. Memory may be read a little past its end, but only the row may be written.
template <int channels>
void swapRedAndBlue(const StoredPlane& plane, const std::byte* row, int y) {
  const int width = plane.fields[0].channel.width, step = int(plane.fields[0].step);
  uint8_t* pixel = plane.fields[0].channel.row<uint8_t>(y);
  const auto swapped = [&] {
    const uint32_t word = wordAt(row);
    return __builtin_bswap32(word) >> 8 | (word & 0xff000000);
  };
  for (int x = 1; x < width; x++, row += step, pixel += channels) {
    const uint32_t word = swapped();
    std::memcpy(pixel, &word, sizeof word);
  }
  const uint32_t last = swapped();
  std::memcpy(pixel, &last, channels);
}

// As in DPX.
template <bool bigEndian>
void splitTenBits(const StoredPlane& plane, const std::byte* row, int y) {
  const auto& fields = plane.fields;
  const int width = fields[0].channel.width, shifts[] = {fields[0].slots[0].shift, fields[1].slots[0].shift, fields[2].slots[0].shift};
  uint16_t* pixel = fields[0].channel.row<uint16_t>(y);
  for (int x = 0; x < width; x++, row += 4, pixel += 3) {
    const uint32_t word = bigEndian ? __builtin_bswap32(wordAt(row)) : wordAt(row);
    for (int c = 0; c < 3; c++) pixel[c] = word >> shifts[c] & 0x3ff;
  }
}

}  // namespace

PixelUnpacker pixelUnpackerFor(const StoredPlane& plane) {
  const Field& first = plane.fields[0];
  const int channels = first.channel.channels;
  if (channels < 3 || int(plane.fields.size()) != channels) return nullptr;
  bool isBgr = first.step <= 4, isTenBits = first.step == 4 && channels == 3;
  for (int c = 0; const Field& field : plane.fields) {
    const bool inPlace = field.channel.data == first.channel.data + c * sizeOf(first.channel.type) && field.channel.pitch == first.channel.pitch;
    if (!inPlace || field.slots.size() != 1 || field.step != first.step || field.padding || field.channel.type != first.channel.type) return nullptr;
    const auto [byte, shift, top] = field.slots[0];
    if (top >= 0) return nullptr;
    const int place = c < 3 ? 2 - c : c;
    const bool isByte = field.word == Word::u8 && !field.bits && byte == place;
    const bool isByteOfWord = field.word == Word::u32 && field.bits == 8 && field.depth == 8 && !field.bigEndian && !byte && shift == 8 * place;
    isBgr &= (isByte || isByteOfWord) && field.channel.type == SampleType::u8;
    isTenBits &= field.word == Word::u32 && field.bits == 10 && field.depth == 10 && !byte && field.bigEndian == first.bigEndian &&
                 field.channel.type == SampleType::u16;
    c++;
  }
  if (isBgr) return channels == 3 ? swapRedAndBlue<3> : swapRedAndBlue<4>;
  if (isTenBits) return first.bigEndian ? splitTenBits<true> : splitTenBits<false>;
  return nullptr;
}

}  // namespace ps::codecs
