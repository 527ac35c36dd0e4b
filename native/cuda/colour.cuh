// What the fast 8-bit colour kernels share. Each thread converts a strip of eight pixels.
#pragma once
#include <functional>
#include <optional>

#include "core/npp_colour.h"
#include "cuda/pixels.cuh"
#include "cuda/words.cuh"

namespace ps::cuda {

constexpr int kStrip = 8;

struct ByteRows {
  uint8_t* data;
  unsigned pitch;
  int step;  // From one pixel to the next

  explicit ByteRows(const Channel& channel)
      : data(channel.row<uint8_t>(0)), pitch(unsigned(channel.pitch)), step(channel.channels) {}
  __device__ uint8_t* row(unsigned y) const { return data + uint64_t(y) * pitch; }
};

// A job whose red, green and blue are three neighbouring bytes, in any order, of pixels of three or four, and whose
// chroma is halved at most. It is kept small, as every kernel's start waits for its arguments.
struct ByteJob {
  ByteRows pixels;  // Starts at the first of the three
  ByteRows ycbcr[3];
  int places[3];
  int width, height;
  ChromaAxis x, y;
  NppColour colour;  // Holds the matrix in f32 for our own arithmetic too
  FloatLimits limits;

  static std::optional<ByteJob> of(const ColourJob& job) {
    const Channel& first =
        *std::min_element(job.rgb, job.rgb + 3, [](auto& a, auto& b) { return std::less()(a.data, b.data); });
    if (!isEightBit(job) || first.channels < 3 || job.ycbcr[0].channels > 1 || job.x.factor > 2 || job.y.factor > 2)
      return {};
    ByteJob bytes{ByteRows(first),
                  {ByteRows(job.ycbcr[0]), ByteRows(job.ycbcr[1]), ByteRows(job.ycbcr[2])},
                  {},
                  first.width,
                  first.height,
                  job.x,
                  job.y,
                  NppColour(job),
                  FloatLimits(job.limits)};
    int taken = 0;
    for (int c = 0; c < 3; c++) {
      const uintptr_t place = reinterpret_cast<uintptr_t>(job.rgb[c].data) - reinterpret_cast<uintptr_t>(first.data);
      if (place > 2 || job.rgb[c].pitch != first.pitch || job.rgb[c].channels != first.channels) return {};
      bytes.places[c] = int(place);
      taken |= 1 << place;
    }
    return taken == 7 ? std::optional(bytes) : std::nullopt;
  }

  // As applyRow().
  __device__ float mix(int channel, const float (&from)[3]) const {
    const float (&row)[4] = colour.matrix[channel];
    return fmaf(row[0], from[0], fmaf(row[1], from[1], fmaf(row[2], from[2], row[3])));
  }

  // Calls visit(bytes in a pixel, chroma factor across), each as a constant.
  template <class Visit>
  void withShape(Visit visit) const {
    const auto withFactor = [&](auto channels) {
      x.factor == 1 ? visit(channels, std::integral_constant<int, 1>())
                    : visit(channels, std::integral_constant<int, 2>());
    };
    pixels.step == 3 ? withFactor(std::integral_constant<int, 3>()) : withFactor(std::integral_constant<int, 4>());
  }

  Grid stripsOver(int rows) const { return gridOver(divideUp(width, kStrip), rows, {32, 4}); }
};

}  // namespace ps::cuda
