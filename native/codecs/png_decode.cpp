#include <libdeflate.h>

#include <algorithm>
#include <cstring>

#include "codecs/png.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

constexpr size_t kZlibHeader = 2, kZlibTrailer = 4;

// Gives the Adler-32 that the stream states.
uint32_t inflate(const uint8_t* stream, size_t length, uint8_t* target, size_t bytes) {
  const bool isZlib = (stream[0] & 15) == 8 && (stream[0] << 8 | stream[1]) % 31 == 0 && !(stream[1] & 32);
  if (!isZlib) throw Damaged("its pixels have no zlib header");
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  size_t used = 0;
  switch (libdeflate_deflate_decompress_ex(inflater.get(), stream + kZlibHeader, length - kZlibHeader - kZlibTrailer,
                                           target, bytes, &used, nullptr)) {
    case LIBDEFLATE_SUCCESS: return bigEndian32(stream + kZlibHeader + used);
    case LIBDEFLATE_SHORT_OUTPUT: throw Damaged(kCutShort);
    case LIBDEFLATE_INSUFFICIENT_SPACE: throw Damaged("it has more pixels than its header says");
    default: throw Damaged("its compressed pixels are corrupt");
  }
}

// The pixels of one pass start at x, y and lie `across` and `down` apart.
struct Pass {
  int x, y, across, down, width = 0, height = 0;
  size_t rowBytes = 0;
  size_t filteredBytes() const { return (rowBytes + 1) * height; }
};

std::vector<Pass> passesOf(const PngHeader& header) {
  std::vector<Pass> passes = {{0, 0, 1, 1}};
  if (header.interlaced)
    passes = {{0, 0, 8, 8}, {4, 0, 8, 8}, {0, 4, 4, 8}, {2, 0, 4, 4}, {0, 2, 2, 4}, {1, 0, 2, 2}, {0, 1, 1, 2}};
  for (Pass& pass : passes) {
    pass.width = (header.width - pass.x + pass.across - 1) / pass.across;
    pass.height = (header.height - pass.y + pass.down - 1) / pass.down;
    pass.rowBytes = (size_t(pass.width) * header.channels * header.depth + 7) / 8;
  }
  std::erase_if(passes, [](const Pass& pass) { return !pass.width || !pass.height; });
  return passes;
}

void scatter(const uint8_t* rows, const Pass& pass, int depth, int pixelBytes, const Rows& image) {
  parallelRows(pass.height, size_t(pass.width) * pixelBytes * 4, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const uint8_t* from = rows + y * pass.rowBytes;
      uint8_t* to = image.row(pass.y + y * pass.down) + pass.x * pixelBytes;
      for (int x = 0; x < pass.width; x++, to += pass.across * pixelBytes) {
        if (depth < 8) *to = from[x * depth / 8] >> (8 - depth - x * depth % 8) & ((1 << depth) - 1);
        else std::memcpy(to, from + x * pixelBytes, pixelBytes);
      }
    }
  });
}

void swapBytes(const Rows& image, int height) {
  parallelRows(height, image.pitch, [&](int begin, int end) {
    auto* const last = reinterpret_cast<uint16_t*>(image.row(end));
    for (auto* word = reinterpret_cast<uint16_t*>(image.row(begin)); word < last; word++) *word = *word << 8 | *word >> 8;
  });
}

}  // namespace

Decoded decodePng(File run, const PngHeader& header) {
  checkSize(header.width, header.height);
  Decoded decoded;
  const WholeFile file(run);
  const size_t length = joinPngChunks(file);
  if (length <= kZlibHeader + kZlibTrailer) throw Damaged("it has no pixel data");

  const std::vector<Pass> passes = passesOf(header);
  size_t bytes = 0;
  for (const Pass& pass : passes) bytes += pass.filteredBytes();
  if (bytes / kMaxDeflateRatio > length) throw Damaged(kCutShort);

  // Most files are inflated and unfiltered in the very memory that the image keeps.
  const int pixelBytes = header.channels * (header.depth == 16 ? 2 : 1);
  const bool inPlace = !header.interlaced && header.depth >= 8;
  const Rows& image = decoded.parts.emplace_back(size_t(header.width) * pixelBytes, header.height, header.height);
  const Block scratch = inPlace ? Block() : Block(Side::host, bytes);
  uint8_t* rows = inPlace ? image.data : scratch.as<uint8_t>();

  const uint32_t stated = inflate(file.data(), length, rows, bytes);
  uint32_t adler = 1;
  for (const Pass& pass : passes) {
    stopIfCancelled();
    adler = unfilter(rows, pass.rowBytes, pass.height, pixelBytes, adler);
    if (!inPlace) scatter(rows, pass, header.depth, pixelBytes, image);
    rows += pass.filteredBytes();
  }
  if (adler != stated) throw Damaged("the checksum of its pixels is wrong");
  if (header.depth == 16) swapBytes(image, header.height);
  return decoded;
}

}  // namespace ps::codecs
