// What the fast 8-bit colour kernels share. Each thread converts a strip of eight pixels.
#pragma once
#include <optional>

#include "core/npp_colour.h"
#include "cuda/pixels.cuh"
#include "cuda/words.cuh"

namespace ps::cuda {

constexpr int kStrip = 8;

// Red, green and blue as three neighbouring bytes, in any order, of pixels of three or four.
struct PackedRgb {
  Plane pixels;  // Starts at the first of the three
  int places[3];

  static std::optional<PackedRgb> of(const ColourJob& job) {
    PackedRgb packed{job.rgb[0]};
    if (!isEightBit(job) || packed.pixels.channels < 3) return {};
    packed.pixels.data = std::min({job.rgb[0].data, job.rgb[1].data, job.rgb[2].data});
    int taken = 0;
    for (int c = 0; c < 3; c++) {
      const Channel& channel = job.rgb[c];
      const uintptr_t place = reinterpret_cast<uintptr_t>(channel.data) - reinterpret_cast<uintptr_t>(packed.pixels.data);
      if (place > 2 || channel.pitch != packed.pixels.pitch || channel.channels != packed.pixels.channels) return {};
      packed.places[c] = int(place);
      taken |= 1 << place;
    }
    return taken == 7 ? std::optional(packed) : std::nullopt;
  }
};

// A job's arithmetic in f32, so that no thread converts its matrix.
struct ByteColour {
  NppColour npp;
  FloatLimits limits;

  explicit ByteColour(const ColourJob& job) : npp(job), limits(job.limits) {}

  // The lowest byte is the code that applyRow() and quantise() give.
  __device__ uint32_t code(int channel, const float (&from)[3]) const {
    const float(&row)[4] = npp.matrix[channel];
    return limits.quantise<uint8_t>(fmaf(row[0], from[0], fmaf(row[1], from[1], fmaf(row[2], from[2], row[3]))));
  }
};

template <int Count>
__device__ Words<Count / 4> packCodes(const uint32_t (&codes)[Count]) {
  Words<Count / 4> words;
#pragma unroll
  for (int i = 0; i < Count / 4; i++) words[i] = packBytes(codes[4 * i], codes[4 * i + 1], codes[4 * i + 2], codes[4 * i + 3]);
  return words;
}

}  // namespace ps::cuda
