#include "codecs/exr_checks.h"

#include <libdeflate.h>
#include <strings.h>

#include <algorithm>
#include <string_view>

#include "core/parallel.h"

namespace ps::codecs {
namespace {

enum DwaScheme { kDeflated, kLossy, kRuns };

// A rule is the last part of a channel's name, a byte of flags and the channel's type. The last that fits holds.
int dwaSchemeOf(const exr_attr_chlist_entry_t& channel, std::string_view rules) {
  const std::string_view name(channel.name.str, channel.name.length), suffix = name.substr(name.rfind('.') + 1);
  int scheme = kDeflated;
  while (!rules.empty()) {
    const size_t length = rules.find('\0');
    if (length == rules.npos || length + 3 > rules.size()) throw Damaged(kCorrupt);
    const int flags = uint8_t(rules[length + 1]);
    const bool named = length == suffix.size() && !(flags & 1 ? strncasecmp : strncmp)(rules.data(), suffix.data(), length);
    if (named && rules[length + 2] == char(channel.pixel_type)) scheme = flags >> 2 & 3;
    rules.remove_prefix(length + 3);
  }
  return scheme;
}

// Reads from the most significant bit down. Past its end, it gives zeros.
struct Bits {
  std::span<const uint8_t> bytes;
  size_t at = 0;

  // The next 57 bits or more, in the top of the word.
  uint64_t ahead() const {
    uint64_t word = 0;
    if (at / 8 + 8 <= bytes.size()) word = wordAt<uint64_t>(&bytes[at / 8]);
    else if (at / 8 < bytes.size()) std::memcpy(&word, &bytes[at / 8], bytes.size() - at / 8);
    return __builtin_bswap64(word) << at % 8;
  }
  uint32_t take(int count) {
    const uint32_t value = uint32_t(ahead() >> (64 - count));
    at += count;
    return value;
  }
};

// How many words PIZ's Huffman stream stands for. Its codes are canonical, with the longer ones lower, and its last symbol
// repeats the word before it. So the number of codes of each length is all that it takes to step from code to code.
size_t wordsIn(std::span<const uint8_t> stream) {
  constexpr size_t kHeader = 20;
  constexpr uint32_t kLongest = 58, kLongGap = 63, kLastSymbol = 1 << 16;
  if (stream.size() < kHeader) return 0;
  const uint32_t first = wordAt<uint32_t>(&stream[0]), last = wordAt<uint32_t>(&stream[4]), bitCount = wordAt<uint32_t>(&stream[12]);
  if (last > kLastSymbol) throw Damaged(kCorrupt);
  Bits bits{stream, 8 * kHeader};
  uint64_t counts[kLongest + 1] = {}, lowest[kLongest + 1] = {};
  uint32_t runLength = 0;
  for (uint32_t symbol = first; symbol <= last;) {
    runLength = bits.take(6);
    if (runLength <= kLongest) counts[runLength]++, symbol++;
    else symbol += runLength == kLongGap ? bits.take(8) + 6 : runLength - kLongest + 1;
  }
  uint32_t shortest = kLongest;
  for (uint64_t length = kLongest, code = 0; length > 0; code = (code + counts[length--]) / 2) {
    lowest[length] = code;
    if (counts[length]) shortest = uint32_t(length);
  }
  bits.at = (bits.at + 7) / 8 * 8;
  const size_t end = bits.at + bitCount;
  if (end > 8 * stream.size()) throw Damaged(kCutShort);
  size_t words = 0;
  while (bits.at < end) {
    const uint64_t ahead = bits.ahead();
    uint32_t length = shortest;
    while (!counts[length] || ahead >> (64 - length) < lowest[length])
      if (++length > kLongest) throw Damaged(kCorrupt);
    bits.at += length;
    const bool isRun = length == runLength && ahead >> (64 - length) == lowest[length] + counts[length] - 1;
    words += isRun ? bits.take(8) : 1;
  }
  return words;
}

// The stream follows a bitmap of the values that occur, and its own length.
void checkPizChunk(File file, const ExrPart& part, const ExrChunk& chunk) {
  if (chunk.bytes >= part.unpackedBytes(chunk)) return;
  const WholeFile stored(file.part(chunk.position, chunk.position + chunk.bytes));
  if (stored.size < 4) throw Damaged(kCutShort);
  const int first = wordAt<uint16_t>(stored.data()), last = wordAt<uint16_t>(stored.data() + 2);
  const size_t start = 8 + std::max(last - first + 1, 0);
  if (start > stored.size) throw Damaged(kCutShort);
  if (2 * wordsIn({stored.data() + start, stored.size - start}) != part.unpackedBytes(chunk)) throw Damaged(kWrongSize);
}

}  // namespace

void inflateExactly(const uint8_t* source, size_t length, uint8_t* target, size_t bytes) {
  thread_local const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(
      libdeflate_alloc_decompressor(), libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const auto result = libdeflate_zlib_decompress(inflater.get(), source, length, target, bytes, nullptr);
  if (result != LIBDEFLATE_SUCCESS) throw Damaged(result == LIBDEFLATE_BAD_DATA ? kCorrupt : kWrongSize);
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

// A wrong width shows in every row of chunks, and a wrong height in the last. Counting all would double the time.
void checkPizChunks(File file, const ExrPart& part, const std::vector<ExrChunk>& chunks) {
  const auto cost = [&](const ExrChunk& chunk) { return std::pair(chunk.bytes >= part.unpackedBytes(chunk), chunk.bytes); };
  const ExrChunk& smallest = *std::ranges::min_element(chunks, {}, cost);
  parallelFor(&smallest == &chunks.back() ? 1 : 2, [&](int i) { checkPizChunk(file, part, i ? smallest : chunks.back()); });
}

}  // namespace ps::codecs
