// Bands of rows are filtered and compressed on their own threads, each into an IDAT chunk.
#include <libdeflate.h>

#include <cstring>

#include "codecs/png.h"
#include "codecs/run_deflate.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

constexpr size_t kLeastBandBytes = 512 << 10, kMostBandBytes = 64 << 20, kChunkHeader = 8;
constexpr int kSampleEvery = 13;

uint8_t* putBigEndian(uint8_t* at, uint32_t value) {
  for (int shift = 24; shift >= 0; shift -= 8) *at++ = value >> shift;
  return at;
}

// Frames the data that lies between `chunk + kChunkHeader` and `end`, and gives the chunk's end.
uint8_t* closeChunk(uint8_t* chunk, uint8_t* end) {
  uint8_t* type = putBigEndian(chunk, end - chunk - kChunkHeader);
  std::memcpy(type, "IDAT", 4);
  return putBigEndian(end, libdeflate_crc32(0, type, end - type));
}

uint32_t joinAdler(uint32_t first, uint32_t second, size_t secondBytes) {
  constexpr uint64_t kModulus = 65521;
  const uint64_t sum = (first & 0xffff) + kModulus - 1;
  const uint64_t sumOfSums = (first >> 16) + (second >> 16) + secondBytes % kModulus * sum;
  return uint32_t(sumOfSums % kModulus << 16 | (sum + (second & 0xffff)) % kModulus);
}

class RowFilter {
 public:
  explicit RowFilter(const Plane& plane) : plane_(plane), bytes_(plane.rowBytes()), row_(Side::host, bytes_ + 1 + Block::kSlack) {}

  // The filter's byte, then the row.
  const uint8_t* operator()(int y) const {
    uint8_t *start = row_.as<uint8_t>(), *filtered = start + 1;
    *start = y ? kPaeth : kNone;
    if (y) filterPaeth(plane_.row<uint8_t>(y), plane_.row<uint8_t>(y - 1), bytes_, bytes_ / plane_.width, filtered);
    else std::memcpy(filtered, plane_.data, bytes_);
    // Filters treat each byte of a pixel alone, so the bytes of a word can be swapped afterwards.
    if (plane_.type == SampleType::u16)
      for (size_t i = 0, bytes = bytes_; i < bytes; i += 2) std::swap(filtered[i], filtered[i + 1]);
    return start;
  }

 private:
  const Plane plane_;
  const size_t bytes_;
  const Block row_;
};

// Sets the part's pitch to the chunk's length, and gives the Adler-32 of the band.
uint32_t encodeBand(const Plane& plane, int begin, int end, Rows& part) {
  const RowFilter filtered(plane);
  const size_t bytes = plane.rowBytes() + 1;
  uint8_t* next = part.data + kChunkHeader;
  if (begin == 0) *next++ = 0x78, *next++ = 0x01;  // The header of zlib
  RunDeflate deflate;
  for (int y = end - 1; y >= begin; y -= kSampleEvery) deflate.sample(filtered(y), bytes);
  deflate.begin(next);
  uint32_t adler = 1;
  for (int y = begin; y < end; y++) {
    const uint8_t* row = filtered(y);
    adler = libdeflate_adler32(adler, row, bytes);
    deflate.add(row, bytes);
  }
  part.pitch = closeChunk(part.data, deflate.end(end == plane.height)) - part.data;
  return adler;
}

}  // namespace

Decoded encodePng(const Plane& plane) {
  // The bands do not depend on the number of threads, so every machine writes the same bytes.
  const size_t rowBytes = plane.rowBytes() + 1, bytes = rowBytes * plane.height;
  const int bands = int(std::min<size_t>(std::max(std::min<size_t>(bytes / kLeastBandBytes, 8), bytes / kMostBandBytes + 1), plane.height));
  const auto startOf = [&](int band) { return int(int64_t{plane.height} * band / bands); };
  const auto bytesOf = [&](int band) { return (startOf(band + 1) - startOf(band)) * rowBytes; };
  Decoded encoded;
  for (int band = 0; band < bands; band++) encoded.parts.emplace_back(RunDeflate::boundFor(bytesOf(band)), 1);
  std::vector<uint32_t> adlers(bands);
  parallelFor(bands, [&](int band) { adlers[band] = encodeBand(plane, startOf(band), startOf(band + 1), encoded.parts[band]); });

  uint32_t adler = 1;
  for (int band = 0; band < bands; band++) adler = joinAdler(adler, adlers[band], bytesOf(band));
  Rows& last = encoded.parts.back();
  uint8_t* trailer = last.data + last.pitch;
  last.pitch = closeChunk(trailer, putBigEndian(trailer + kChunkHeader, adler)) - last.data;
  return encoded;
}

}  // namespace ps::codecs
