#include <webp/decode.h>

#include <cstring>

#include "codecs/decoded.h"

namespace ps::codecs {
namespace {

void check(VP8StatusCode status) {
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status == VP8_STATUS_NOT_ENOUGH_DATA || status == VP8_STATUS_SUSPENDED) throw Damaged(kCutShort);
  if (status != VP8_STATUS_OK) throw Damaged("its compressed pixels are corrupt");
}

void readChunks(const WholeFile& file, Facts& facts) {
  constexpr size_t kRiffHeader = 12, kChunkHeader = 8;
  for (size_t at = kRiffHeader; at + kChunkHeader <= file.size;) {
    const uint8_t *chunk = file.data() + at, *data = chunk + kChunkHeader;
    uint32_t length;
    std::memcpy(&length, chunk + 4, sizeof length);
    if (length > file.size - at - kChunkHeader) return;
    if (!std::memcmp(chunk, "ICCP", 4)) facts.try_emplace("icc", Bytes(data, data + length));
    if (!std::memcmp(chunk, "EXIF", 4)) facts.try_emplace("exif", Bytes(data, data + length));
    at += kChunkHeader + length + length % 2;
  }
}

}  // namespace

Decoded decodeWebp(File source, int) {
  const WholeFile file(source);
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  check(WebPGetFeatures(file.data(), file.size, &config.input));
  const WebPBitstreamFeatures features = config.input;
  if (features.has_animation) throw Unsupported("it is an animated WebP");
  checkSize(features.width, features.height);

  const int channels = features.has_alpha ? 4 : 3;
  Decoded decoded;
  const Rows& rows = decoded.parts.emplace_back(features.width * channels, features.height);
  config.output.colorspace = features.has_alpha ? MODE_RGBA : MODE_RGB;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {rows.data, int(rows.pitch), rows.memory->bytes()};
  check(WebPDecode(file.data(), file.size, &config));
  decoded.facts = {{"width", double(features.width)},
                   {"height", double(features.height)},
                   {"channels", double(channels)},
                   {"lossless", double(features.format == 2)}};
  readChunks(file, decoded.facts);
  return decoded;
}

}  // namespace ps::codecs
