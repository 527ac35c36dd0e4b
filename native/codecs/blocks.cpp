// Where a standard lets decoders round as they like, this rounds down, as the usual tools do.
#include "codecs/blocks.h"

#include <Imath/half.h>

#include <algorithm>
#include <limits>

#include "core/parallel.h"

namespace ps::codecs {
namespace {

// Only BC1 has a mode with three colours and transparent black.
void decodeColours(const uint8_t* block, bool isBc1, uint8_t* texels) {
  const unsigned ends[] = {wordAt<uint16_t>(block), wordAt<uint16_t>(block + 2)};
  const bool hasFour = !isBc1 || ends[0] > ends[1];
  uint32_t colours[] = {0xff000000, 0xff000000, 0xff000000, hasFour ? 0xff000000 : 0};
  const auto mix = [&](int c, int shift, int bits) {
    const auto widened = [&](unsigned end) {
      const unsigned code = end >> shift & ((1 << bits) - 1);
      return code << (8 - bits) | code >> (2 * bits - 8);
    };
    const unsigned a = widened(ends[0]), b = widened(ends[1]);
    colours[0] |= a << 8 * c;
    colours[1] |= b << 8 * c;
    colours[2] |= (hasFour ? (2 * a + b) / 3 : (a + b) / 2) << 8 * c;
    colours[3] |= (hasFour ? (a + 2 * b) / 3 : 0) << 8 * c;
  };
  mix(0, 11, 5), mix(1, 5, 6), mix(2, 0, 5);
  const uint32_t indices = wordAt<uint32_t>(block + 4);
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++) std::memcpy(texels + 4 * i, &colours[indices >> 2 * i & 3], 4);
}

// One channel, whose samples lie `stride` apart.
template <class Sample>
void decodeRamp(const uint8_t* block, uint8_t* samples, int stride) {
  constexpr int kMost = std::numeric_limits<Sample>::max(), kLeast = std::is_signed_v<Sample> ? -kMost : 0;
  const int a = std::max<int>(Sample(block[0]), kLeast), b = std::max<int>(Sample(block[1]), kLeast);
  int values[] = {a, b, 0, 0, 0, 0, kLeast, kMost};
  if (Sample(block[0]) > Sample(block[1]))
    for (int i = 1; i < 7; i++) values[i + 1] = ((7 - i) * a + i * b) / 7;
  else
    for (int i = 1; i < 5; i++) values[i + 1] = ((5 - i) * a + i * b) / 5;
  const uint64_t indices = wordAt<uint64_t>(block) >> 16;
#pragma GCC unroll 16
  for (int i = 0; i < 16; i++) samples[i * stride] = uint8_t(values[indices >> 3 * i & 7]);
}

float halfOf(uint32_t bits) { return Imath::half(Imath::half::FromBits, uint16_t(bits)); }

template <BlockFormat format>
void decodeBlock(const uint8_t* block, void* texels) {
  using enum BlockFormat;
  auto* bytes = static_cast<uint8_t*>(texels);
  auto* floats = static_cast<float*>(texels);
  const uint32_t word = wordAt<uint32_t>(block);
  switch (format) {
    case bc1: return decodeColours(block, true, bytes);
    case bc1x:
      decodeColours(block, true, bytes);
      for (int i = 1; i < 16; i++) std::memmove(bytes + 3 * i, bytes + 4 * i, 3);
      return;
    case bc2:
      decodeColours(block + 8, false, bytes);
      for (int i = 0; i < 16; i++) bytes[4 * i + 3] = 17 * (block[i / 2] >> 4 * (i % 2) & 15);
      return;
    case bc3: return decodeColours(block + 8, false, bytes), decodeRamp<uint8_t>(block, bytes + 3, 4);
    case bc4: return decodeRamp<uint8_t>(block, bytes, 1);
    case bc4s: return decodeRamp<int8_t>(block, bytes, 1);
    case bc5: return decodeRamp<uint8_t>(block, bytes, 2), decodeRamp<uint8_t>(block + 8, bytes + 1, 2);
    case bc5s: return decodeRamp<int8_t>(block, bytes, 2), decodeRamp<int8_t>(block + 8, bytes + 1, 2);
    case bc6h:
    case bc6hs: return decodeBc6h(block, format == bc6hs, floats);
    case bc7: return decodeBc7(block, bytes);
    case rg11b10:
      floats[0] = halfOf((word & 0x7ff) << 4), floats[1] = halfOf((word >> 11 & 0x7ff) << 4), floats[2] = halfOf(word >> 22 << 5);
      return;
    case rgb9e5:
      for (int c = 0; c < 3; c++) floats[c] = float(word >> 9 * c & 0x1ff) * float(1u << (word >> 27)) * 0x1p-24f;
  }
}

constexpr BlockShape kShapes[] = {
    {4, 8, 4, SampleType::u8},   {4, 8, 3, SampleType::u8},
    {4, 16, 4, SampleType::u8}, {4, 16, 4, SampleType::u8}, {4, 8, 1, SampleType::u8},
    {4, 8, 1, SampleType::i8},   {4, 16, 2, SampleType::u8}, {4, 16, 2, SampleType::i8}, {4, 16, 3, SampleType::f32},
    {4, 16, 3, SampleType::f32}, {4, 16, 4, SampleType::u8}, {1, 4, 3, SampleType::f32}, {1, 4, 3, SampleType::f32}};

template <int format>
void decodeAll(const uint8_t* blocks, const Plane& target) {
  constexpr BlockShape kShape = kShapes[format];
  constexpr int kRowBytes = kShape.side * kShape.channels * (kShape.type == SampleType::f32 ? 4 : 1);
  const size_t across = target.width / kShape.side;
  parallelRows(target.height / kShape.side, 4 * kShape.side * target.rowBytes(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      uint8_t* const top = target.row<uint8_t>(y * kShape.side);
      const size_t pitch = target.pitch;
      for (size_t x = 0; x < across; x++) {
        float texels[16 * 3];
        decodeBlock<BlockFormat(format)>(blocks + (y * across + x) * kShape.bytes, texels);
        for (int row = 0; row < kShape.side; row++)
          std::memcpy(top + row * pitch + x * kRowBytes, reinterpret_cast<uint8_t*>(texels) + row * kRowBytes, kRowBytes);
      }
    }
  });
}

}  // namespace

BlockShape shapeOf(BlockFormat format) { return kShapes[int(format)]; }

void decodeBlocks(BlockFormat format, const uint8_t* blocks, const Plane& target) {
  [&]<int... each>(std::integer_sequence<int, each...>) {
    ((each == int(format) ? decodeAll<each>(blocks, target) : void()), ...);
  }(std::make_integer_sequence<int, std::size(kShapes)>());
}

}  // namespace ps::codecs
