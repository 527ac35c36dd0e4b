// Y'CbCr to RGB. 8-bit chroma, planar or interleaved, has a fast kernel to packed pixels.
#include "cuda/colour.cuh"

namespace ps::cuda {
namespace {

enum class Chroma { nearest, bilinear, npp };

// One chroma channel under a strip. Its fractions are quarters, so the result is exact in any order.
template <int Factor, bool Bilinear>
__device__ void enlargeChroma(const ByteJob& job, const ByteRows& plane, unsigned x, int y, float (&chroma)[kStrip]) {
  constexpr int kMargin = Bilinear ? Factor - 1 : 0, kCount = kStrip / Factor + 2 * kMargin;
  const int halvings = job.y.factor - 1, lastColumn = unsigned(job.width - 1) / Factor,
            lastRow = (job.height - 1) >> halvings;
  const int quarters = Bilinear && halvings ? 2 * y - !job.y.cosited : y >> halvings << 2;
  const uint8_t* above = pinned(plane.row(max(quarters >> 2, 0)));
  const uint8_t* below = pinned(plane.row(min((quarters + 3) >> 2, lastRow)));
  float columns[kCount];
#pragma unroll
  for (int i = 0; i < kCount; i++) {
    const int column = min(int(x / Factor) + i - kMargin, lastColumn);
    const unsigned place = (i < kMargin ? max(column, 0) : column) * plane.step;
    columns[i] = byteAsFloat(__ldg(above + place), 0);
    if (Bilinear)
      columns[i] = std::fma(0.25f * (quarters & 3), byteAsFloat(__ldg(below + place), 0) - columns[i], columns[i]);
  }
  const float evenShare = job.x.cosited ? 0 : 0.25f, oddShare = job.x.cosited ? 0.5f : 0.25f;
#pragma unroll
  for (int i = 0; i < kStrip; i++) {
    const int own = i / Factor + kMargin;
    if constexpr (kMargin == 0) chroma[i] = columns[own];
    else
      chroma[i] =
          std::fma(i % 2 ? oddShare : evenShare, columns[i % 2 ? own + 1 : own - 1] - columns[own], columns[own]);
  }
}

// `order` picks a pixel's bytes from red and green in one word and blue in a second.
template <int Channels, int Factor, Chroma Kind>
__global__ void stripToRgb(const ByteJob job, uint32_t order) {
  constexpr int kWords = kStrip * Channels / 4;
  const int x = gridX() * kStrip, y = gridY(), count = job.width - x;
  if (count <= 0 || y >= job.height) return;
  uint8_t* target = job.pixels.row(y) + unsigned(x * Channels);
  float cb[kStrip], cr[kStrip];
  const Words<kStrip / 4> lumas = loadUnaligned<kStrip / 4>(job.ycbcr[0].row(y) + unsigned(x));
  enlargeChroma<Factor, Kind == Chroma::bilinear>(job, job.ycbcr[1], x, y, cb);
  enlargeChroma<Factor, Kind == Chroma::bilinear>(job, job.ycbcr[2], x, y, cr);
  Words<kWords> words;
  if constexpr (Channels == 4) words = loadWords<kWords>(target);  // The fourth bytes stay as they are

  uint32_t pixels[kStrip];
#pragma unroll
  for (int i = 0; i < kStrip; i++) {
    const float ycbcr[3] = {byteAsFloat(lumas[i / 4], i % 4), cb[i], cr[i]};
    int codes[3];
    if constexpr (Kind == Chroma::npp) job.colour.toRgb(ycbcr[0], ycbcr[1], ycbcr[2], codes);
    else
      for (int c = 0; c < 3; c++) codes[c] = job.limits.quantise<uint8_t>(job.mix(c, ycbcr));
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

void toRgbInStrips(const ByteJob& job, bool bilinear) {
  job.withShape([&](auto channels, auto factor) {
    launch(job.colour.recipe ? stripToRgb<channels, factor, Chroma::npp>
           : bilinear        ? stripToRgb<channels, factor, Chroma::bilinear>
                             : stripToRgb<channels, factor, Chroma::nearest>,
           job.stripsOver(job.height), job, 1 << 4 * job.places[1] | 4 << 4 * job.places[2]);
  });
}

}  // namespace

void toRgb(const ToRgbJob& job) {
  if (const auto bytes = ByteJob::of(job)) toRgbInStrips(*bytes, job.bilinear);
  else if (job.nppRecipe) eachPixel<nppToRgbPixel>(job, job.rgb[0]);
  else if (isEightBit(job)) eachPixel<toRgbPixel<float>>(job, job.rgb[0]);
  else eachPixel<toRgbPixel<double>>(job, job.rgb[0]);
}

}  // namespace ps::cuda
