// What the codec libraries give back. TypeScript decides what it means.
#pragma once
#include <map>
#include <memory>
#include <string>
#include <variant>
#include <vector>

#include "codecs/file.h"
#include "core/memory.h"
#include "core/plane.h"

namespace ps::codecs {

using Bytes = std::vector<uint8_t>;
using Numbers = std::vector<double>;
using Facts = std::map<std::string, std::variant<double, std::string, Bytes, Numbers>>;

// A list of spans is the start and the end of each in turn.
inline void addSpan(Numbers& spans, size_t start, size_t end) { spans.insert(spans.end(), {double(start), double(end)}); }

// Rows of bytes in new memory.
struct Rows {
  Rows(size_t pitch, size_t count, size_t spare = 0)
      : memory(std::make_shared<Memory>(pitch * count + spare)),
        pitch(pitch),
        data(reinterpret_cast<uint8_t*>(memory->on(Side::host, Access::write))) {}
  uint8_t* row(size_t y) const { return data + y * pitch; }

  std::shared_ptr<Memory> memory;
  size_t pitch;
  uint8_t* data;
  Facts facts;
};

struct Decoded {
  std::vector<Rows> parts;
  Facts facts;
};

// What a file's headers say, with an item for each of its pictures. A survey decodes nothing.
struct Survey {
  Facts facts;
  std::vector<Facts> items;
};

// No deflate stream grows by more.
constexpr size_t kMaxDeflateRatio = 1032;

inline void checkSize(int64_t width, int64_t height) {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide || width * height > kMaxPixels)
    throw TooLarge(width, height);
}

// Of the first picture in the file. It finds where that one ends.
Survey surveyJpeg(File file);
Decoded decodeJpeg(File file);

// Every directory that holds a picture, each before its SubIFDs.
Survey surveyTiff(File file);
Survey surveyTiffPage(File file, uint64_t directory);
Decoded decodeTiff(File file, uint64_t directory);

// `file` is a still WebP, or the chunks of one frame of an animation.
Decoded decodeWebp(File file, int width, int height, int channels);

Survey surveyExr(File file);
// Each channel of the part has a target of 4-byte samples, which unsigned integers fill as they are, or one that is not present.
void decodeExr(File file, int part, size_t level, const std::vector<Channel>& targets);
// The first part's luminance and chroma as RGB or RGBA, as the library's own interface gives them.
void decodeExrAsRgba(File file, const std::string& layer, const Plane& target);

// Whether any pixel of four bytes has a last byte that is not zero.
bool usesFourthByte(File pixels);

// Lays a picture with straight alpha over another of its size and type.
void blendOver(const Plane& source, const Plane& target);

}  // namespace ps::codecs
