// 8-bit RGB to 8-bit Y'CbCr planes without leaving the registers. Included once per target, by to_ycbcr.cpp alone.
#include "cpu/colour-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

// Converts the start of chroma row y and the luma under it, and says how many luma columns that was.
using RowEncoder = int (*)(const ToYcbcrJob& job, int y);

#if PS_WIDE_X86
// Reads a vector of pixels that lie kChannels apart; with 1, from three planes.
template <int kChannels>
class PixelReader {
 public:
  HWY_INLINE PixelReader(const Channel (&rgb)[3], int y) {
    const PixelLayout layout(rgb);
    const auto words = hn::Iota(Tag<int32_t>(), 0);
    spread_ = words - hn::ShiftRight<2>(words);
    for (int c = 0; c < 3; c++) {
      rows_[c] = kChannels == 1 ? rgb[c].row<uint8_t>(y) : layout.row(y), pitches_[c] = rgb[c].pitch;
      bytes_[c] = (words & splat(3)) * splat(kChannels) + splat(int32_t(0x80808000) + layout.places[c]);
    }
  }

  HWY_INLINE void read(int x, int below, Vec<float> (&rgb)[3]) const {
    if constexpr (kChannels == 1) {
      for (int c = 0; c < 3; c++) rgb[c] = loadAs<float>(rows_[c] + below * pitches_[c] + x);
    } else {
      const uint8_t* from = rows_[0] + below * pitches_[0] + x * kChannels;
      auto pixels = loadVector(from);
      if constexpr (kChannels == 3) {
        const hn::Half<Tag<uint8_t>> half;
        pixels = HWY_TARGET == HWY_AVX2 ? hn::Combine(Tag<uint8_t>(), hn::LoadU(half, from + 12), hn::LoadU(half, from))
                                        : pickWords(pixels, spread_);
      }
      for (int c = 0; c < 3; c++) rgb[c] = hn::ConvertTo(Tag<float>(), hn::TableLookupBytesOr0(pixels, bytes_[c]));
    }
  }

  HWY_INLINE void prefetch(int x, int below) const {
    if constexpr (kChannels > 1) prefetchPast<kChannels * kLanes<uint8_t>>(rows_[0] + below * pitches_[0] + x * kChannels);
  }

 private:
  const uint8_t* rows_[3];
  size_t pitches_[3];
  Vec<int32_t> spread_;    // Moves each 12 bytes to a 16-byte block of their own
  Vec<int32_t> bytes_[3];  // Pick one channel out of a block
};

// What a chroma sample takes from a row: one pixel, two, or three weighted 1, 2, 1.
enum class Across { each, pairs, cosited };

template <int kChannels, Across kAcross, int kRows>
int encodeRow(const ToYcbcrJob& job, int y) {
  constexpr int kWide = kLanes<float>, kBlocks = kWide / 4, kStep = 4 * kWide;
  const int end = job.rgb[0].width - (kAcross != Across::each && job.rgb[0].width % 2);
  if ((y + 1) * kRows > job.rgb[0].height || end < kStep) return 0;
  const Tag<float> d;
  const PixelReader<kChannels> reader(job.rgb, y * kRows);
  const float scale = 1.f / (kRows * (kAcross == Across::each ? 1 : kAcross == Across::pairs ? 2 : 4));
  const VectorRow luma(job.matrix[0]), chroma[2] = {VectorRow(job.matrix[1], scale), VectorRow(job.matrix[2], scale)};
  const auto low = splat(uint8_t(job.limits.low)), high = splat(uint8_t(job.limits.high));
  // Narrowing four vectors interleaves their blocks.
  const auto inOrder = lanesOf<int32_t>([](int i) { return i % kBlocks * 4 + i / kBlocks; });
  const auto toNextLane = lanesOf<int32_t>([](int i) { return (i + kWide - 1) % kWide; });
  const auto bytes = [&](Vec<int16_t> first, Vec<int16_t> second) {
    return pickWords(hn::Clamp(narrowed<uint8_t>(first, second), low, high), inOrder);
  };
  uint8_t* const lumaRow = job.ycbcr[0].row<uint8_t>(y * kRows);
  uint8_t* const chromaRows[2] = {job.ycbcr[1].row<uint8_t>(y), job.ycbcr[2].row<uint8_t>(y)};
  const size_t lumaPitch = job.ycbcr[0].pitch;
  Vec<float> toLeft[3] = {};  // In the first lane, the column before

  for (int x = 0; x < end; x += kStep) {
    x = std::min(x, end - kStep);  // The last step overlaps the one before
    for (int c = 0; c < 3 && kAcross == Across::cosited && (x == 0 || x == end - kStep); c++) {
      const uint8_t* before = &job.rgb[c].at<uint8_t>(std::max(x - 1, 0), y * kRows);
      toLeft[c] = splat(float(before[0] + (kRows == 2 ? before[job.rgb[c].pitch] : 0)));
    }
    Vec<int16_t> lumas[kRows][2], chromas[2][2];
    Vec<int32_t> halved[2][2];
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
      Vec<float> sums[2][3];
#pragma GCC unroll 2
      for (int row = 0; row < kRows; row++) {
        Vec<float> rgb[2][3];
        for (int i = 0; i < 2; i++) reader.read(x + (2 * half + i) * kWide, row, rgb[i]);
        for (int i = 0; i < 6; i++) sums[i / 3][i % 3] = row ? sums[i / 3][i % 3] + rgb[i / 3][i % 3] : rgb[i / 3][i % 3];
        lumas[row][half] = narrowed<int16_t>(luma.codes(rgb[0]), luma.codes(rgb[1]));
      }
      if constexpr (kAcross == Across::each) {
        for (int c = 0; c < 2; c++) chromas[c][half] = narrowed<int16_t>(chroma[c].codes(sums[0]), chroma[c].codes(sums[1]));
        continue;
      }
      for (int c = 0; c < 3; c++) {
        const auto even = hn::ConcatEven(d, sums[1][c], sums[0][c]), odd = hn::ConcatOdd(d, sums[1][c], sums[0][c]);
        sums[0][c] = even + odd;
        if constexpr (kAcross != Across::cosited) continue;
        const auto moved = pickWords(odd, toNextLane);
        sums[0][c] = sums[0][c] + even + hn::IfThenElse(hn::FirstN(d, 1), toLeft[c], moved);
        toLeft[c] = moved;
      }
      for (int c = 0; c < 2; c++) halved[c][half] = chroma[c].codes(sums[0]);
    }
    for (int row = 0; row < kRows; row++) {
      reader.prefetch(x, row);
      storeVector(bytes(lumas[row][0], lumas[row][1]), lumaRow + row * lumaPitch + x);
    }
    if constexpr (kAcross == Across::each) {
      for (int c = 0; c < 2; c++) storeVector(bytes(chromas[c][0], chromas[c][1]), chromaRows[c] + x);
    } else {
      const auto both = bytes(narrowed<int16_t>(halved[0][0], halved[0][1]), narrowed<int16_t>(halved[1][0], halved[1][1]));
      const hn::Half<Tag<uint8_t>> halfWide;
      hn::StoreU(hn::LowerHalf(halfWide, both), halfWide, chromaRows[0] + x / 2);
      hn::StoreU(hn::UpperHalf(halfWide, both), halfWide, chromaRows[1] + x / 2);
    }
  }
  return end;
}

template <int kChannels, int kRows>
RowEncoder encoderFor(ChromaAxis x) {
  if (x.factor == 1) return encodeRow<kChannels, Across::each, kRows>;
  return x.cosited ? encodeRow<kChannels, Across::cosited, kRows> : encodeRow<kChannels, Across::pairs, kRows>;
}

// Null for the jobs that this file does not cover.
inline RowEncoder encoderFor(const ToYcbcrJob& job) {
  const auto planar = [](const Channel(&three)[3]) {
    return three[0].channels * three[1].channels * three[2].channels == 1;
  };
  const bool smallBlocks = job.x.factor <= 2 && job.y.factor <= (job.y.cosited ? 1 : 2);
  if (!isEightBit(job) || job.nppRecipe || !smallBlocks || !planar(job.ycbcr)) return nullptr;
  const bool single = job.y.factor == 1;
  if (planar(job.rgb)) return single ? encoderFor<1, 1>(job.x) : encoderFor<1, 2>(job.x);
  if (!PixelLayout(job.rgb).interleaved) return nullptr;
  if (job.rgb[0].channels == 3) return single ? encoderFor<3, 1>(job.x) : encoderFor<3, 2>(job.x);
  return single ? encoderFor<4, 1>(job.x) : encoderFor<4, 2>(job.x);
}
#else
inline RowEncoder encoderFor(const ToYcbcrJob&) { return nullptr; }
#endif

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
