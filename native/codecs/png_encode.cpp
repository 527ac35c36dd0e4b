#include <libdeflate.h>

#include <cstring>

#include "codecs/png.h"

namespace ps::codecs {

Decoded encodePng(const Plane& plane) {
  const size_t rowBytes = plane.rowBytes(), swap = sizeOf(plane.type) - 1;
  const Rows filtered(rowBytes + 1, plane.height);
  for (int y = 0; y < plane.height; y++) {
    uint8_t* to = filtered.row(y);
    *to++ = kUp;
    for (size_t i = 0; i < rowBytes; i++) to[i ^ swap] = plane.row<uint8_t>(y)[i] - (y ? plane.row<uint8_t>(y - 1)[i] : 0);
  }
  const size_t bytes = filtered.pitch * plane.height, bound = libdeflate_zlib_compress_bound(nullptr, bytes);
  Decoded encoded;
  Rows& chunk = encoded.parts.emplace_back(bound + 12, 1);
  auto* deflater = libdeflate_alloc_compressor(1);
  const size_t length = libdeflate_zlib_compress(deflater, filtered.data, bytes, chunk.data + 8, bound);
  libdeflate_free_compressor(deflater);
  std::memcpy(chunk.data + 4, "IDAT", 4);
  const uint32_t size = __builtin_bswap32(length), crc = __builtin_bswap32(libdeflate_crc32(0, chunk.data + 4, length + 4));
  std::memcpy(chunk.data, &size, 4);
  std::memcpy(chunk.data + 8 + length, &crc, 4);
  chunk.pitch = length + 12;
  return encoded;
}

}  // namespace ps::codecs
