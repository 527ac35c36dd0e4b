// OpenEXR does not check that a chunk of DWA or PIZ holds all its samples, and makes up the rest. These checks do.
#pragma once
#include <cstring>

#include "codecs/exr_file.h"

namespace ps::codecs {

constexpr const char* kWrongSize = "one of its chunks does not expand to the size of its pixels";
constexpr const char* kCorrupt = "its compressed pixels are corrupt";

template <class Word>
Word wordAt(const uint8_t* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

// Of a zlib stream.
void inflateExactly(const uint8_t* source, size_t length, uint8_t* target, size_t bytes);

void checkDwaChunk(File file, const ExrPart& part, const ExrChunk& chunk);
void checkPizChunks(File file, const ExrPart& part, const std::vector<ExrChunk>& chunks);

}  // namespace ps::codecs
