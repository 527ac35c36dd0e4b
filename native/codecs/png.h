// The pixel stream of PNG. TypeScript reads and writes the other chunks.
#pragma once
#include <algorithm>

#include "codecs/decoded.h"

namespace ps::codecs {

enum PngFilter : uint8_t { kNone, kSub, kUp, kAverage, kPaeth };

// The predictor of the standard, in a form that needs only saturating bytes.
inline uint8_t paeth(uint8_t left, uint8_t above, uint8_t corner) {
  const int low = std::min(left, above), high = std::max(left, above);
  const int over = std::max(high - corner, 0), under = std::max(corner - low, 0);
  return over >= 2 * under ? high : under >= 2 * over ? low : corner;
}

inline uint32_t bigEndian32(const uint8_t* at) { return uint32_t(at[0]) << 24 | at[1] << 16 | at[2] << 8 | at[3]; }

struct PngHeader {
  int width, height, channels, depth;
  bool interlaced;
};

// The facts are the first chunk of each type. An item is a run of pixel chunks, with the fcTL chunk before it.
Survey surveyPng(File file);

// `run` is an item of the survey. Verifies its checksums, and gives one byte or word a sample.
Decoded decodePng(File run, const PngHeader& header);

// Joins a run's pixel data at the start of its memory, and gives their length. Throws unless every checksum fits.
size_t joinPngChunks(const WholeFile& run);

// `data` holds rows that each start with their filter's byte. Leaves the plain rows there, packed, and gives the
// Adler-32 of what it read, continued from `adler`.
uint32_t unfilter(uint8_t* data, size_t rowBytes, int rows, int pixelBytes, uint32_t adler);

// It reads and writes whole vectors, so all three rows need a Block's slack after them.
void filterPaeth(const uint8_t* row, const uint8_t* above, size_t rowBytes, size_t pixelBytes, uint8_t* filtered);

// Whole IDAT chunks, for a plane of u8 or u16. Each part's pitch is its length.
Decoded encodePng(const Plane& plane);

}  // namespace ps::codecs
