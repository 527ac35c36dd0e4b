#include "codecs/run_deflate.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

namespace ps::codecs {
namespace {

constexpr int kEndOfBlock = 256, kLongestCode = 12;
constexpr size_t kShortestRun = 3, kLongestRun = 258;

uint64_t wordAt(const uint8_t* at) {
  uint64_t word;
  std::memcpy(&word, at, sizeof word);
  return word;
}

struct RunCode {
  int symbol, extra, extraBits;
};

RunCode codeOf(size_t run) {
  if (run == kLongestRun) return {285, 0, 0};
  const unsigned excess = run - kShortestRun;
  const int extraBits = std::max(int(std::bit_width(excess)) - 3, 0);
  return {257 + 4 * extraBits + int(excess >> extraBits), int(excess & ((1 << extraBits) - 1)), extraBits};
}

uint16_t reversed(unsigned code, int length) {
  uint16_t result = 0;
  for (int bit = 0; bit < length; bit++) result = result << 1 | (code >> bit & 1);
  return result;
}

// Splits data into groups of up to four literals, and runs that repeat the zero before them.
template <class Literals, class Run>
inline void tokenise(const uint8_t* at, const uint8_t* end, Literals literals, Run run) {
  while (end - at >= 8) {
    if (wordAt(at)) {
      literals(at, 4), literals(at + 4, 4);
      at += 8;
      continue;
    }
    literals(at, 1);
    const uint8_t* start = at + 1;
    while (end - at >= 32 && !(wordAt(at) | wordAt(at + 8) | wordAt(at + 16) | wordAt(at + 24))) at += 32;
    while (end - at >= 8 && !wordAt(at)) at += 8;
    if (end - at >= 8) at += std::countr_zero(wordAt(at)) / 8;
    size_t zeros = at - start;
    for (; zeros >= kLongestRun; zeros -= kLongestRun) run(codeOf(kLongestRun));
    if (zeros >= kShortestRun) run(codeOf(zeros));
    else at -= zeros;
  }
  for (; at < end; at++) literals(at, 1);
}

}  // namespace

inline void RunDeflate::Bits::flush() {
  std::memcpy(next, &waiting, sizeof waiting);
  next += count / 8;
  waiting >>= count & ~7;
  count &= 7;
}

void RunDeflate::sample(const uint8_t* data, size_t bytes) {
  const auto literals = [&](const uint8_t* at, int count) {
    for (int i = 0; i < count; i++) counts_[at[i]]++;
  };
  tokenise(data, data + bytes, literals, [&](RunCode code) { counts_[code.symbol]++; });
}

// Every symbol starts with the longest code. Then whichever gains most for the code space that it takes is shortened,
// until the space is used up exactly, as inflaters demand.
void RunDeflate::chooseLengths() {
  lengths_.fill(kLongestCode);
  const auto spaceOf = [&](int symbol) { return 1 << (kLongestCode - lengths_[symbol]); };
  const auto gainOf = [&](int symbol) { return uint64_t{counts_[symbol]} << lengths_[symbol]; };
  const auto gainsLess = [&](int a, int b) { return gainOf(a) < gainOf(b); };
  std::array<int, kSymbols> heap;
  std::iota(heap.begin(), heap.end(), 0);
  std::make_heap(heap.begin(), heap.end(), gainsLess);
  auto end = heap.end();
  for (int spare = (1 << kLongestCode) - kSymbols; spare > 0;) {
    std::pop_heap(heap.begin(), end, gainsLess);
    if (const int symbol = end[-1]; spaceOf(symbol) > spare) {
      end--;
    } else {
      spare -= spaceOf(symbol);
      lengths_[symbol]--;
      std::push_heap(heap.begin(), end, gainsLess);
    }
  }
}

void RunDeflate::begin(uint8_t* target) {
  chooseLengths();
  unsigned code = 0;
  for (int length = 1; length <= kLongestCode; length++, code <<= 1)
    for (int symbol = 0; symbol < kSymbols; symbol++)
      if (lengths_[symbol] == length) codes_[symbol] = reversed(code++, length);

  // A dynamic block with two one-bit distance codes. Each code length, 0 to 15, is itself written in four bits.
  bits_ = {target};
  const auto put = [&](unsigned bits, int length) { bits_.put(bits, length), bits_.flush(); };
  put(0b100, 3), put(kSymbols - 257, 5), put(2 - 1, 5), put(19 - 4, 4);
  for (int i = 0; i < 19; i++) put(i < 3 ? 0 : 4, 3);
  for (const int length : lengths_) put(reversed(length, 4), 4);
  for (int distance = 0; distance < 2; distance++) put(reversed(1, 4), 4);
}

void RunDeflate::add(const uint8_t* data, size_t bytes) {
  Bits bits = bits_;  // A local stays in registers
  const auto literals = [&](const uint8_t* at, int count) {
    uint64_t group = 0;
    int length = 0;
    for (int i = 0; i < count; i++) group |= uint64_t{codes_[at[i]]} << length, length += lengths_[at[i]];
    bits.put(group, length);
    bits.flush();
  };
  tokenise(data, data + bytes, literals, [&](RunCode code) {
    // The last bit, a zero, is the code of distance 1.
    bits.put(codes_[code.symbol] | code.extra << lengths_[code.symbol], lengths_[code.symbol] + code.extraBits + 1);
    bits.flush();
  });
  bits_ = bits;
}

uint8_t* RunDeflate::end(bool isLast) {
  // An empty stored block pads to a byte.
  bits_.put(codes_[kEndOfBlock], lengths_[kEndOfBlock]);
  bits_.put(isLast, 3);
  bits_.put(0, -bits_.count & 7);
  bits_.put(0xffff'0000, 32);
  bits_.flush();
  return bits_.next;
}

}  // namespace ps::codecs
