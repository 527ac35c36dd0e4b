// A filtered pixel needs its left neighbour, so one row cannot be vectorised. But it needs the row above only up to
// its own column, so a band of rows can run at once, one in each lane and each a pixel behind the one above it.
#include <libdeflate.h>

#include <cstring>

#include "codecs/png.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "codecs/png_filters.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace ps::codecs::HWY_NAMESPACE {
namespace {

using namespace hwy::HWY_NAMESPACE;

#if HWY_TARGET == HWY_SCALAR
constexpr int kBandRows = 1;
constexpr ScalableTag<uint8_t> bytes;
#else
// A lane holds one cell: a pixel of up to four bytes, or half of a larger one.
using Cells = CappedTag<uint32_t, 16>;
using Bytes8 = Repartition<uint8_t, Cells>;
constexpr Cells cells;
constexpr Bytes8 bytes;
constexpr int kBandRows = MaxLanes(cells);
#endif
using Vector = decltype(Zero(bytes));
// Lanes start before their row and run past its end by less than this.
constexpr size_t kMargin = 192;

struct Band {
  const uint8_t* above;
  const uint8_t* filtered[kBandRows];
  uint8_t* plain[kBandRows];
  uint8_t filters[kBandRows];
};

// The vector form of `paeth` in png.h.
HWY_INLINE Vector paethOf(Vector left, Vector above, Vector corner) {
  const Vector low = Min(left, above), high = Max(left, above);
  const Vector over = SaturatedSub(high, corner), under = SaturatedSub(corner, low);
  const auto isTwice = [](Vector a, Vector b) { return Eq(Min(SaturatedSub(a, b), b), b); };
  return IfThenElse(isTwice(over, under), high, IfThenElse(isTwice(under, over), low, corner));
}

#if HWY_TARGET != HWY_SCALAR
// Each block of 16 bytes comes from, or goes to, every fourth row.
template <class Tag>
HWY_INLINE Vec<Tag> loadBlocks(Tag tag, const uint8_t* const* rows, size_t at) {
  if constexpr (MaxLanes(Tag()) == 16) return LoadU(tag, *rows + at);
  else return Combine(tag, loadBlocks(Half<Tag>(), rows + MaxLanes(Tag()) / 8, at), loadBlocks(Half<Tag>(), rows, at));
}

template <class Tag>
HWY_INLINE void storeBlocks(Tag tag, Vec<Tag> blocks, uint8_t* const* rows, size_t at) {
  if constexpr (MaxLanes(Tag()) == 16) {
    StoreU(blocks, tag, *rows + at);
  } else {
    storeBlocks(Half<Tag>(), LowerHalf(Half<Tag>(), blocks), rows, at);
    storeBlocks(Half<Tag>(), UpperHalf(Half<Tag>(), blocks), rows + MaxLanes(Tag()) / 8, at);
  }
}

template <class Lane>
HWY_INLINE void zip(Vector a, Vector b, Vector& lower, Vector& upper) {
  const Repartition<Lane, Cells> tag;
  lower = BitCast(bytes, InterleaveLower(tag, BitCast(tag, a), BitCast(tag, b)));
  upper = BitCast(bytes, InterleaveUpper(tag, BitCast(tag, a), BitCast(tag, b)));
}

// Within each block, four cells of four rows.
HWY_INLINE void transpose(Vector (&v)[4]) {
  Vector pairs[4];
  zip<uint32_t>(v[0], v[1], pairs[0], pairs[1]);
  zip<uint32_t>(v[2], v[3], pairs[2], pairs[3]);
  zip<uint64_t>(pairs[0], pairs[2], v[0], v[1]);
  zip<uint64_t>(pairs[1], pairs[3], v[2], v[3]);
}

template <int kCellsPerPixel, bool kMixes>
void unfilterBand(Band band, size_t rowBytes, int pixelBytes) {
  const int cellBytes = pixelBytes / kCellsPerPixel;
  alignas(64) uint8_t spreading[16], gathering[16], laneFilters[4 * kBandRows];
  for (int i = 0; i < 16; i++) spreading[i] = i / 4 * cellBytes + i % 4, gathering[i] = (i / cellBytes * 4 + i % cellBytes) % 16;
  const Vector spread = LoadDup128(bytes, spreading), gather = LoadDup128(bytes, gathering);
  alignas(64) int32_t laneAbove[kBandRows], firstCell[kBandRows];
  for (int lane = 0; lane < kBandRows; lane++) {
    band.filtered[lane] -= lane * pixelBytes;
    band.plain[lane] -= lane * pixelBytes;
    std::memset(laneFilters + 4 * lane, band.filters[lane], 4);
    laneAbove[lane] = std::max(lane - 1, 0);
    firstCell[lane] = lane * kCellsPerPixel;
  }
  const auto uses = [&](PngFilter filter) { return Eq(Load(bytes, laneFilters), Set(bytes, filter)); };
  const auto isSub = uses(kSub), isUp = uses(kUp), isAverage = uses(kAverage), isPaeth = uses(kPaeth);
  const auto downOneLane = SetTableIndices(cells, laneAbove);
  const auto topLane = FirstN(cells, 1);
  const RebindToSigned<Cells> numbers;

  Vector lefts[kCellsPerPixel], corners[kCellsPerPixel];
  for (int i = 0; i < kCellsPerPixel; i++) lefts[i] = corners[i] = Zero(bytes);
  const size_t end = rowBytes + (kBandRows - 1) * pixelBytes;
  int cell = 0;
  for (size_t at = 0; at < end; at += 4 * cellBytes, cell += 4) {
    Vector v[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) v[i] = TableLookupBytes(loadBlocks(bytes, band.filtered + i, at), spread);
    transpose(v);
    // Until its row starts, a lane stays at zero.
    if (cell < kBandRows * kCellsPerPixel) {
#pragma GCC unroll 4
      for (int i = 0; i < 4; i++)
        v[i] = AndNot(BitCast(bytes, VecFromMask(numbers, Lt(Set(numbers, cell + i), Load(numbers, firstCell)))), v[i]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) {
      Vector &left = lefts[i % kCellsPerPixel], &corner = corners[i % kCellsPerPixel];
      uint32_t top;
      std::memcpy(&top, band.above + at + i * cellBytes, sizeof top);
      const Vector above = BitCast(bytes, IfThenElse(topLane, Set(cells, top), TableLookupLanes(BitCast(cells, left), downOneLane)));
      Vector prediction = IfThenElse(isUp, above, IfThenElseZero(isSub, left));
      if constexpr (kMixes) {
        const Vector mean = Sub(AverageRound(left, above), And(Xor(left, above), Set(bytes, 1)));
        prediction = IfThenElse(isPaeth, paethOf(left, above, corner), IfThenElse(isAverage, mean, prediction));
      }
      corner = above;
      left = v[i] = Add(v[i], prediction);
    }
    transpose(v);
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++) storeBlocks(bytes, TableLookupBytes(v[i], gather), band.plain + i, at);
  }
}

#endif

// The plain row may start before the filtered one and overlap it.
void unfilterRow(int filter, const uint8_t* filtered, const uint8_t* above, uint8_t* plain, size_t rowBytes, size_t pixelBytes) {
  if (filter == kNone) return void(std::memmove(plain, filtered, rowBytes));
  size_t i = 0;
  for (; filter == kUp && i + Lanes(bytes) <= rowBytes; i += Lanes(bytes))
    StoreU(Add(LoadU(bytes, filtered + i), LoadU(bytes, above + i)), bytes, plain + i);
  for (; i < rowBytes; i++) {
    const uint8_t left = i < pixelBytes ? 0 : plain[i - pixelBytes], corner = i < pixelBytes ? 0 : above[i - pixelBytes];
    const int predictions[] = {0, left, above[i], (left + above[i]) / 2, paeth(left, above[i], corner)};
    plain[i] = filtered[i] + predictions[filter];
  }
}

}  // namespace

uint32_t unfilterAll(uint8_t* data, size_t rowBytes, int rows, int pixelBytes, uint32_t adler) {
  // An odd number of cache lines keeps the rows of a band out of each other's cache sets.
  const size_t pitch = ((rowBytes + 2 * kMargin) / 64 + 1) / 2 * 128 + 64;
  const Block scratch(Side::host, (kBandRows + 1) * pitch);
  const uint8_t* zeros = static_cast<uint8_t*>(std::memset(scratch.as(), 0, pitch)) + kMargin;
  const auto filterOf = [&](int y) { return data[y * (rowBytes + 1)]; };
  for (int y = 0, count; y < rows; y += count) {
    const bool alone = filterOf(y) == kNone || filterOf(y) == kUp || rowBytes < 16 || kBandRows == 1;
    count = alone ? 1 : std::min(kBandRows, rows - y);
    adler = libdeflate_adler32(adler, data + y * (rowBytes + 1), count * (rowBytes + 1));
    Band band;
    band.above = y ? data + (y - 1) * rowBytes : zeros;
    uint8_t greatest = 0;
    for (int lane = 0; lane < (alone ? 1 : kBandRows); lane++) {
      band.filters[lane] = lane < count ? filterOf(y + lane) : uint8_t{kNone};
      band.filtered[lane] = lane < count ? data + (y + lane) * (rowBytes + 1) + 1 : zeros;
      band.plain[lane] = scratch.as<uint8_t>() + (lane + 1) * pitch + kMargin;
      greatest = std::max(greatest, band.filters[lane]);
    }
    if (greatest > kPaeth) throw Damaged("a row has an unknown filter");
    if (alone) {
      unfilterRow(greatest, band.filtered[0], band.above, data + y * rowBytes, rowBytes, pixelBytes);
      continue;
    }
#if HWY_TARGET != HWY_SCALAR
    const auto run = pixelBytes > 4 ? unfilterBand<2, true> : greatest > kUp ? unfilterBand<1, true> : unfilterBand<1, false>;
    run(band, rowBytes, pixelBytes);
    for (int lane = 0; lane < count; lane++) std::memcpy(data + (y + lane) * rowBytes, band.plain[lane], rowBytes);
#endif
  }
  return adler;
}

void filterAll(const uint8_t* row, const uint8_t* above, size_t rowBytes, size_t pixelBytes, uint8_t* filtered) {
  size_t i = 0;
  for (; i < pixelBytes; i++) filtered[i] = row[i] - above[i];
  for (; i < rowBytes; i += Lanes(bytes)) {
    const Vector prediction = paethOf(LoadU(bytes, row + i - pixelBytes), LoadU(bytes, above + i), LoadU(bytes, above + i - pixelBytes));
    StoreU(Sub(LoadU(bytes, row + i), prediction), bytes, filtered + i);
  }
}

}  // namespace ps::codecs::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::codecs {

HWY_EXPORT(unfilterAll);
HWY_EXPORT(filterAll);

uint32_t unfilter(uint8_t* data, size_t rowBytes, int rows, int pixelBytes, uint32_t adler) {
  return HWY_DYNAMIC_DISPATCH(unfilterAll)(data, rowBytes, rows, pixelBytes, adler);
}

void filterPaeth(const uint8_t* row, const uint8_t* above, size_t rowBytes, size_t pixelBytes, uint8_t* filtered) {
  HWY_DYNAMIC_DISPATCH(filterAll)(row, above, rowBytes, pixelBytes, filtered);
}

}  // namespace ps::codecs
#endif
