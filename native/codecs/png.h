// The pixel stream of PNG. TypeScript reads and writes the other chunks.
#pragma once
#include "codecs/decoded.h"

namespace ps::codecs {

enum PngFilter : uint8_t { kNone, kSub, kUp, kAverage, kPaeth };

struct PngHeader {
  int width, height, channels, depth;
  bool interlaced;
};

// Verifies every checksum. Gives one byte or word a sample, and as facts the first chunk of each type but IDAT.
Decoded decodePng(File file, const PngHeader& header);

// `data` holds rows that each start with their filter's byte. Leaves the plain rows there, packed, and gives the
// Adler-32 of what it read, continued from `adler`.
uint32_t unfilter(uint8_t* data, size_t rowBytes, int rows, int pixelBytes, uint32_t adler);

// Whole IDAT chunks, for a plane of u8 or u16. Each part's pitch is its length.
Decoded encodePng(const Plane& plane);

}  // namespace ps::codecs
