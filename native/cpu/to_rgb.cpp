#include <cstring>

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

// What a row of the picture is made from: the enlarged rows of Cb and Cr above and below it.
template <class Real>
struct Between {
  ChromaNeighbours<Real> down;
  const Real *cb[2], *cr[2];
};

// Keeps the two latest enlarged rows of each chroma channel.
template <class Real>
class ChromaRows {
 public:
  explicit ChromaRows(const ToRgbJob& job)
      : job_(job),
        length_(hwy::RoundUpTo(job.rgb[0].width + job.x.factor, 16)),
        block_(Side::host, 4 * length_ * sizeof(Real)) {}

  Between<Real> around(int y) {
    const ChromaNeighbours<Real> down(job_.y, job_.bilinear && !job_.nppRecipe, y, job_.ycbcr[1].height);
    const int second = down.fraction == 0 ? down.before : down.after;
    return {down, {row(1, down.before), row(1, second)}, {row(2, down.before), row(2, second)}};
  }

 private:
  const Real* row(int c, int y) {
    const int slot = 2 * (c - 1) + y % 2;
    Real* samples = block_.as<Real>() + slot * length_;
    const auto enlarge = job_.x.factor == 1   ? enlargeRow<1, Real>
                         : job_.x.factor == 2 ? enlargeRow<2, Real>
                                              : enlargeRow<4, Real>;
    if (std::exchange(held_[slot], y) != y) enlarge(job_, job_.ycbcr[c], y, samples);
    return samples;
  }

  const ToRgbJob& job_;
  const size_t length_;
  Block block_;
  int held_[4] = {-1, -1, -1, -1};
};

#if PS_WIDE_X86
// Converts rows of 8-bit planes to interleaved pixels without leaving the registers.
class RowDecoder {
 public:
  explicit RowDecoder(const ToRgbJob& job) : job_(job), layout_(job.rgb) {
    const int channels = job.rgb[0].channels;
    byPixel_ = lanesOf<uint8_t>([&](int i) { return 4 * layout_.channelAt(i % 16 % channels) + i % 16 / channels; });
    closeUp_ = lanesOf<int32_t>([](int i) { return (i + i / 3) % kLanes<int32_t>; });
  }

  bool covers() const { return layout_.interleaved && !job_.nppRecipe && job_.ycbcr[0].channels == 1; }

  template <int kChannels>
  void decode(const Between<float> rows, int y) const {
    const VectorRow red(job_.matrix[0]), green(job_.matrix[1]), blue(job_.matrix[2]);
    const auto low = splat(uint8_t(job_.limits.low)), high = splat(uint8_t(job_.limits.high)), byPixel = byPixel_;
    const auto closeUp = closeUp_;
    const auto isFourth = hn::BitCast(Tag<uint8_t>(), splat(0xff000000)) != splat<uint8_t>(0);
    const auto fraction = splat(rows.down.fraction);
    const uint8_t* luma = job_.ycbcr[0].row<uint8_t>(y);
    uint8_t* pixels = layout_.row(y);
    const auto pixelsAt = [&](int x) __attribute__((always_inline)) {
      const auto mix = [&](const float* above, const float* below) {
        return fused(fraction, loadVector(below + x) - loadVector(above + x), loadVector(above + x));
      };
      const Vec<float> ycbcr[3] = {loadAs<float>(luma + x), mix(rows.cb[0], rows.cb[1]), mix(rows.cr[0], rows.cr[1])};
      const auto third = blue.codes(ycbcr);
      const auto codes = hn::TableLookupBytes(
          hn::Clamp(narrowed<uint8_t>(red.codes(ycbcr), green.codes(ycbcr), third, third), low, high), byPixel);
      // Of three channels, the next store overwrites the excess. A fourth is put back as it was.
      return kChannels == 3 ? pickWords(codes, closeUp)
                            : hn::IfThenElse(isFourth, loadVector(pixels + x * kChannels), codes);
    };
    const int width = job_.rgb[0].width, bytes = (width - 1) * kChannels + 3;
    int x = 0;
    for (; x * kChannels + kLanes<uint8_t> <= bytes; x += kLanes<float>)
      prefetchPast<1>(pixels + x * kChannels), storeVector(pixelsAt(x), pixels + x * kChannels);
    for (; x < width; x += kLanes<float>) {
      const auto last = pixelsAt(x);
      std::memcpy(pixels + x * kChannels, &last, bytes - x * kChannels);
    }
  }

 private:
  const ToRgbJob& job_;
  const PixelLayout layout_;
  Vec<uint8_t> byPixel_;  // Orders a block of four codes of each channel by pixel
  Vec<int32_t> closeUp_;  // Drops the last word of each block
};
#endif

template <class Real>
void convertRow(const ToRgbJob& job, const Between<Real>& rows, int y) {
  const ChromaNeighbours<Real> down = rows.down;
  eachPiece(job.rgb[0].width, y, [&](Piece piece) {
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
#if PS_WIDE_X86
    if constexpr (std::is_same_v<Real, float>)
      if (const RowDecoder decoder(job); decoder.covers()) {
        for (int y = begin; y < end; y++)
          picture.channels == 3 ? decoder.decode<3>(chroma.around(y), y) : decoder.decode<4>(chroma.around(y), y);
        return;
      }
#endif
    for (int y = begin; y < end; y++) convertRow(job, chroma.around(y), y);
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
