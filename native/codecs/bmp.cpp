#include "codecs/decoded.h"

namespace ps::codecs {

bool usesFourthByte(File pixels) {
  constexpr size_t kPiece = 1 << 17;
  const Block block(Side::host, kPiece);
  const auto* words = block.as<uint32_t>();
  for (size_t at = 0; const size_t bytes = pixels.readSome(block.as(), kPiece, at); at += bytes) {
    uint32_t any = 0;
    for (size_t index = 0; index < bytes / 4; index++) any |= words[index];
    if (any >> 24) return true;
  }
  return false;
}

}  // namespace ps::codecs
