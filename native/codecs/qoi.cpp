#include <climits>
#include <cstring>

#include "codecs/runs.h"

namespace {
// The library allocates once, for its pixels, and gets our plane.
thread_local ps::codecs::Decoded* target;
void* planeOf(size_t bytes) { return target->parts.emplace_back(bytes, 1).data; }
}  // namespace

#define QOI_IMPLEMENTATION
#define QOI_NO_STDIO
#define QOI_MALLOC(bytes) planeOf(bytes)
#define QOI_FREE(pointer)
#include <qoi.h>

namespace ps::codecs {

// The library repeats the last pixel where a file ends early, so this is also the only check that it is whole.
Survey surveyQoi(File source, RunShape shape) {
  const WholeFile file(source);
  const uint8_t* data = file.data();
  size_t at = QOI_HEADER_SIZE, pixels = 0;
  // The length and the pixels of each operation.
  uint8_t lengths[256], counts[256];
  for (int code = 0; code < 256; code++) {
    const int kind = code & QOI_MASK_2;
    lengths[code] = code == QOI_OP_RGBA ? 5 : code == QOI_OP_RGB ? 4 : kind == QOI_OP_LUMA ? 2 : 1;
    counts[code] = kind == QOI_OP_RUN && code < QOI_OP_RGB ? code - QOI_OP_RUN + 1 : 1;
  }
  for (const size_t all = shape.pixels(); pixels < all && at < file.size; at += lengths[data[at]]) pixels += counts[data[at]];
  const size_t end = at + sizeof qoi_padding;
  if (end > file.size) throw Damaged(kCutShort);
  if (pixels != shape.pixels() || std::memcmp(data + at, qoi_padding, sizeof qoi_padding))
    throw Damaged("its end mark does not follow its last pixel");
  return endingAt(end);
}

Decoded decodeQoi(File source, RunShape shape) {
  if (shape.pixels() + shape.width > QOI_PIXELS_MAX) throw Unsupported("QOI is limited to 400 million pixels");
  const WholeFile file(source);
  Decoded decoded;
  target = &decoded;
  qoi_desc header;
  const bool valid = file.size <= INT_MAX && qoi_decode(file.data(), int(file.size), &header, shape.pixelBytes);
  if (!valid || int(header.width) != shape.width || int(header.height) != shape.height) throw Damaged("its header is wrong");
  decoded.parts[0].pitch = shape.width * shape.pixelBytes;
  return decoded;
}

}  // namespace ps::codecs
