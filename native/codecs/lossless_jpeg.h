// The lossless JPEG that holds a DNG's tiles, which libjpeg-turbo reads only from version 3 on.
#pragma once
#include "codecs/decoded.h"

namespace ps::codecs {

struct Tiling {
  // In samples. Tiles at the right and the bottom may reach past the target.
  int width, height;
  // Of each tile, in rows.
  Numbers spans;
};

// The target is of u16.
void decodeLosslessJpeg(File file, const Tiling& tiling, const Plane& target);

// Replaces each code by its entry, or by the last entry. Both planes are of u16.
void linearise(const Plane& source, const Table<int32_t>& table, const Plane& target);

}  // namespace ps::codecs
