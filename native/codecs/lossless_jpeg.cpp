#include "codecs/lossless_jpeg.h"

#include <algorithm>
#include <array>
#include <cstring>
#include <span>

#include "core/parallel.h"

namespace ps::codecs {
namespace {

constexpr const char* kCorrupt = "its compressed pixels are corrupt";
constexpr int kMaxComponents = 4;
enum Marker { kStart = 0xd8, kFrame = 0xc3, kTables = 0xc4, kScan = 0xda, kRestarts = 0xdd };

void check(bool condition) {
  if (!condition) throw Damaged(kCorrupt);
}

using Segment = std::span<const uint8_t>;
int pairAt(Segment bytes, size_t at) { return bytes[at] << 8 | bytes[at + 1]; }

// By the next `bits` bits: the length of the code that they start with, or 0, and the length of the difference after it.
struct Huffman {
  struct Entry {
    uint8_t length, extra;
  };
  int bits = 0;
  std::vector<Entry> entries;

  // Gives the bytes that the table takes.
  size_t read(Segment table) {
    check(table.size() >= 16);
    for (bits = 16; bits > 1 && table[bits - 1] == 0;) bits--;
    entries.clear();
    size_t at = 16;
    for (int length = 1; length <= bits; length++) {
      for (int code = 0; code < table[length - 1]; code++, at++) {
        check(at < table.size() && table[at] <= 16 && entries.size() < size_t{1} << bits);
        entries.insert(entries.end(), 1 << (bits - length), {uint8_t(length), table[at]});
      }
    }
    entries.resize(1 << bits);
    return at;
  }
};

struct Header {
  int precision = 0, width = 0, height = 0, components = 0, predictor = 0, shift = 0;
  Huffman tables[4];
  const Huffman* tableOf[kMaxComponents];
  size_t end = 2;

  explicit Header(Segment file) {
    check(file.size() >= 2 && file[1] == kStart);
    for (int marker = 0; marker != kScan;) {
      check(end + 4 <= file.size() && file[end] == 0xff);
      marker = file[end + 1];
      const size_t length = pairAt(file, end + 2);
      check(length >= 2 && end + 2 + length <= file.size());
      read(marker, file.subspan(end + 4, length - 2));
      end += 2 + length;
    }
  }

  void read(int marker, Segment body) {
    if (marker == kFrame) {
      check(body.size() >= 6);
      precision = body[0], height = pairAt(body, 1), width = pairAt(body, 3), components = body[5];
      check(precision <= 16 && components <= kMaxComponents && body.size() == size_t(6 + 3 * components));
      for (int c = 0; c < components; c++)
        if (body[7 + 3 * c] != 0x11) throw Unsupported("its lossless JPEG is subsampled");
    } else if (marker == kTables) {
      while (!body.empty()) body = body.subspan(1 + tables[body[0] & 3].read(body.subspan(1)));
    } else if (marker == kScan) {
      check(components > 0 && body.size() == size_t(4 + 2 * components));
      for (int c = 0; c < components; c++) check((tableOf[c] = &tables[body[2 + 2 * c] >> 4 & 3])->bits);
      predictor = body[1 + 2 * components], shift = body.back() & 15;
      check(predictor >= 1 && predictor <= 7 && shift < precision);
    } else if (marker == kRestarts) {
      if (body.size() != 2 || pairAt(body, 0)) throw Unsupported("its lossless JPEG has restart markers");
    } else if (marker >> 4 == 0xc) {
      throw Unsupported("its samples are in a JPEG that is not lossless");
    }
  }
};

// Drops the zero that follows each 0xff, in place, and gives the length up to the first marker.
size_t unstuff(uint8_t* start, uint8_t* end) {
  uint8_t* to = start;
  for (uint8_t* from = start; from < end;) {
    auto* mark = static_cast<uint8_t*>(std::memchr(from, 0xff, end - from));
    const bool isStuffed = mark && mark + 1 < end && mark[1] == 0;
    const size_t count = (mark ? mark + isStuffed : end) - from;
    std::memmove(to, from, count);
    to += count;
    from = isStuffed ? mark + 2 : end;
  }
  return to - start;
}

struct Differences {
  const uint8_t* data;
  size_t bits, at = 0;

  int next(const Huffman& table) {
    uint64_t word;
    std::memcpy(&word, data + at / 8, sizeof word);
    word = __builtin_bswap64(word) << at % 8;
    const auto [length, extra] = table.entries[word >> (64 - table.bits)];
    at += length + (extra & 15);
    if (length == 0 || at > bits) [[unlikely]]
      throw Damaged(length ? kCutShort : kCorrupt);
    if (extra == 16) return 1 << 15;
    const int code = int(word << length >> 32 >> (32 - extra));
    return 2 * code < 1 << extra ? code + 1 - (1 << extra) : code;
  }
};

int predicted(int predictor, int left, int above, int corner) {
  switch (predictor) {
    case 2: return above;
    case 3: return corner;
    case 4: return left + above - corner;
    case 5: return left + ((above - corner) >> 1);
    case 6: return above + ((left - corner) >> 1);
    default: return (left + above) >> 1;
  }
}

// The JPEG's own rows need not be the tile's: only the number of samples agrees. It may end with the last row in use.
void decodeTile(File source, const Tiling& tiling, int left, int top, const Plane& target) {
  const WholeFile file(source);
  const Header header({file.data(), file.size});
  const int components = header.components, count = header.width * components;
  const int rows = std::min(tiling.height, target.height - top), columns = std::min(tiling.width, target.width * target.channels - left);
  const size_t samples = size_t(count) * header.height;
  check(samples >= size_t(tiling.width) * rows && samples <= size_t(tiling.width) * tiling.height);

  Differences differences{file.data() + header.end, 8 * unstuff(file.data() + header.end, file.data() + file.size)};
  std::vector<uint16_t> row(count), above(count, uint16_t(1 << (header.precision - header.shift - 1)));
  for (int line = 0, x = 0, y = 0; y < rows; line++, row.swap(above)) {
    stopIfCancelled();
    const bool fromLeft = line == 0 || header.predictor == 1;
    for (int i = 0, c = 0; i < count; i++, c = c + 1 == components ? 0 : c + 1) {
      const int before = i - components;
      const int guess = before < 0 ? above[i] : fromLeft ? row[before] : predicted(header.predictor, row[before], above[i], above[before]);
      row[i] = uint16_t(guess + differences.next(*header.tableOf[c]));
    }
    for (int i = 0; i < count && y < rows;) {
      const int run = std::min(count - i, tiling.width - x);
      uint16_t* to = target.row<uint16_t>(top + y) + left + x;
      for (int k = 0, inside = std::min(run, columns - x); k < inside; k++) to[k] = uint16_t(row[i + k] << header.shift);
      i += run;
      if ((x += run) == tiling.width) x = 0, y++;
    }
  }
}

}  // namespace

void decodeLosslessJpeg(File file, const Tiling& tiling, const Plane& target) {
  const int across = (target.width * target.channels - 1) / tiling.width + 1, down = (target.height - 1) / tiling.height + 1;
  if (tiling.spans.size() != 2 * size_t(across) * down) throw Damaged("its tiles do not cover it");
  parallelFor(across * down, [&](int tile) {
    const File part = file.part(size_t(tiling.spans[2 * tile]), size_t(tiling.spans[2 * tile + 1]));
    decodeTile(part, tiling, tile % across * tiling.width, tile / across * tiling.height, target);
  });
}

void linearise(const Plane& source, const Table<int32_t>& table, const Plane& target) {
  parallelRows(target.height, 2 * target.rowBytes(), [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      std::transform(source.row<uint16_t>(y), source.row<uint16_t>(y) + source.width * source.channels, target.row<uint16_t>(y),
                     [&](size_t code) { return uint16_t(table[std::min(code, table.size - 1)]); });
  });
}

}  // namespace ps::codecs
