// Fuzzes the native codecs under sanitizers. test/formats/fuzz/native.sh builds and runs it.
#include <libdeflate.h>
#include <sys/mman.h>
#include <unistd.h>
#include <webp/decode.h>

#include <chrono>
#include <cstdio>
#include <cstring>
#include <fstream>
#include <random>

#include "codecs/blocks.h"
#include "codecs/lossless_jpeg.h"
#include "codecs/png.h"
#include "codecs/runs.h"

// Blocks come from the heap here, so that the sanitizer knows where each one ends.
ps::Block::Block(Side, size_t bytes) {
  if (bytes > size_t{256} << 20) throw std::bad_alloc();
  data_ = new std::byte[bytes + kSlack];
}
ps::Block::~Block() { delete[] data_; }

namespace {

using namespace ps::codecs;

std::mt19937 generator(1);
size_t below(size_t limit) { return generator() % limit; }

void mutate(Bytes& bytes) {
  for (size_t edits = 1 + below(4); edits > 0; edits--) {
    const size_t at = below(below(2) ? std::min<size_t>(bytes.size(), 400) : bytes.size());
    if (below(12) == 0) bytes.resize(at + 1);
    else bytes[at] = below(2) ? generator() : below(2) * 255;
  }
}

void addChunk(Bytes& file, const char* type, const Bytes& data) {
  const auto add32 = [&](uint32_t value) {
    for (int shift = 24; shift >= 0; shift -= 8) file.push_back(value >> shift);
  };
  add32(data.size());
  file.insert(file.end(), type, type + 4);
  file.insert(file.end(), data.begin(), data.end());
  add32(libdeflate_crc32(0, &file[file.size() - data.size() - 4], data.size() + 4));
}

// Its chunks have right checksums and its stream the right length, or no mutation would reach the filters.
Bytes pngFor(const PngHeader& header) {
  const char* const passes = header.interlaced ? "0088408804482044022410220112" : "0011";
  Bytes rows;
  for (const char* pass = passes; *pass; pass += 4) {
    const auto count = [&](int side, int axis) { return (side - pass[axis] + pass[axis + 2] - 1) / (pass[axis + 2] - '0'); };
    const size_t rowBytes = (count(header.width, 0) * header.channels * header.depth + 7) / 8;
    for (int y = 0; rowBytes && y < count(header.height, 1); y++) {
      rows.push_back(below(5));
      rows.resize(rows.size() + rowBytes, below(3));
    }
  }
  static auto* const deflater = libdeflate_alloc_compressor(1);
  Bytes stream(2 * rows.size() + 64), file(8);
  stream.resize(libdeflate_zlib_compress(deflater, rows.data(), rows.size(), stream.data(), stream.size()));
  if (below(4) == 0) mutate(stream);
  addChunk(file, "IDAT", stream);
  addChunk(file, "IEND", {});
  if (below(8) == 0) mutate(file);
  return file;
}

File fileOf(const Bytes& bytes) {
  static const File file{memfd_create("input", 0)};
  if (ftruncate(file.descriptor, 0)) std::abort();
  file.write(bytes.data(), bytes.size(), 0);
  return file;
}

size_t numberOf(const Facts& facts, const char* name) { return size_t(std::get<double>(facts.at(name))); }

void tryPng() {
  const int depth = 1 << below(5), channels = depth < 8 ? 1 : 1 + below(4);
  const PngHeader header{int(1 + below(100)), int(1 + below(40)), channels, depth, below(3) == 0};
  const File file = fileOf(pngFor(header));
  const Facts first = surveyPng(file).items[0];
  const File run = file.part(numberOf(first, "start"), numberOf(first, "end"));
  const Rows rows = decodePng(run, header).parts[0];
  const auto type = depth == 16 ? ps::SampleType::u16 : ps::SampleType::u8;
  encodePng({reinterpret_cast<std::byte*>(rows.data), rows.pitch, header.width, header.height, channels, type});
}

void tryExr(File file) {
  const Facts part = surveyExr(file).items[0];
  const auto list = [&](const char* name) { return std::get<Numbers>(part.at(name)); };
  const Numbers window = list("dataWindow"), across = list("across"), down = list("down");
  std::vector<Rows> planes;
  std::vector<ps::Channel> targets;
  for (size_t c = 0; c < across.size(); c++) {
    const int width = int((window[2] - window[0] + 1) / across[c]), height = int((window[3] - window[1] + 1) / down[c]);
    const Rows& rows = planes.emplace_back(4 * width, height);
    targets.push_back({{reinterpret_cast<std::byte*>(rows.data), rows.pitch, width, height, 1, ps::SampleType::f32}});
  }
  decodeExr(file, 0, 0, targets);
}

// These formats have hardly any structure, so small random bytes are often valid.
void tryRuns() {
  const RunShape shape{int(1 + below(12)), int(1 + below(3)), int(1 + below(4))};
  Bytes bytes(below(300));
  for (uint8_t& byte : bytes) byte = below(3) ? below(3) : generator();
  const auto format = BlockFormat(below(13));
  const BlockShape block = shapeOf(format);
  const Rows texels(16 * block.side, block.side);
  if (bytes.size() >= 16) decodeBlocks(format, bytes.data(), {reinterpret_cast<std::byte*>(texels.data), texels.pitch, block.side, block.side});
  if (below(2) && bytes.size() > 4) bytes[0] = bytes[1] = 2, bytes[2] = 0, bytes[3] = shape.width;
  constexpr std::array kReaders{surveyTga, surveyRadiance, surveyQoi};
  constexpr std::array kDecoders{decodeTga, decodeRadiance};
  below(2) ? void(kReaders[below(3)](fileOf(bytes), shape)) : void(kDecoders[below(2)](fileOf(bytes), shape));
}

// A tile of 32x16, as in test/fixtures/formats/more/tiles.dng.
void tryLosslessJpeg(Bytes bytes) {
  mutate(bytes);
  const Rows rows(2 * 30, 15);
  decodeLosslessJpeg(fileOf(bytes), {32, 16, {0, double(bytes.size())}}, {reinterpret_cast<std::byte*>(rows.data), rows.pitch, 30, 15, 1, ps::SampleType::u16});
}

void tryContainer(Bytes bytes) {
  const uint8_t kind = bytes[0];
  if (const auto* tile = static_cast<const uint8_t*>(memmem(bytes.data(), bytes.size(), "\xff\xd8\xff\xc3", 4)))
    return tryLosslessJpeg({tile, std::as_const(bytes).data() + bytes.size()});
  mutate(bytes);
  const File file = fileOf(bytes);
  if (kind == 0xff) {
    decodeJpeg(file.part(0, numberOf(surveyJpeg(file).facts, "end")));
  } else if (kind == 'v') {
    tryExr(file);
  } else if (kind == 'R') {
    if (int width, height; WebPGetInfo(bytes.data(), bytes.size(), &width, &height)) decodeWebp(file, width, height, 4);
  } else {
    const size_t directory = numberOf(surveyTiff(file).items.back(), "directory");
    surveyTiffPage(file, directory);
    decodeTiff(file, directory);
  }
}

}  // namespace

// SECONDS, then any JPEG, WebP, OpenEXR, TIFF and DNG files to mutate.
int main(int count, char** arguments) {
  std::vector<Bytes> seeds;
  for (int i = 2; i < count; i++) {
    std::ifstream file(arguments[i], std::ios::binary);
    seeds.emplace_back(std::istreambuf_iterator<char>(file), std::istreambuf_iterator<char>());
  }
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds(std::atoi(arguments[1]));
  long runs = 0, refused = 0;
  for (; std::chrono::steady_clock::now() < end; runs++) {
    try {
      runs % 4 == 3 ? tryRuns() : seeds.empty() || runs % 2 ? tryPng() : tryContainer(seeds[below(seeds.size())]);
    } catch (const std::exception&) {
      refused++;
    }
  }
  std::printf("%ld inputs, %ld refused, no fault\n", runs, refused);
}
