// OpenEXR does not check that a chunk of ZIP, RLE or DWA expands to its full size, and hands on whatever its buffers
// last held. So ZIP and RLE are expanded here, and DWA is checked first. Its other compressions fill all that they give.
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <half.h>
#include <libdeflate.h>
#include <strings.h>

#include <algorithm>
#include <cstring>
#include <string_view>

#include "codecs/exr_file.h"
#include "codecs/exr_library.h"

namespace ps::codecs {
namespace {

constexpr const char* kWrongSize = "one of its chunks does not expand to the size of its pixels";

template <class Word>
Word wordAt(const uint8_t* at) {
  Word word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

void inflateExactly(const uint8_t* source, size_t length, uint8_t* target, size_t bytes) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const auto result = libdeflate_zlib_decompress(inflater.get(), source, length, target, bytes, nullptr);
  if (result != LIBDEFLATE_SUCCESS) throw Damaged(result == LIBDEFLATE_BAD_DATA ? "its compressed pixels are corrupt" : kWrongSize);
}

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

// Both compress the differences between bytes, with the even bytes first and the odd ones after them.
void restoreBytes(uint8_t* __restrict source, size_t bytes, uint8_t* __restrict target) {
  uint8_t sum = 128;
  for (size_t at = 0; at < bytes; at++) source[at] = sum += source[at] - 128;
  for (size_t at = 0, half = bytes / 2; at < half; at++) target[2 * at] = source[at], target[2 * at + 1] = source[half + at];
}

void scatter(const uint8_t* from, const ExrPart& part, const ExrChunk& chunk, const std::vector<Channel>& targets) {
  for (int y = chunk.y; y < chunk.y + chunk.height; y++) {
    for (size_t index = 0; index < targets.size(); index++) {
      const auto& channel = part.channels[index];
      if (y % channel.y_sampling) continue;
      const size_t count = part.columnsOf(chunk, channel), step = targets[index].channels;
      float* to = targets[index].row<float>(y / channel.y_sampling) + chunk.x * step;
      if (channel.pixel_type == EXR_PIXEL_HALF)
        for (size_t x = 0; x < count; x++, from += 2) to[x * step] = imath_half_to_float(wordAt<uint16_t>(from));
      else
        for (size_t x = 0; x < count; x++, from += 4) std::memcpy(to + x * step, from, 4);
    }
  }
}

// A chunk that compression would not shrink is stored as it is.
void decodeChunk(File file, const ExrPart& part, const ExrChunk& chunk, const std::vector<Channel>& targets) {
  const size_t bytes = part.unpackedBytes(chunk);
  if (chunk.bytes > bytes) throw Damaged(kWrongSize);
  const Block block(Side::host, 2 * bytes);
  uint8_t *const stored = block.as<uint8_t>(), *const expanded = stored + bytes;
  if (file.readSome(stored, chunk.bytes, chunk.position) < chunk.bytes) throw Damaged(kCutShort);
  if (chunk.bytes < bytes) {
    (part.compression == EXR_COMPRESSION_RLE ? expandRuns : inflateExactly)(stored, chunk.bytes, expanded, bytes);
    restoreBytes(expanded, bytes, stored);
  }
  scatter(stored, part, chunk, targets);
}

enum DwaScheme { kDeflated, kLossy, kRuns };

// A rule is the last part of a channel's name, a byte of flags and the channel's type. The last that fits holds.
int dwaSchemeOf(const exr_attr_chlist_entry_t& channel, std::string_view rules) {
  const std::string_view name(channel.name.str, channel.name.length), suffix = name.substr(name.rfind('.') + 1);
  int scheme = kDeflated;
  while (!rules.empty()) {
    const size_t length = rules.find('\0');
    if (length == rules.npos || length + 3 > rules.size()) throw Damaged("its compressed pixels are corrupt");
    const int flags = uint8_t(rules[length + 1]);
    const bool named = length == suffix.size() && !(flags & 1 ? strncasecmp : strncmp)(rules.data(), suffix.data(), length);
    if (named && rules[length + 2] == char(channel.pixel_type)) scheme = flags >> 2 & 3;
    rules.remove_prefix(length + 3);
  }
  return scheme;
}

void checkDwaChunk(File file, const ExrPart& part, const ExrChunk& chunk) {
  struct Sizes {
    uint64_t version, deflated, deflatedStored, acStored, dcStored, runsStored, runsInflated, runs, acCount, dcCount, acMethod;
  };
  if (chunk.bytes >= part.unpackedBytes(chunk)) return;
  const WholeFile stored(file.part(chunk.position, chunk.position + chunk.bytes));
  if (stored.size < sizeof(Sizes) + 2) throw Damaged(kCutShort);
  const auto sizes = wordAt<Sizes>(stored.data());
  if (sizes.version != 2) throw Unsupported("its DWA compression is of an unknown version");
  const size_t ruleBytes = wordAt<uint16_t>(stored.data() + sizeof sizes), start = sizeof sizes + ruleBytes;
  if (ruleBytes < 2 || start > stored.size || sizes.deflatedStored > stored.size - start) throw Damaged(kCutShort);
  const std::string_view rules(reinterpret_cast<const char*>(stored.data()) + sizeof sizes + 2, ruleBytes - 2);

  size_t needed[4] = {};
  for (const auto& channel : part.channels) {
    const int scheme = dwaSchemeOf(channel, rules);
    const size_t blocks = (part.columnsOf(chunk, channel) + 7) / 8 * ((part.rowsOf(chunk, channel) + 7) / 8);
    needed[scheme] += scheme == kLossy ? blocks : part.bytesOf(chunk, channel);
  }
  const bool lossyFits = !needed[kLossy] || (sizes.dcCount >= needed[kLossy] && sizes.acCount >= needed[kLossy] && sizes.acStored && sizes.dcStored);
  if (!lossyFits || sizes.runs < needed[kRuns]) throw Damaged(kWrongSize);
  if (!needed[kDeflated]) return;
  const Block inflated(Side::host, needed[kDeflated]);
  inflateExactly(stored.data() + start, sizes.deflatedStored, inflated.as<uint8_t>(), needed[kDeflated]);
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

void decodeByLibrary(File source, int index, const ExrPart& part, const std::vector<Channel>& targets) {
  configureExr();
  Input input(source);
  try {
    Imf::MultiPartInputFile file(input, Imf::globalThreadCount(), false);
    const Imath::Box2i window({part.window.min.x, part.window.min.y}, {part.window.max.x, part.window.max.y});
    Imf::InputPart pixels(file, index);
    if (pixels.header().dataWindow() != window) throw Damaged("it states two data windows");
    Imf::FrameBuffer buffer;
    for (size_t c = 0; c < targets.size(); c++) {
      const auto& channel = part.channels[c];
      buffer.insert(channel.name.str, Imf::Slice::Make(channel.pixel_type == EXR_PIXEL_UINT ? Imf::UINT : Imf::FLOAT, targets[c].data, window,
                                                       targets[c].channels * sizeof(float), targets[c].pitch, channel.x_sampling, channel.y_sampling));
    }
    pixels.setFrameBuffer(buffer);
    // Whole chunks, and enough of them for every thread.
    const int64_t band = int64_t{part.chunks[0].height} * std::max(8 * threadCount(), 16);
    for (int64_t y = window.min.y; y <= window.max.y; y += band) {
      stopIfCancelled();
      pixels.readPixels(int(y), int(std::min<int64_t>(y + band - 1, window.max.y)));
    }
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

bool suits(const ExrPart& part, const std::vector<Channel>& targets) {
  const int width = part.window.max.x - part.window.min.x + 1, height = part.window.max.y - part.window.min.y + 1;
  return !part.deep && std::ranges::equal(part.channels, targets, [&](const auto& channel, const Channel& target) {
    return target.width == width / channel.x_sampling && target.height == height / channel.y_sampling;
  });
}

}  // namespace

void decodeExr(File source, int index, const std::vector<Channel>& targets) {
  ExrFile file(source);
  const ExrPart part = file.part(index);
  if (!suits(part, targets)) throw Damaged("it changed while it was read");
  const int chunks = int(part.chunks.size());
  if (part.compression <= EXR_COMPRESSION_ZIP) return parallelFor(chunks, [&](int i) { decodeChunk(source, part, part.chunks[i], targets); });
  if (part.compression == EXR_COMPRESSION_DWAA || part.compression == EXR_COMPRESSION_DWAB)
    parallelFor(chunks, [&](int i) { checkDwaChunk(source, part, part.chunks[i]); });
  decodeByLibrary(source, index, part, targets);
}

}  // namespace ps::codecs
