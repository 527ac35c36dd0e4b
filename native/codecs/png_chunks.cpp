#include <libdeflate.h>

#include <cstring>
#include <utility>

#include "codecs/png.h"

namespace ps::codecs {
namespace {

constexpr size_t kSignatureBytes = 8, kChunkHeader = 8, kChunkOverhead = 12, kSequenceBytes = 4;
constexpr size_t kMaxKeptChunk = 16 << 20, kMaxChunkTypes = 64;
constexpr uint8_t kEndChunk[kChunkOverhead] = {0, 0, 0, 0, 'I', 'E', 'N', 'D', 0xae, 0x42, 0x60, 0x82};

std::string typeOf(const uint8_t* chunk) {
  const std::string type(chunk + 4, chunk + 8);
  if (!std::all_of(type.begin(), type.end(), [](char letter) { return unsigned((letter | 32) - 'a') < 26; }))
    throw Damaged("a chunk has no valid name");
  return type;
}

void checkSum(const uint8_t* chunk, size_t length) {
  if (libdeflate_crc32(0, chunk + 4, length + 4) != bigEndian32(chunk + kChunkHeader + length))
    throw Damaged("the checksum of its " + typeOf(chunk) + " chunk is wrong");
}

// A gain map, and the layers that Fireworks keeps.
bool holdsFurtherPicture(const std::string& type) { return type == "gdAT" || type == "mkBT"; }

struct Run {
  std::string type;
  size_t start, end;
  Bytes control;
};

}  // namespace

Survey surveyPng(File file) {
  const size_t size = file.size();
  Survey survey;
  std::vector<Run> runs;
  Bytes control;
  Numbers embedded;
  size_t at = kSignatureBytes;
  bool ended = false;
  while (!ended) {
    uint8_t head[kChunkOverhead];
    const size_t count = file.readSome(head, sizeof head, at);
    if (count < sizeof head && !runs.empty() && !std::memcmp(head, kEndChunk, count)) {
      at += count;
      break;
    }
    if (count < sizeof head || at + kChunkOverhead + bigEndian32(head) > size) throw Damaged("it is cut short");
    const size_t length = bigEndian32(head), end = at + length + kChunkOverhead;
    const std::string type = typeOf(head);
    if (type == "IDAT" || type == "fdAT") {
      if (runs.empty() || !control.empty()) runs.push_back({runs.empty() ? "IDAT" : "fdAT", at, end, std::exchange(control, {})});
      if (runs.back().type != type) throw Damaged("its " + type + " chunks are out of order");
      runs.back().end = end;
    } else {
      const WholeFile chunk(file.part(at, end));
      if (chunk.size < end - at) throw Damaged("it is cut short");
      checkSum(chunk.data(), length);
      const uint8_t* data = chunk.data() + kChunkHeader;
      Bytes kept(data, data + std::min(length, kMaxKeptChunk));
      if (type == "IEND") ended = true;
      else if (type == "fcTL") control = std::move(kept);
      else if (holdsFurtherPicture(type)) addSpan(embedded, at + kChunkHeader, at + kChunkHeader + length);
      else if (survey.facts.size() < kMaxChunkTypes) survey.facts.try_emplace(type, std::move(kept));
    }
    at = end;
  }
  if (runs.empty()) throw Damaged("it has no pixel data");
  for (const Run& run : runs) survey.items.push_back({{"start", double(run.start)}, {"end", double(run.end)}, {"control", run.control}});
  // No chunk's type has so many letters.
  survey.facts.insert({{"fileEnd", double(at)}, {"hasEndChunk", double(ended)}, {"embedded", embedded}});
  return survey;
}

size_t joinPngChunks(const WholeFile& run) {
  size_t joined = 0;
  for (size_t at = 0; at < run.size;) {
    const uint8_t* chunk = run.data() + at;
    if (run.size < at + kChunkOverhead || run.size - at - kChunkOverhead < bigEndian32(chunk)) throw Damaged("it is cut short");
    const size_t length = bigEndian32(chunk);
    checkSum(chunk, length);
    const std::string type = typeOf(chunk);
    const size_t skipped = type == "IDAT" ? 0 : type == "fdAT" ? std::min(kSequenceBytes, length) : length;
    std::memmove(run.data() + joined, chunk + kChunkHeader + skipped, length - skipped);
    joined += length - skipped;
    at += length + kChunkOverhead;
  }
  return joined;
}

}  // namespace ps::codecs
