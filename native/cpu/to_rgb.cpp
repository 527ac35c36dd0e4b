#include "core/colour.h"
#include "core/npp_colour.h"
#include "core/pool.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/to_rgb.cpp"
#include <hwy/foreach_target.h>

#include "cpu/colour-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {


// Enlarges a row of chroma to the picture's width. The fractions repeat exactly if the factor is a power of two.
template <int kFactor, class Real>
void enlargeRow(const ToRgbJob& job, const Channel& chroma, int y, Real* HWY_RESTRICT row) {
  eachPiece(chroma.width, y, [&](Piece piece) {
    Buffer<Real> samples;
    readClamped<Real>(chroma, {piece.x - 1, y, piece.count + 2}, samples);
    const Real* before[kFactor];
    Real fractions[kFactor];
    for (int phase = 0; phase < kFactor; phase++) {
      const ChromaNeighbours<Real> around(job.x, job.bilinear && !job.nppRecipe, kFactor + phase, 3);
      before[phase] = samples + around.before, fractions[phase] = around.fraction;
    }
    Real* HWY_RESTRICT to = row + piece.x * kFactor;
    for (int i = 0; i < piece.count; i++)
      for (int phase = 0; phase < kFactor; phase++) {
        const Real a = before[phase][i], b = before[phase][i + 1];
        to[i * kFactor + phase] = fractions[phase] == 0 ? a : std::fma(fractions[phase], b - a, a);
      }
  });
}

// The two latest enlarged rows of each chroma channel.
template <class Real>
class ChromaRows {
 public:
  explicit ChromaRows(const ToRgbJob& job)
      : job_(job), length_(hwy::RoundUpTo(job.rgb[0].width + job.x.factor, 16)), block_(Side::host, 4 * length_ * sizeof(Real)) {}

  const Real* row(int c, int y) {
    const int slot = 2 * (c - 1) + y % 2;
    Real* samples = block_.as<Real>() + slot * length_;
    const auto enlarge = job_.x.factor == 1 ? enlargeRow<1, Real> : job_.x.factor == 2 ? enlargeRow<2, Real> : enlargeRow<4, Real>;
    if (std::exchange(held_[slot], y) != y) enlarge(job_, job_.ycbcr[c], y, samples);
    return samples;
  }

 private:
  const ToRgbJob& job_;
  const size_t length_;
  Block block_;
  int held_[4] = {-1, -1, -1, -1};
};

// What a row of the picture is made from: the enlarged rows of Cb and Cr above and below it.
template <class Real>
struct Between {
  ChromaNeighbours<Real> down;
  const Real *cb[2], *cr[2];
};

#if PS_WIDE_X86
// Converts the start of a row of 8-bit pixels without leaving the registers, and says how far it got.
template <int kChannels>
int decodeRow(const ToRgbJob& job, const PixelLayout& layout, const Between<float> rows, int y) {
  const Tag<uint8_t> d;
  const VectorRow red(job.matrix[0]), green(job.matrix[1]), blue(job.matrix[2]);
  const auto low = splat(uint8_t(job.limits.low)), high = splat(uint8_t(job.limits.high));
  const auto byPixel = lanesOf<uint8_t>([&](int i) { return 4 * layout.channelAt(i % 16 % kChannels) + i % 16 / kChannels; });
  const auto closeUp = lanesOf<int32_t>([](int i) { return (i + i / 3) % kLanes<int32_t>; });
  const auto isOther = lanesOf<uint8_t>([&](int i) { return layout.channelAt(i % 4); }) == splat<uint8_t>(3);
  const auto fraction = splat(rows.down.fraction);
  const uint8_t* luma = job.ycbcr[0].row<uint8_t>(y);
  uint8_t* pixels = layout.row(y);
  int x = 0;
  for (const int last = job.rgb[0].width - 1 - hwy::DivCeil(kLanes<uint8_t>, kChannels); x <= last; x += kLanes<float>) {
    const auto mix = [&](const float* const(&chroma)[2]) {
      return fused(fraction, loadVector(chroma[1] + x) - loadVector(chroma[0] + x), loadVector(chroma[0] + x));
    };
    const Vec<float> ycbcr[3] = {loadAs<float>(luma + x), mix(rows.cb), mix(rows.cr)};
    const auto third = blue.codes(ycbcr);
    const auto codes = hn::TableLookupBytes(hn::Clamp(narrowed<uint8_t>(red.codes(ycbcr), green.codes(ycbcr), third, third), low, high), byPixel);
    uint8_t* to = pixels + x * kChannels;
    // Of three channels, the next store overwrites the excess. Of four, the other is put back as it was.
    hn::StoreU(kChannels == 3 ? pickWords(codes, closeUp) : hn::IfThenElse(isOther, loadVector(to), codes), d, to);
  }
  return x;
}
#endif

template <class Real>
void convertRow(const ToRgbJob& job, ChromaRows<Real>& chroma, int y) {
  const ChromaNeighbours<Real> down(job.y, job.bilinear && !job.nppRecipe, y, job.ycbcr[1].height);
  const int second = down.fraction == 0 ? down.before : down.after;
  const Between<Real> rows{down, {chroma.row(1, down.before), chroma.row(1, second)}, {chroma.row(2, down.before), chroma.row(2, second)}};
  int done = 0;
#if PS_WIDE_X86
  if constexpr (std::is_same_v<Real, float>)
    if (const PixelLayout layout(job.rgb); layout.interleaved && !job.nppRecipe && job.ycbcr[0].channels == 1)
      done = (job.rgb[0].channels == 3 ? decodeRow<3> : decodeRow<4>)(job, layout, rows, y);
#endif
  eachPiece(job.rgb[0].width - done, y, [&](Piece piece) {
    piece.x += done;
    Buffer<Real> luma, rgb[3];
    readSamples<Real>(job.ycbcr[0], piece, luma);
    const Real *cb[2] = {rows.cb[0] + piece.x, rows.cb[1] + piece.x}, *cr[2] = {rows.cr[0] + piece.x, rows.cr[1] + piece.x};
    if (std::is_same_v<Real, float> && job.nppRecipe) {
      const NppColour colour(job);
      for (int i = 0; i < piece.count; i++) {
        int codes[3];
        colour.toRgb(luma[i], cb[0][i], cr[0][i], codes);
        for (int c = 0; c < 3; c++) rgb[c][i] = codes[c];
      }
    } else {
      for (int i = 0; i < piece.count; i++) {
        const Real ycbcr[3] = {luma[i], down.mix(cb[0][i], cb[1][i]), down.mix(cr[0][i], cr[1][i])};
        for (int c = 0; c < 3; c++) rgb[c][i] = applyRow(job.matrix[c], ycbcr);
      }
    }
    writeThree(rgb, job.limits, job.rgb, piece);
  });
}

template <class Real>
void toRgbIn(const ToRgbJob& job) {
  const Plane& picture = job.rgb[0];
  if (kPortable || job.x.factor == 3)
    return eachPixel(picture, [&](int x, int y) { job.nppRecipe ? nppToRgbPixel(job, x, y) : toRgbPixel<Real>(job, x, y); });
  parallelRows(picture.height, picture.width * 3 * sizeof(Real), [&](int begin, int end) {
    ChromaRows<Real> chroma(job);
    for (int y = begin; y < end; y++) convertRow(job, chroma, y);
  });
}

void toRgbAny(const ToRgbJob& job) { isEightBit(job) ? toRgbIn<float>(job) : toRgbIn<double>(job); }

}  // namespace

PS_TARGET_KERNEL(toRgb, ToRgbJob, toRgbAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(toRgb, ToRgbJob)
}
#endif
