#include <array>
#include <cstring>
#include <utility>

#include "codecs/runs.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

constexpr int kParts = 4;
constexpr const char* kBadRun = "a run does not fit its row";

struct Cursor {
  const uint8_t *at, *end;
  const uint8_t* take(size_t bytes) {
    if (size_t(end - at) < bytes) throw Damaged(kCutShort);
    return std::exchange(at, at + bytes);
  }
};

// These fill `parts` with all the reds of a row, then the greens, blues and exponents. Without it they only skip the row.
void readPartRuns(Cursor& cursor, int width, uint8_t* parts) {
  for (int part = 0; part < kParts; part++) {
    for (int x = 0; x < width;) {
      const int code = *cursor.take(1), count = code > 128 ? code - 128 : code;
      if (count == 0 || count > width - x) throw Damaged(kBadRun);
      const uint8_t* values = cursor.take(code > 128 ? 1 : count);
      if (parts && code > 128) std::memset(parts + part * width + x, *values, count);
      else if (parts) std::memcpy(parts + part * width + x, values, count);
      x += count;
    }
  }
}

// In the older coding, a pixel of three ones repeats the one before it, and each further such pixel counts 256 times more.
void readPixels(Cursor& cursor, int width, uint8_t* parts) {
  const uint8_t* last = nullptr;
  for (int x = 0, shift = 0; x < width;) {
    const uint8_t* pixel = cursor.take(kParts);
    const bool repeats = last && pixel[0] == 1 && pixel[1] == 1 && pixel[2] == 1;
    int count = repeats ? pixel[3] << shift : 1;
    if ((repeats && shift > 8) || count > width - x) throw Damaged(kBadRun);
    if (!repeats) last = pixel;
    shift = repeats ? shift + 8 : 0;
    for (; count > 0; count--, x++)
      for (int part = 0; parts && part < kParts; part++) parts[part * width + x] = last[part];
  }
}

void readRow(Cursor& cursor, int width, uint8_t* parts) {
  const uint8_t* start = Cursor(cursor).take(kParts);
  if (width < 8 || width > 0x7fff || start[0] != 2 || start[1] != 2 || start[2] & 0x80) return readPixels(cursor, width, parts);
  if ((start[2] << 8 | start[3]) != width) throw Damaged("one of its rows has another width");
  cursor.take(kParts);
  readPartRuns(cursor, width, parts);
}

// Where each row starts, and where the last one ends.
std::vector<const uint8_t*> rowsOf(const WholeFile& file, RunShape shape) {
  Cursor cursor{file.data(), file.data() + file.size};
  std::vector<const uint8_t*> starts{cursor.at};
  for (int y = 0; y < shape.height; y++) {
    stopIfCancelled();
    readRow(cursor, shape.width, nullptr);
    starts.push_back(cursor.at);
  }
  return starts;
}

}  // namespace

Survey surveyRadiance(File source, RunShape shape) {
  const WholeFile file(source);
  return endingAt(rowsOf(file, shape).back() - file.data());
}

Decoded decodeRadiance(File source, RunShape shape) {
  const WholeFile file(source);
  const auto starts = rowsOf(file, shape);
  std::array<float, 256> scales{};
  for (int exponent = 1; exponent < 256; exponent++) scales[exponent] = std::ldexp(1.0f, exponent - 136);

  const int width = shape.width;
  Decoded decoded;
  const Rows& rows = decoded.parts.emplace_back(3 * sizeof(float) * width, shape.height);
  parallelRows(shape.height, 2 * rows.pitch, [&](int begin, int end) {
    Bytes parts(kParts * width);
    for (int y = begin; y < end; y++) {
      Cursor cursor{starts[y], starts[y + 1]};
      readRow(cursor, width, parts.data());
      float* pixel = reinterpret_cast<float*>(rows.row(y));
      for (int x = 0; x < width; x++) {
        const float scale = scales[parts[3 * width + x]];
        for (int c = 0; c < 3; c++) *pixel++ = parts[c * width + x] * scale;
      }
    }
  });
  return decoded;
}

}  // namespace ps::codecs
