#include <libdeflate.h>

#include <cstring>

#include "codecs/png.h"

namespace ps::codecs {

uint32_t unfilter(uint8_t* data, size_t rowBytes, int rows, int pixelBytes, uint32_t adler) {
  adler = libdeflate_adler32(adler, data, (rowBytes + 1) * rows);
  for (int y = 0; y < rows; y++) {
    const uint8_t* from = data + y * (rowBytes + 1);
    const int filter = *from++;
    if (filter > kPaeth) throw Damaged("a row has an unknown filter");
    uint8_t* to = data + y * rowBytes;
    for (size_t i = 0; i < rowBytes; i++) {
      const bool inside = i >= size_t(pixelBytes);
      const int a = inside ? to[i - pixelBytes] : 0, b = y ? to[i - rowBytes] : 0;
      const int c = inside && y ? to[i - rowBytes - pixelBytes] : 0;
      const int pa = std::abs(b - c), pb = std::abs(a - c), pc = std::abs(a + b - 2 * c);
      const int predictions[] = {0, a, b, (a + b) / 2, pa <= pb && pa <= pc ? a : pb <= pc ? b : c};
      to[i] = from[i] + predictions[filter];
    }
  }
  return adler;
}

}  // namespace ps::codecs
