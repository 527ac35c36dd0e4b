// RGB to Y'CbCr. Packed 8-bit pixels to planes with half or full chroma across have a fast kernel.
#include "cuda/colour.cuh"

namespace ps::cuda {
namespace {

// One word for each pixel. Those past the `count` that the row still has repeat its last.
template <int Channels>
__device__ Words<kStrip> pixelsOf(const Words<kStrip * Channels / 4>& words, int count) {
  Words<kStrip> pixels;
#pragma unroll
  for (int i = 0; i < kStrip; i++) {
    const int byte = i * Channels;
    pixels[i] = __funnelshift_r(words[byte / 4], words[(byte + 2) / 4], byte % 4 * 8);
  }
  if (count < kStrip) {
#pragma unroll
    for (int i = 1; i < kStrip; i++) pixels[i] = i < count ? pixels[i] : pixels[i - 1];
  }
  return pixels;
}

// A strip of chroma row gridY(), and the luma under it. `width` and `height` are those of the luma that is written.
template <int Channels, int Factor, bool Npp>
__global__ void stripToYcbcr(const __grid_constant__ ToYcbcrJob job, PackedRgb rgb, ByteColour colour, int width, int height) {
  constexpr int kChromas = kStrip / Factor, kWords = kStrip * Channels / 4;
  const int x = gridX() * kStrip, y = gridY(), count = width - x, top = y * job.y.factor;
  if (count <= 0 || top >= height) return;
  const ChromaFootprint down({job.y.factor, job.y.cosited && !Npp}, y);
  const bool straddles = Factor == 2 && job.x.cosited && !Npp;
  const auto rowAt = [&](int tap) { return rgb.pixels.row<uint8_t>(clamp(down.first + tap, 0, height - 1)); };

  // Sums of whole numbers, and so exact in any order.
  float sums[kChromas][3] = {};
  int nppSums[kChromas][2] = {};
  Words<kWords> next = loadWords<kWords>(rowAt(0) + x * Channels);
#pragma unroll 1
  for (int tap = 0; tap < down.taps; tap++) {
    const Words<kStrip> pixels = pixelsOf<Channels>(next, count);
    if (tap + 1 < down.taps) next = loadWords<kWords>(rowAt(tap + 1) + x * Channels);
    const float weight = down.weight(tap), evenWeight = straddles ? 2 * weight : weight;
    float samples[kStrip][3];
    uint32_t lumas[kStrip];
#pragma unroll
    for (int i = 0; i < kStrip; i++) {
#pragma unroll
      for (int c = 0; c < 3; c++) samples[i][c] = byteAsFloat(pixels[i], rgb.places[c]);
      if constexpr (Npp) {
        int codes[3];
        colour.npp.toYcbcr(samples[i][0], samples[i][1], samples[i][2], codes);
        lumas[i] = codes[0], nppSums[i / Factor][0] += codes[1], nppSums[i / Factor][1] += codes[2];
      } else {
        lumas[i] = colour.code(0, samples[i]);
#pragma unroll
        for (int c = 0; c < 3; c++) sums[i / Factor][c] = std::fma(i % 2 ? weight : evenWeight, samples[i][c], sums[i / Factor][c]);
      }
    }
    if (straddles) {
#pragma unroll
      for (int c = 0; c < 3; c++) {
        sums[0][c] += weight * __ldg(rowAt(tap) + max(x - 1, 0) * Channels + rgb.places[c]);
#pragma unroll
        for (int i = 1; i < kChromas; i++) sums[i][c] = std::fma(weight, samples[i * Factor - 1][c], sums[i][c]);
      }
    }
    if (const int row = down.first + tap; row >= top && row < height) storeWords(job.ycbcr[0].row<uint8_t>(row) + x, packCodes(lumas), count);
  }

  const int shift = __ffs(down.total * Factor) - 1 + straddles;  // The total weight is a power of two
  const float share = __uint_as_float((127 - shift) << 23);
#pragma unroll
  for (int c = 1; c < 3; c++) {
    uint32_t codes[kChromas];
#pragma unroll
    for (int i = 0; i < kChromas; i++)
      codes[i] = Npp ? nppSums[i][c - 1] >> shift : colour.code(c, {sums[i][0] * share, sums[i][1] * share, sums[i][2] * share});
    storeWords(job.ycbcr[c].row<uint8_t>(y) + x / Factor, packCodes(codes), divideUp(count, Factor));
  }
}

template <int Channels, int Factor>
void toYcbcrInStrips(const ToYcbcrJob& job, const PackedRgb& rgb) {
  const bool npp = job.nppRecipe;  // Which writes only whole blocks
  const int width = rgb.pixels.width - (npp ? rgb.pixels.width % Factor : 0);
  const int height = rgb.pixels.height - (npp ? rgb.pixels.height % job.y.factor : 0);
  launch(npp ? stripToYcbcr<Channels, Factor, true> : stripToYcbcr<Channels, Factor, false>,
         gridOver(divideUp(rgb.pixels.width, kStrip), job.ycbcr[1].height, {32, 4}), job, rgb, ByteColour(job), width, height);
}

}  // namespace

void toYcbcr(const ToYcbcrJob& job) {
  const auto rgb = PackedRgb::of(job);
  const bool planar = std::all_of(job.ycbcr, job.ycbcr + 3, [](const Channel& plane) { return plane.channels == 1; });
  if (rgb && planar && job.x.factor <= 2 && job.y.factor <= 2) {
    if (rgb->pixels.channels == 3) (job.x.factor == 2 ? toYcbcrInStrips<3, 2> : toYcbcrInStrips<3, 1>)(job, *rgb);
    else (job.x.factor == 2 ? toYcbcrInStrips<4, 2> : toYcbcrInStrips<4, 1>)(job, *rgb);
  } else if (job.nppRecipe) {
    eachPixel<nppToYcbcrBlock>(job, job.ycbcr[1]);
  } else if (isEightBit(job)) {
    eachPixel<toYcbcrBlock<float>>(job, job.ycbcr[1]);
  } else {
    eachPixel<toYcbcrBlock<double>>(job, job.ycbcr[1]);
  }
}

}  // namespace ps::cuda
