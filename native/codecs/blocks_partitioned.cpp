// BC6H and BC7, which split a block into subsets with a pair of end points each.
#include <Imath/half.h>

#include <algorithm>
#include <array>
#include <sstream>
#include <string>
#include <vector>

#include "codecs/blocks.h"

namespace ps::codecs {
namespace {

// For each partition, the subset of each texel from the lowest bits up: one bit for two subsets, and two for three.
constexpr uint16_t kTwoSubsets[64] = {
    0xcccc, 0x8888, 0xeeee, 0xecc8, 0xc880, 0xfeec, 0xfec8, 0xec80, 0xc800, 0xffec, 0xfe80, 0xe800, 0xffe8, 0xff00, 0xfff0,
    0xf000, 0xf710, 0x008e, 0x7100, 0x08ce, 0x008c, 0x7310, 0x3100, 0x8cce, 0x088c, 0x3110, 0x6666, 0x366c, 0x17e8, 0x0ff0,
    0x718e, 0x399c, 0xaaaa, 0xf0f0, 0x5a5a, 0x33cc, 0x3c3c, 0x55aa, 0x9696, 0xa55a, 0x73ce, 0x13c8, 0x324c, 0x3bdc, 0x6996,
    0xc33c, 0x9966, 0x0660, 0x0272, 0x04e4, 0x4e40, 0x2720, 0xc936, 0x936c, 0x39c6, 0x639c, 0x9336, 0x9cc6, 0x817e, 0xe718,
    0xccf0, 0x0fcc, 0x7744, 0xee22};
constexpr uint32_t kThreeSubsets[64] = {
    0xaa685050, 0x6a5a5040, 0x5a5a4200, 0x5450a0a8, 0xa5a50000, 0xa0a05050, 0x5555a0a0, 0x5a5a5050, 0xaa550000, 0xaa555500,
    0xaaaa5500, 0x90909090, 0x94949494, 0xa4a4a4a4, 0xa9a59450, 0x2a0a4250, 0xa5945040, 0x0a425054, 0xa5a5a500, 0x55a0a0a0,
    0xa8a85454, 0x6a6a4040, 0xa4a45000, 0x1a1a0500, 0x0050a4a4, 0xaaa59090, 0x14696914, 0x69691400, 0xa08585a0, 0xaa821414,
    0x50a4a450, 0x6a5a0200, 0xa9a58000, 0x5090a0a8, 0xa8a09050, 0x24242424, 0x00aa5500, 0x24924924, 0x24499224, 0x50a50a50,
    0x500aa550, 0xaaaa4444, 0x66660000, 0xa5a0a5a0, 0x50a050a0, 0x69286928, 0x44aaaa44, 0x66666600, 0xaa444444, 0x54a854a8,
    0x95809580, 0x96969600, 0xa85454a8, 0x80959580, 0xaa141414, 0x96960000, 0xaaaa1414, 0xa05050a0, 0xa0a5a5a0, 0x96000000,
    0x40804080, 0xa9a8a9a8, 0xaaaaaa44, 0x2a4a5254};
// For each partition, the texels whose index lacks its highest bit.
constexpr uint16_t kTwoAnchors[64] = {
    0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001, 0x8001,
    0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0101, 0x0101,
    0x0005, 0x0005, 0x8001, 0x8001, 0x0041, 0x0101, 0x0005, 0x0101, 0x8001, 0x8001, 0x0005, 0x0101, 0x0005, 0x0005, 0x0005,
    0x8001, 0x8001, 0x0041, 0x0041, 0x0005, 0x0041, 0x0101, 0x8001, 0x8001, 0x0005, 0x0005, 0x8001, 0x8001, 0x8001, 0x8001,
    0x8001, 0x0005, 0x0005, 0x8001};
constexpr uint16_t kThreeAnchors[64] = {
    0x8009, 0x0109, 0x8101, 0x8009, 0x8101, 0x8009, 0x8009, 0x8101, 0x8101, 0x8101, 0x8041, 0x8041, 0x8041, 0x8021, 0x8009,
    0x0109, 0x8009, 0x0109, 0x8101, 0x8009, 0x8009, 0x0109, 0x8041, 0x0501, 0x0029, 0x8101, 0x0141, 0x0441, 0x8101, 0x8021,
    0x8401, 0x8101, 0x8101, 0x8009, 0x8009, 0x0421, 0x0441, 0x0501, 0x0301, 0x8401, 0x8041, 0x8009, 0x8101, 0x8021, 0x8009,
    0x8041, 0x8041, 0x8101, 0x8009, 0x8009, 0x8021, 0x8021, 0x8021, 0x8101, 0x8021, 0x8401, 0x8021, 0x8401, 0x8101, 0xa001,
    0x8009, 0x9001, 0x8009, 0x0109};

// In 64ths, by the bits of an index.
constexpr uint8_t kWeights[5][16] = {
    {}, {}, {0, 21, 43, 64}, {0, 9, 18, 27, 37, 46, 55, 64}, {0, 4, 9, 13, 17, 21, 26, 30, 34, 38, 43, 47, 51, 55, 60, 64}};

int mix(int from, int to, int weight) { return (from * (64 - weight) + to * weight + 32) >> 6; }

struct Bits {
  unsigned __int128 rest;
  int take(int count) {
    const int value = int(unsigned(rest) & ((1u << count) - 1));
    rest >>= count & 31;
    return value;
  }
};

struct Partition {
  int subsets, number;

  int subsetOf(int texel) const {
    return subsets == 3 ? kThreeSubsets[number] >> 2 * texel & 3 : subsets == 2 ? kTwoSubsets[number] >> texel & 1 : 0;
  }
  std::array<uint8_t, 16> readWeights(Bits& bits, int indexBits) const {
    const int anchors = subsets == 3 ? kThreeAnchors[number] : subsets == 2 ? kTwoAnchors[number] : 1;
    uint64_t indices = uint64_t(bits.rest);
    bits.rest >>= 16 * indexBits - subsets;
    std::array<uint8_t, 16> weights;
    for (int i = 0; i < 16; i++) {
      const int count = indexBits - (anchors >> i & 1);
      weights[i] = kWeights[indexBits][indices & ((1 << count) - 1)];
      indices >>= count;
    }
    return weights;
  }
};

struct Bc7Mode {
  int subsets, partitionBits, rotationBits, swapBits, colourBits, alphaBits;
  // How many end points share one lowest bit, if they have such a bit.
  int sharing, indexBits, secondIndexBits;
};
constexpr Bc7Mode kBc7Modes[] = {{3, 4, 0, 0, 4, 0, 1, 3, 0}, {2, 6, 0, 0, 6, 0, 2, 3, 0}, {3, 6, 0, 0, 5, 0, 0, 2, 0},
                                 {2, 6, 0, 0, 7, 0, 1, 2, 0}, {1, 0, 2, 1, 5, 6, 0, 2, 3}, {1, 0, 2, 0, 7, 8, 0, 2, 2},
                                 {1, 0, 0, 0, 7, 7, 1, 4, 0}, {2, 6, 0, 0, 5, 5, 1, 2, 0}};

template <int number>
void decodeBc7As(Bits bits, uint8_t* texels) {
  constexpr Bc7Mode kMode = kBc7Modes[number];
  constexpr int kEnds = 2 * kMode.subsets, kChannels = kMode.alphaBits ? 4 : 3;
  bits.take(number + 1);
  const Partition partition{kMode.subsets, bits.take(kMode.partitionBits)};
  const int rotation = bits.take(kMode.rotationBits), swapped = bits.take(kMode.swapBits);
  int ends[kEnds][4];
  for (int c = 0; c < kChannels; c++)
    for (auto& end : ends) end[c] = bits.take(c < 3 ? kMode.colourBits : kMode.alphaBits);
  for (int e = 0, lowest = 0; e < kEnds; e++) {
    if (kMode.sharing == 1 || (kMode.sharing == 2 && e % 2 == 0)) lowest = bits.take(1);
    for (int c = 0; c < kChannels; c++) {
      const int depth = (c < 3 ? kMode.colourBits : kMode.alphaBits) + (kMode.sharing > 0);
      const int code = (kMode.sharing ? ends[e][c] << 1 | lowest : ends[e][c]) << (8 - depth);
      ends[e][c] = code | code >> depth;
    }
    if (kChannels == 3) ends[e][3] = 255;
  }
  auto ofColour = partition.readWeights(bits, kMode.indexBits), ofAlpha = ofColour;
  if (kMode.secondIndexBits) ofAlpha = partition.readWeights(bits, kMode.secondIndexBits);
  if (swapped) std::swap(ofColour, ofAlpha);
  for (int i = 0; i < 16; i++, texels += 4) {
    const auto* pair = ends + 2 * partition.subsetOf(i);
    for (int c = 0; c < 4; c++) texels[c] = uint8_t(mix(pair[0][c], pair[1][c], c < 3 ? ofColour[i] : ofAlpha[i]));
    if (rotation) std::swap(texels[rotation - 1], texels[3]);
  }
}

// The fields of each mode of BC6H, in the block's order and the standard's notation: a channel, an end point from w to z,
// and a bit or a range of bits. `rw10:15` is stored from its highest bit down.
constexpr std::pair<int, const char*> kBc6hLayouts[] = {
    {0, "gy4 by4 bz4 rw9:0 gw9:0 bw9:0 rx4:0 gz4 gy3:0 gx4:0 bz0 gz3:0 bx4:0 bz1 by3:0 ry4:0 bz2 rz4:0 bz3"},
    {1, "gy5 gz4 gz5 rw6:0 bz0 bz1 by4 gw6:0 by5 bz2 gy4 bw6:0 bz3 bz5 bz4 rx5:0 gy3:0 gx5:0 gz3:0 bx5:0 by3:0 ry5:0 rz5:0"},
    {2, "rw9:0 gw9:0 bw9:0 rx4:0 rw10 gy3:0 gx3:0 gw10 bz0 gz3:0 bx3:0 bw10 bz1 by3:0 ry4:0 bz2 rz4:0 bz3"},
    {6, "rw9:0 gw9:0 bw9:0 rx3:0 rw10 gz4 gy3:0 gx4:0 gw10 gz3:0 bx3:0 bw10 bz1 by3:0 ry3:0 bz0 bz2 rz3:0 gy4 bz3"},
    {10, "rw9:0 gw9:0 bw9:0 rx3:0 rw10 by4 gy3:0 gx3:0 gw10 bz0 gz3:0 bx4:0 bw10 by3:0 ry3:0 bz1 bz2 rz3:0 bz4 bz3"},
    {14, "rw8:0 by4 gw8:0 gy4 bw8:0 bz4 rx4:0 gz4 gy3:0 gx4:0 bz0 gz3:0 bx4:0 bz1 by3:0 ry4:0 bz2 rz4:0 bz3"},
    {18, "rw7:0 gz4 by4 gw7:0 bz2 gy4 bw7:0 bz3 bz4 rx5:0 gy3:0 gx4:0 bz0 gz3:0 bx4:0 bz1 by3:0 ry5:0 rz5:0"},
    {22, "rw7:0 bz0 by4 gw7:0 gy5 gy4 bw7:0 gz5 bz4 rx4:0 gz4 gy3:0 gx5:0 gz3:0 bx4:0 bz1 by3:0 ry4:0 bz2 rz4:0 bz3"},
    {26, "rw7:0 bz1 by4 gw7:0 by5 gy4 bw7:0 bz5 bz4 rx4:0 gz4 gy3:0 gx4:0 bz0 gz3:0 bx5:0 by3:0 ry4:0 bz2 rz4:0 bz3"},
    {30, "rw5:0 gz4 bz0 bz1 by4 gw5:0 gy5 by5 bz2 gy4 bw5:0 gz5 bz3 bz5 bz4 rx5:0 gy3:0 gx5:0 gz3:0 bx5:0 by3:0 ry5:0 rz5:0"},
    {3, "rw9:0 gw9:0 bw9:0 rx9:0 gx9:0 bx9:0"},
    {7, "rw9:0 gw9:0 bw9:0 rx8:0 rw10 gx8:0 gw10 bx8:0 bw10"},
    {11, "rw9:0 gw9:0 bw9:0 rx7:0 rw10:11 gx7:0 gw10:11 bx7:0 bw10:11"},
    {15, "rw9:0 gw9:0 bw9:0 rx3:0 rw10:15 gx3:0 gw10:15 bx3:0 bw10:15"}};

struct Bc6hMode {
  struct Field {
    int end, channel, lowest, count;
  };
  // Reserved modes have none.
  std::vector<Field> fields;
  int bits[4][3] = {};
};

std::array<Bc6hMode, 32> parseBc6hModes() {
  std::array<Bc6hMode, 32> modes;
  for (const auto& [number, layout] : kBc6hLayouts) {
    Bc6hMode& mode = modes[number];
    std::istringstream words(layout);
    for (std::string word; words >> word;) {
      const int channel = word[0] == 'r' ? 0 : word[0] == 'g' ? 1 : 2, end = word[1] - 'w';
      const size_t colon = word.find(':');
      const int last = std::stoi(word.substr(2)), first = colon == word.npos ? last : std::stoi(word.substr(colon + 1));
      if (first <= last) mode.fields.push_back({end, channel, first, last - first + 1});
      else
        for (int bit = first; bit >= last; bit--) mode.fields.push_back({end, channel, bit, 1});
      mode.bits[end][channel] += std::abs(last - first) + 1;
    }
  }
  return modes;
}

int withSign(int code, int bits) { return int(unsigned(code) << (32 - bits)) >> (32 - bits); }

// Stretches an end point to 16 bits.
int widened(int code, int bits, bool isSigned) {
  const int magnitudeBits = bits - isSigned, magnitude = std::abs(code), fullBits = 16 - isSigned;
  if (bits == 16 || code == 0) return code;
  const bool isGreatest = magnitude >= (1 << magnitudeBits) - 1;
  const int wide = isGreatest ? (1 << fullBits) - 1 : ((2 * magnitude + 1) << (fullBits - 1)) >> magnitudeBits;
  return code < 0 ? -wide : wide;
}

}  // namespace

void decodeBc7(const uint8_t* block, uint8_t* texels) {
  constexpr void (*kDecoders[])(Bits, uint8_t*) = {decodeBc7As<0>, decodeBc7As<1>, decodeBc7As<2>, decodeBc7As<3>,
                                                   decodeBc7As<4>, decodeBc7As<5>, decodeBc7As<6>, decodeBc7As<7>};
  if (block[0]) kDecoders[__builtin_ctz(block[0])]({wordAt<unsigned __int128>(block)}, texels);
  else std::fill_n(texels, 16 * 4, 0);
}

void decodeBc6h(const uint8_t* block, bool isSigned, float* texels) {
  static const auto modes = parseBc6hModes();
  Bits bits{wordAt<unsigned __int128>(block)};
  const Bc6hMode& mode = modes[bits.take(block[0] & 2 ? 5 : 2)];
  if (mode.fields.empty()) return void(std::fill_n(texels, 16 * 3, 0.0f));
  int ends[4][3] = {};
  for (const auto& [end, channel, lowest, count] : mode.fields) ends[end][channel] |= bits.take(count) << lowest;
  const Partition partition = mode.bits[2][0] ? Partition{2, bits.take(5)} : Partition{1, 0};

  // End points with fewer bits than the first are differences from it.
  const int depth = mode.bits[0][0];
  for (int e = 2 * partition.subsets - 1; e >= 0; e--) {
    for (int c = 0; c < 3; c++) {
      int code = ends[e][c];
      if (mode.bits[e][c] < depth) code = (ends[0][c] + withSign(code, mode.bits[e][c])) & ((1 << depth) - 1);
      ends[e][c] = widened(isSigned ? withSign(code, depth) : code, depth, isSigned);
    }
  }
  const auto weights = partition.readWeights(bits, partition.subsets == 2 ? 3 : 4);
  for (int i = 0; i < 16; i++) {
    const auto* pair = ends + 2 * partition.subsetOf(i);
    for (int c = 0; c < 3; c++) {
      const int value = mix(pair[0][c], pair[1][c], weights[i]), magnitude = std::abs(value) * 31 >> (isSigned ? 5 : 6);
      *texels++ = Imath::half(Imath::half::FromBits, uint16_t(value < 0 && magnitude ? magnitude | 0x8000 : magnitude));
    }
  }
}

}  // namespace ps::codecs
