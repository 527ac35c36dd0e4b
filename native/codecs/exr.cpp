// ZIP and RLE are expanded here, since OpenEXR does not check their size, and would restore channels that nobody wants.
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfRgbaFile.h>
#include <ImfTiledInputPart.h>
#include <half.h>

#include <algorithm>
#include <array>
#include <cstring>

#include "codecs/exr_checks.h"
#include "codecs/exr_library.h"

namespace ps::codecs {
namespace {

void expandRuns(const uint8_t* source, size_t length, uint8_t* target, size_t bytes) {
  size_t at = 0, done = 0;
  while (at < length) {
    const int code = int8_t(source[at++]);
    const size_t count = code < 0 ? -code : code + 1, used = code < 0 ? count : 1;
    if (used > length - at || count > bytes - done) throw Damaged(kWrongSize);
    if (code < 0) std::memcpy(target + done, source + at, count);
    else std::memset(target + done, source[at], count);
    at += used, done += count;
  }
  if (done < bytes) throw Damaged(kWrongSize);
}

// A run of a chunk's bytes, as they are once expanded.
struct Span {
  size_t start, end;
};

// Calls `visit` with each row of a channel that has a target, and where in the chunk it lies.
template <class Visit>
void eachWantedRow(const ExrPart& part, const ExrChunk& chunk, const std::vector<Channel>& targets, Visit visit) {
  size_t at = 0;
  for (int y = chunk.y; y < chunk.y + chunk.height; y++) {
    for (size_t index = 0; index < targets.size(); index++) {
      const auto& channel = part.channels[index];
      if (y % channel.y_sampling) continue;
      const size_t bytes = part.columnsOf(chunk, channel) * (channel.pixel_type == EXR_PIXEL_HALF ? 2 : 4);
      if (targets[index].present()) visit(Span{at, at + bytes}, channel, targets[index], y / channel.y_sampling);
      at += bytes;
    }
  }
}

// Turns differences into values, sixteen at a time. Gives the last.
uint8_t accumulate(uint8_t* bytes, size_t count, uint8_t sum) {
  using Lanes = uint8_t __attribute__((vector_size(16)));
  const auto shifted = []<size_t... kLane>(Lanes lanes, auto by, std::index_sequence<kLane...>) {
    return __builtin_shufflevector(Lanes{}, lanes, (16 - decltype(by)::value + kLane)...);
  };
  const auto addShifted = [&]<size_t kBy>(Lanes& lanes) {
    lanes += shifted(lanes, std::integral_constant<size_t, kBy>{}, std::make_index_sequence<16>{});
  };
  size_t at = 0;
  for (; at + 16 <= count; at += 16) {
    Lanes lanes = wordAt<Lanes>(bytes + at) ^ 128;
    addShifted.operator()<1>(lanes), addShifted.operator()<2>(lanes), addShifted.operator()<4>(lanes), addShifted.operator()<8>(lanes);
    const Lanes values = lanes + sum;
    std::memcpy(bytes + at, &values, 16);
    sum += lanes[15];
  }
  for (; at < count; at++) bytes[at] = sum += bytes[at] - 128;
  return sum;
}

// Both compress the differences between bytes, with the even bytes first and the odd ones after them.
void restoreBytes(uint8_t* __restrict source, size_t bytes, const std::vector<Span>& wanted, uint8_t* __restrict target) {
  const size_t half = bytes / 2;
  uint8_t sum = 128;
  size_t done = 0;
  for (const size_t base : {size_t{0}, half}) {
    for (const Span& span : wanted) {
      const size_t start = base + span.start / 2, count = (span.end - span.start) / 2;
      for (size_t at = done; at < start; at++) sum += source[at] ^ 128;
      sum = accumulate(source + start, count, sum);
      done = start + count;
    }
  }
  for (const Span& span : wanted)
    for (size_t at = span.start / 2; at < span.end / 2; at++) target[2 * at] = source[at], target[2 * at + 1] = source[half + at];
}

// A chunk that compression would not shrink is stored as it is, and only its wanted parts are read.
void decodeChunk(File file, const ExrPart& part, const ExrChunk& chunk, const std::vector<Channel>& targets) {
  constexpr size_t kLeastGap = 4096;
  const size_t bytes = part.unpackedBytes(chunk);
  if (chunk.bytes > bytes) throw Damaged(kWrongSize);
  std::vector<Span> wanted;
  eachWantedRow(part, chunk, targets, [&](Span span, const auto&...) {
    if (wanted.empty() || span.start - wanted.back().end >= kLeastGap) wanted.push_back(span);
    else wanted.back().end = span.end;
  });
  const Block block(Side::host, 2 * bytes);
  uint8_t *const stored = block.as<uint8_t>(), *const expanded = stored + bytes;
  const auto read = [&](Span span) {
    if (file.readSome(stored + span.start, span.end - span.start, chunk.position + span.start) < span.end - span.start) throw Damaged(kCutShort);
  };
  if (chunk.bytes == bytes) {
    std::ranges::for_each(wanted, read);
  } else {
    read({0, chunk.bytes});
    (part.compression == EXR_COMPRESSION_RLE ? expandRuns : inflateExactly)(stored, chunk.bytes, expanded, bytes);
    restoreBytes(expanded, bytes, wanted, stored);
  }
  eachWantedRow(part, chunk, targets, [&](Span span, const auto& channel, const Channel& target, int y) {
    const size_t count = part.columnsOf(chunk, channel), step = target.channels;
    const uint8_t* from = stored + span.start;
    float* to = target.row<float>(y) + chunk.x * step;
    if (channel.pixel_type == EXR_PIXEL_HALF)
      for (size_t x = 0; x < count; x++, from += 2) to[x * step] = imath_half_to_float(wordAt<uint16_t>(from));
    else
      for (size_t x = 0; x < count; x++, from += 4) std::memcpy(to + x * step, from, 4);
  });
}

struct Input : Imf::IStream, ExrStream {
  explicit Input(File file) : IStream(""), ExrStream{file} {}
  bool read(char* target, int bytes) override {
    advance(bytes, [&] {
      if (bytes < 0 || position > INT64_MAX || file.readSome(target, bytes, position) < size_t(bytes)) throw Damaged(kCutShort);
    });
    return true;
  }
  uint64_t tellg() override { return position; }
  void seekg(uint64_t to) override { position = to; }
};

template <class Work>
void withLibrary(File source, Work work) {
  configureExr();
  Input input(source);
  try {
    work(input);
  } catch (const Iex::BaseExc& error) {
    if (input.fault) std::rethrow_exception(input.fault);
    // Messages start with a sentence about the stream's name, which is empty.
    const std::string message = error.what();
    const size_t name = message.rfind("\"\". ");
    throw Damaged(name == std::string::npos ? message : message.substr(name + 4));
  } catch (const std::logic_error& error) {
    throw Damaged(error.what());
  }
}

Imath::Box2i windowOf(const ExrPart& part, const ExrLevel& level) {
  const Imath::V2i corner(part.window.min.x, part.window.min.y);
  return {corner, corner + Imath::V2i(level.width - 1, level.height - 1)};
}

// Whole chunks, and enough of them for every thread.
template <class Read>
void inBands(int first, int last, int rowsOfChunk, Read read) {
  const int64_t band = int64_t{rowsOfChunk} * std::max(8 * threadCount(), 16);
  for (int64_t y = first; y <= last; y += band) {
    stopIfCancelled();
    read(int(y), int(std::min<int64_t>(y + band - 1, last)));
  }
}

void decodeByLibrary(Input& input, int index, const ExrPart& part, const ExrLevel& level, const std::vector<Channel>& targets) {
  Imf::MultiPartInputFile file(input, Imf::globalThreadCount(), false);
  if (file.header(index).dataWindow() != windowOf(part, part.levels[0])) throw Damaged("it states two data windows");
  const Imath::Box2i window = windowOf(part, level);
  Imf::FrameBuffer buffer;
  for (size_t c = 0; c < targets.size(); c++) {
    const auto& channel = part.channels[c];
    if (!targets[c].present()) continue;
    buffer.insert(channel.name.str, Imf::Slice::Make(channel.pixel_type == EXR_PIXEL_UINT ? Imf::UINT : Imf::FLOAT, targets[c].data, window,
                                                     targets[c].channels * sizeof(float), targets[c].pitch, channel.x_sampling, channel.y_sampling));
  }
  if (part.tiled) {
    Imf::TiledInputPart tiles(file, index);
    if (tiles.dataWindowForLevel(level.x, level.y) != window) throw Damaged("it states two data windows");
    tiles.setFrameBuffer(buffer);
    inBands(0, tiles.numYTiles(level.y) - 1, 1, [&](int first, int last) { tiles.readTiles(0, tiles.numXTiles(level.x) - 1, first, last, level.x, level.y); });
  } else {
    Imf::InputPart pixels(file, index);
    pixels.setFrameBuffer(buffer);
    inBands(window.min.y, window.max.y, level.chunks[0].height, [&](int first, int last) { pixels.readPixels(first, last); });
  }
}

bool suits(const ExrPart& part, const ExrLevel& level, const std::vector<Channel>& targets) {
  return !part.deep && std::ranges::equal(part.channels, targets, [&](const auto& channel, const Channel& target) {
    return !target.present() || (target.width == level.width / channel.x_sampling && target.height == level.height / channel.y_sampling);
  });
}

// Gives whether the samples are still to be decoded by the library, having been checked.
bool decodeOrCheck(File source, const ExrPart& part, const ExrLevel& level, const std::vector<Channel>& targets) {
  const auto eachChunk = [&](auto work) { parallelFor(int(level.chunks.size()), [&](int i) { work(level.chunks[i]); }); };
  if (part.compression <= EXR_COMPRESSION_ZIP) return eachChunk([&](const ExrChunk& chunk) { decodeChunk(source, part, chunk, targets); }), false;
  if (part.compression == EXR_COMPRESSION_DWAA || part.compression == EXR_COMPRESSION_DWAB)
    eachChunk([&](const ExrChunk& chunk) { checkDwaChunk(source, part, chunk); });
  if (part.compression == EXR_COMPRESSION_PIZ) checkPizChunks(source, part, level.chunks);
  return true;
}

constexpr const char* kChanged = "it changed while it was read";

}  // namespace

void decodeExr(File source, int index, size_t level, const std::vector<Channel>& targets) {
  ExrFile file(source);
  const ExrPart part = file.part(index);
  if (level >= part.levels.size() || !suits(part, part.levels[level], targets)) throw Damaged(kChanged);
  if (decodeOrCheck(source, part, part.levels[level], targets))
    withLibrary(source, [&](Input& input) { decodeByLibrary(input, index, part, part.levels[level], targets); });
}

void decodeExrAsRgba(File source, const std::string& layer, const Plane& target) {
  ExrFile file(source);
  const ExrPart part = file.part(0);
  const ExrLevel& level = part.levels[0];
  if (part.deep || target.width != level.width || target.height != level.height) throw Damaged(kChanged);
  decodeOrCheck(source, part, level, std::vector<Channel>(part.channels.size()));
  withLibrary(source, [&](Input& input) {
    Imf::RgbaInputFile pixels(input, layer);
    const Imath::Box2i window = windowOf(part, level);
    if (pixels.dataWindow() != window) throw Damaged("it states two data windows");
    std::vector<Imf::Rgba> row(level.width);
    pixels.setFrameBuffer(row.data() - window.min.x, 1, 0);
    for (int y = 0; y < level.height; y++) {
      stopIfCancelled();
      pixels.readPixels(window.min.y + y);
      float* to = target.row<float>(y);
      for (const Imf::Rgba& pixel : row) to = std::copy_n(std::array<float, 4>{pixel.r, pixel.g, pixel.b, pixel.a}.data(), target.channels, to);
    }
  });
}

}  // namespace ps::codecs
