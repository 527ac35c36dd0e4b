#include <cstring>

#include "codecs/runs.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

// Calls `visit(pixels, count, repeats)` for each packet, and gives the end of the last. Packets may cross rows.
template <class Visit>
size_t eachPacket(const WholeFile& file, RunShape shape, Visit visit) {
  const uint8_t* data = file.data();
  size_t at = 0;
  for (size_t left = shape.pixels(); left > 0;) {
    if (at >= file.size) throw Damaged(kCutShort);
    const bool repeats = data[at] & 0x80;
    const size_t count = (data[at] & 0x7f) + 1, next = at + 1 + (repeats ? 1 : count) * shape.pixelBytes;
    if (next > file.size) throw Damaged(kCutShort);
    if (count > left) throw Damaged("its last run goes past its last pixel");
    visit(data + at + 1, count, repeats);
    at = next;
    left -= count;
  }
  return at;
}

}  // namespace

Survey surveyTga(File file, RunShape shape) {
  bool usesFourthByte = false;
  Survey survey = endingAt(eachPacket(WholeFile(file), shape, [&](const uint8_t* pixels, size_t count, bool repeats) {
    for (size_t i = 0; shape.pixelBytes == 4 && !usesFourthByte && i < (repeats ? 1 : count); i++) usesFourthByte = pixels[4 * i + 3];
  }));
  survey.facts["usesFourthByte"] = double(usesFourthByte);
  return survey;
}

Decoded decodeTga(File file, RunShape shape) {
  // Whole words and vectors overlap what comes next, which is quicker than copying exactly.
  constexpr size_t kWord = 4, kVector = 32;
  Decoded decoded;
  uint8_t* target = decoded.parts.emplace_back(shape.width * shape.pixelBytes, shape.height, kVector).data;
  eachPacket(WholeFile(file), shape, [&](const uint8_t* pixels, size_t count, bool repeats) {
    const size_t bytes = count * shape.pixelBytes;
    if (repeats)
      for (size_t at = 0; at < bytes; at += shape.pixelBytes) std::memcpy(target + at, pixels, kWord);
    else
      for (size_t at = 0; at < bytes; at += kVector) std::memcpy(target + at, pixels + at, kVector);
    target += bytes;
  });
  return decoded;
}

}  // namespace ps::codecs
