// RGB to Y'CbCr. Packed 8-bit pixels to three planes have a fast kernel.
#include "cuda/colour.cuh"

namespace ps::cuda {
namespace {

enum class Chroma { centred, cosited, npp, nppFromLuma };

// One word for each pixel. If the `count` that the row still has is odd, its last pixel repeats.
template <int Channels>
__device__ Words<kStrip> pixelsOf(const Words<kStrip * Channels / 4>& words, int count) {
  Words<kStrip> pixels;
#pragma unroll
  for (int i = 0; i < kStrip; i++) {
    const int byte = i * Channels;
    pixels[i] = __funnelshift_r(words[byte / 4], words[(byte + 2) / 4], byte % 4 * 8);
    if (i % 2 && i == count) pixels[i] = pixels[i - 1];
  }
  return pixels;
}

// Writes the lowest byte of each code, but no more than the first `count`.
template <int Count>
__device__ void storeCodes(uint8_t* address, const uint32_t (&codes)[Count], int count) {
  Words<Count / 4> words;
#pragma unroll
  for (int i = 0; i < Count / 4; i++)
    words[i] = __byte_perm(__byte_perm(codes[4 * i], codes[4 * i + 1], 0x40),
                           __byte_perm(codes[4 * i + 2], codes[4 * i + 3], 0x40), 0x5410);
  storeWords(address, words, count);
}

// A strip of chroma row gridY(), and the luma under it. Except for NPP's arithmetic, samples stay subnormal floats.
template <int Channels, int Factor, Chroma Kind>
__global__ void stripToYcbcr(const ByteJob job) {
  constexpr bool kCosited = Kind == Chroma::cosited, kNpp = Kind >= Chroma::npp;
  constexpr int kChromas = kStrip / Factor, kWords = kStrip * Channels / 4, kMostTaps = kCosited ? 3 : 2;
  const int x = gridX() * kStrip, y = gridY(), count = job.width - x, top = y * job.y.factor;
  if (count <= 0 || top >= job.height) return;
  const ChromaFootprint down({job.y.factor == 2 ? 2 : 1, kCosited && job.y.cosited}, y);
  const bool straddles = kCosited && Factor == 2 && job.x.cosited;
  const auto rowAt = [&](int tap) {
    return job.pixels.row(max(min(down.first + min(tap, down.taps - 1), job.height - 1), 0));
  };
  const auto code = [&](int channel, const float (&rgb)[3]) {
    return job.limits.quantise<uint8_t>(job.mix(channel, rgb), kSubnormalRest);
  };

  NppColour npp = job.colour;  // With the flag that branches as a constant
  npp.recipe = (npp.recipe & kNppReservedCodes) | (Kind == Chroma::nppFromLuma ? kNppChromaFromLuma : 0);

  Words<kWords> rows[kMostTaps];
#pragma unroll
  for (int tap = 0; tap < kMostTaps; tap++) rows[tap] = loadWords<kWords>(rowAt(tap) + unsigned(x * Channels));
  uint32_t sums[kChromas][3] = {};  // Of red, green and blue, or of NPP's chroma codes
#pragma unroll
  for (int tap = 0; tap < kMostTaps; tap++) {
    if (tap > 0 && tap >= down.taps) break;
    const Words<kStrip> pixels = pixelsOf<Channels>(rows[tap], count);
    const uint32_t weight = down.weight(tap);
    uint32_t lumas[kStrip];
#pragma unroll
    for (int i = 0; i < kStrip; i++) {
      if constexpr (kNpp) {
        int codes[3];
        const auto sample = [&](int c) { return byteAsFloat(pixels[i], job.places[c]); };
        npp.toYcbcr(sample(0), sample(1), sample(2), codes);
        lumas[i] = codes[0], sums[i / Factor][1] += codes[1], sums[i / Factor][2] += codes[2];
      } else {
        float rgb[3];
#pragma unroll
        for (int c = 0; c < 3; c++) {
          const uint32_t sample = byteOf(pixels[i], job.places[c]);
          rgb[c] = __uint_as_float(sample);
          sums[i / Factor][c] += (straddles && i % 2 == 0 ? 2 * weight : weight) * sample;
          if (straddles && i % 2 && i + 1 < kStrip) sums[(i + 1) / Factor][c] += weight * sample;
          if (straddles && i == 0) sums[0][c] += weight * __ldg(rowAt(tap) + max(x - 1, 0) * Channels + job.places[c]);
        }
        lumas[i] = code(0, rgb);
      }
    }
    if (const int row = down.first + tap; row >= top && row < job.height)
      storeCodes(job.ycbcr[0].row(row) + unsigned(x), lumas, count);
  }

#pragma unroll
  for (int c = 1; c < 3; c++) {
    uint32_t codes[kChromas];
#pragma unroll
    for (int i = 0; i < kChromas; i++)
      codes[i] = kNpp
                     ? sums[i][c] >> (Factor / 2 + job.y.factor / 2)
                     : code(c, {__uint_as_float(sums[i][0]), __uint_as_float(sums[i][1]), __uint_as_float(sums[i][2])});
    storeCodes(job.ycbcr[c].row(y) + unsigned(x) / Factor, codes, divideUp(unsigned(count), Factor));
  }
}

void toYcbcrInStrips(ByteJob job) {
  const bool npp = job.colour.recipe, fromLuma = job.colour.recipe & kNppChromaFromLuma;
  const bool cosited = job.x.cosited || job.y.cosited;
  const Grid grid = job.stripsOver(divideUp(job.height, job.y.factor));
  if (npp) {  // It writes only whole blocks
    job.width -= job.width % job.x.factor, job.height -= job.height % job.y.factor;
  } else {  // Powers of two, which change no rounding, undo the subnormals and turn sums into means
    const int total = ChromaFootprint(job.x, 0).total * ChromaFootprint(job.y, 0).total;
    for (int channel = 0; channel < 3; channel++) {
      for (int c = 0; c < 3; c++) job.colour.matrix[channel][c] *= kSubnormalGain / (channel ? total : 1);
      job.colour.matrix[channel][3] /= kSubnormalRest;
    }
  }
  job.withShape([&](auto channels, auto factor) {
    launch(fromLuma  ? stripToYcbcr<channels, factor, Chroma::nppFromLuma>
           : npp     ? stripToYcbcr<channels, factor, Chroma::npp>
           : cosited ? stripToYcbcr<channels, factor, Chroma::cosited>
                     : stripToYcbcr<channels, factor, Chroma::centred>,
           grid, job);
  });
}

}  // namespace

void toYcbcr(const ToYcbcrJob& job) {
  const auto bytes = ByteJob::of(job);
  if (bytes && job.ycbcr[1].channels == 1 && job.ycbcr[2].channels == 1) toYcbcrInStrips(*bytes);
  else if (job.nppRecipe) eachPixel<nppToYcbcrBlock>(job, job.ycbcr[1]);
  else if (isEightBit(job)) eachPixel<toYcbcrBlock<float>>(job, job.ycbcr[1]);
  else eachPixel<toYcbcrBlock<double>>(job, job.ycbcr[1]);
}

}  // namespace ps::cuda
