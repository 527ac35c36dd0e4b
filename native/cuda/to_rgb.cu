// Y'CbCr to RGB. An 8-bit luma plane with half or full chroma, planar or interleaved, has a fast kernel to packed pixels.
#include "cuda/colour.cuh"

namespace ps::cuda {
namespace {

// One chroma channel under a strip. Fractions are quarters, so the result is exact in any order.
template <int Factor>
__device__ void enlargeChroma(const ToRgbJob& job, const Channel& plane, bool bilinear, int x, int y, float (&chroma)[kStrip]) {
  constexpr int kMargin = Factor - 1, kCount = kStrip / Factor + 2 * kMargin;
  // Positions in quarters of a chroma sample.
  const int position = !bilinear || job.y.factor == 1 ? y >> (job.y.factor - 1) << 2 : 2 * y - !job.y.cosited;
  const uint8_t* above = plane.row<uint8_t>(max(position >> 2, 0));
  const uint8_t* below = plane.row<uint8_t>(min((position + 3) >> 2, plane.height - 1));
  const float down = 0.25f * (position & 3);
  float columns[kCount];
#pragma unroll
  for (int i = 0; i < kCount; i++) {
    const unsigned place = min(max(x / Factor + i - kMargin, 0), plane.width - 1) * plane.channels;
    const float upper = float(unsigned(__ldg(above + place))), lower = float(unsigned(__ldg(below + place)));
    columns[i] = std::fma(down, lower - upper, upper);
  }
  const float evenShare = bilinear && !job.x.cosited ? 0.25f : 0, oddShare = !bilinear ? 0 : job.x.cosited ? 0.5f : 0.25f;
#pragma unroll
  for (int i = 0; i < kStrip; i++) {
    const int own = i / Factor + kMargin;
    if constexpr (Factor == 1) chroma[i] = columns[own];
    else chroma[i] = std::fma(i % 2 ? oddShare : evenShare, columns[i % 2 ? own + 1 : own - 1] - columns[own], columns[own]);
  }
}

template <int Channels, int Factor, bool Npp>
__global__ void stripToRgb(const __grid_constant__ ToRgbJob job, PackedRgb rgb, ByteColour colour, uint32_t order) {
  constexpr int kWords = kStrip * Channels / 4;
  const int x = gridX() * kStrip, y = gridY(), count = rgb.pixels.width - x;
  if (count <= 0 || y >= rgb.pixels.height) return;
  uint8_t* target = rgb.pixels.row<uint8_t>(y) + x * Channels;
  const Words<kStrip / 4> lumas = loadWords<kStrip / 4>(job.ycbcr[0].row<uint8_t>(y) + x);
  Words<kWords> words;
  if constexpr (Channels == 4) words = loadWords<kWords>(target);  // The fourth bytes stay as they are
  float cb[kStrip], cr[kStrip];
  enlargeChroma<Factor>(job, job.ycbcr[1], job.bilinear && !Npp, x, y, cb);
  enlargeChroma<Factor>(job, job.ycbcr[2], job.bilinear && !Npp, x, y, cr);

  uint32_t pixels[kStrip];
#pragma unroll
  for (int i = 0; i < kStrip; i++) {
    const float ycbcr[3] = {byteAsFloat(lumas[i / 4], i % 4), cb[i], cr[i]};
    int codes[3];
    if constexpr (Npp) colour.npp.toRgb(ycbcr[0], ycbcr[1], ycbcr[2], codes);
    else
      for (int c = 0; c < 3; c++) codes[c] = colour.code(c, ycbcr);
    pixels[i] = __byte_perm(__byte_perm(codes[0], codes[1], 0x40), codes[2], order);
  }
#pragma unroll
  for (int i = 0; i < kWords; i++) {
    constexpr uint32_t kFourthsDropped[3] = {0x4210, 0x5421, 0x6542};
    if constexpr (Channels == 4) words[i] = __byte_perm(pixels[i], words[i], 0x7210);
    else words[i] = __byte_perm(pixels[i * 4 / 3], pixels[i * 4 / 3 + 1], kFourthsDropped[i % 3]);
  }
  // The last pixel's fourth byte may lie outside the view.
  storeWords(target, words, (count - 1) * Channels + 3);
}

template <int Channels, int Factor>
void toRgbInStrips(const ToRgbJob& job, const PackedRgb& rgb) {
  const uint32_t order = 1 << 4 * rgb.places[1] | 4 << 4 * rgb.places[2];  // Selects from bytes 0, 1 and 4
  launch(job.nppRecipe ? stripToRgb<Channels, Factor, true> : stripToRgb<Channels, Factor, false>,
         gridOver(divideUp(rgb.pixels.width, kStrip), rgb.pixels.height, {32, 4}), job, rgb, ByteColour(job), order);
}

}  // namespace

void toRgb(const ToRgbJob& job) {
  const auto rgb = PackedRgb::of(job);
  if (rgb && job.ycbcr[0].channels == 1 && job.x.factor <= 2 && job.y.factor <= 2) {
    if (rgb->pixels.channels == 3) (job.x.factor == 2 ? toRgbInStrips<3, 2> : toRgbInStrips<3, 1>)(job, *rgb);
    else (job.x.factor == 2 ? toRgbInStrips<4, 2> : toRgbInStrips<4, 1>)(job, *rgb);
  } else if (job.nppRecipe) {
    eachPixel<nppToRgbPixel>(job, job.rgb[0]);
  } else if (isEightBit(job)) {
    eachPixel<toRgbPixel<float>>(job, job.rgb[0]);
  } else {
    eachPixel<toRgbPixel<double>>(job, job.rgb[0]);
  }
}

}  // namespace ps::cuda
