#include <webp/decode.h>

#include "codecs/decoded.h"

namespace ps::codecs {
namespace {

void check(VP8StatusCode status) {
  if (status == VP8_STATUS_OUT_OF_MEMORY) throw std::bad_alloc();
  if (status == VP8_STATUS_NOT_ENOUGH_DATA || status == VP8_STATUS_SUSPENDED) throw Damaged(kCutShort);
  if (status != VP8_STATUS_OK) throw Damaged("its compressed pixels are corrupt");
}

}  // namespace

Decoded decodeWebp(File source, int width, int height, int channels) {
  const WholeFile file(source);
  WebPDecoderConfig config;
  WebPInitDecoderConfig(&config);
  check(WebPGetFeatures(file.data(), file.size, &config.input));
  if (config.input.width != width || config.input.height != height) throw Damaged("its headers disagree about its size");

  Decoded decoded;
  const Rows& rows = decoded.parts.emplace_back(width * channels, height);
  config.output.colorspace = channels == 4 ? MODE_RGBA : MODE_RGB;
  config.output.is_external_memory = 1;
  config.output.u.RGBA = {rows.data, int(rows.pitch), rows.memory->bytes()};
  check(WebPDecode(file.data(), file.size, &config));
  return decoded;
}

}  // namespace ps::codecs
