// The formats of GPU textures that need decoding: blocks of 4x4 texels, and floats packed into one word.
#pragma once
#include <cstdint>
#include <cstring>

#include "core/plane.h"

namespace ps::codecs {

enum class BlockFormat { bc1, bc1x, bc2, bc3, bc4, bc4s, bc5, bc5s, bc6h, bc6hs, bc7, rg11b10, rgb9e5 };

struct BlockShape {
  int side, bytes, channels;
  SampleType type;
};
BlockShape shapeOf(BlockFormat format);

// The target has the format's type and channels, and a whole number of blocks.
void decodeBlocks(BlockFormat format, const uint8_t* blocks, const Plane& target);

// One block each, as 16 texels in rows.
void decodeBc6h(const uint8_t* block, bool isSigned, float* texels);
void decodeBc7(const uint8_t* block, uint8_t* texels);

template <class Word>
Word wordAt(const uint8_t* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace ps::codecs
