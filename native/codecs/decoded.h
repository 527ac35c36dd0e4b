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
using Facts = std::map<std::string, std::variant<double, std::string, Bytes>>;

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

inline void checkSize(int64_t width, int64_t height) {
  if (width < 1 || height < 1 || width > kMaxSide || height > kMaxSide || width * height > kMaxPixels)
    throw TooLarge(width, height);
}

Decoded decodeJpeg(File file, int frame);
Decoded decodeTiff(File file, int frame);
Decoded decodeWebp(File file, int frame);
Decoded decodeExr(File file, int frame);

}  // namespace ps::codecs
