// Each function here writes a piece of a chroma row, and the luma under it. Pieces are given in luma columns.
#include <cstring>

#include "core/colour.h"
#include "core/npp_colour.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/to_ycbcr.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {


// The rows that a chroma row averages, and those whose luma goes with it.
struct Rows {
  ChromaFootprint down;
  int top, bottom, end;
  Rows(const ToYcbcrJob& job, int y)
      : down(job.y, y), top(y * job.y.factor), bottom(std::min(top + job.y.factor, job.rgb[0].height)),
        end(std::max(down.first + down.taps, bottom)) {}
  int weight(int row) const { return row < down.first + down.taps ? down.weight(row - down.first) : 0; }
  bool hasLuma(int row) const { return row >= top && row < bottom; }
};

Piece chromaPiece(const ToYcbcrJob& job, Piece piece) {
  return {piece.x / job.x.factor, piece.y, hwy::DivCeil(piece.count, job.x.factor)};
}

template <int kFactor>
void convertWide(const ToYcbcrJob& job, Piece piece) {
  const Rows rows(job, piece.y);
  const Piece chroma = chromaPiece(job, piece);
  const ChromaFootprint across(job.x, chroma.x);
  Buffer<double> rgb[3], sums[3], result;
  for (auto& sum : sums) std::fill_n(sum.samples, chroma.count, 0);
  for (int row = rows.down.first; row < rows.end; row++) {
    const Piece read{across.first, clamp(row, 0, job.rgb[0].height - 1), chroma.count * kFactor + kFactor / 2 + 1};
    for (int c = 0; c < 3; c++) {
      readClamped<double>(job.rgb[c], read, rgb[c]);
      for (int tap = 0; tap < across.taps && rows.weight(row); tap++) {
        const double weight = across.weight(tap) * rows.weight(row);
        for (int i = 0; i < chroma.count; i++) sums[c][i] += weight * rgb[c][i * kFactor + tap];
      }
    }
    if (!rows.hasLuma(row)) continue;
    for (int i = 0, at = piece.x - across.first; i < piece.count; i++, at++)
      result[i] = applyRow(job.matrix[0], {rgb[0][at], rgb[1][at], rgb[2][at]});
    writeSamples<double>(result, job.limits, job.ycbcr[0], {piece.x, row, piece.count});
  }
  const double scale = 1.0 / (across.total * rows.down.total);
  for (int c = 1; c < 3; c++) {
    for (int i = 0; i < chroma.count; i++) result[i] = applyRow(job.matrix[c], {sums[0][i] * scale, sums[1][i] * scale, sums[2][i] * scale});
    writeSamples<double>(result, job.limits, job.ycbcr[c], chroma);
  }
}

// Adds `weight` times the sum of each kFactor bytes.
template <int kFactor>
HWY_INLINE void addBoxes(const uint8_t* bytes, int count, uint16_t weight, uint16_t* HWY_RESTRICT sums) {
  for (int i = 0, end = hwy::RoundUpTo(count, 32); i < end; i++) {
    hwy::UnsignedFromSize<kFactor> box;
    std::memcpy(&box, bytes + i * kFactor, kFactor);
    uint16_t sum = 0;
    for (int byte = 0; byte < kFactor; byte++) sum += box >> 8 * byte & 255;
    sums[i] += weight * sum;
  }
}

template <int kFactor>
void convertLikeNpp(const ToYcbcrJob& job, Piece piece) {
  piece.count -= piece.count % kFactor;
  const int top = piece.y * job.y.factor;
  if (top + job.y.factor > job.rgb[0].height || piece.count == 0) return;
  const Piece chroma = chromaPiece(job, piece);
  const NppColour colour(job);
  Buffer<uint8_t> buffers[3], codes[3];
  Buffer<uint16_t> sums[2] = {};
  for (Piece line{piece.x, top, piece.count}; line.y < top + job.y.factor; line.y++) {
    const uint8_t* rgb[3];
    for (int c = 0; c < 3; c++) rgb[c] = gather(job.rgb[c], line, buffers[c]);
    for (int i = 0; i < line.count; i++) {
      int ycbcr[3];
      colour.toYcbcr(rgb[0][i], rgb[1][i], rgb[2][i], ycbcr);
      for (int c = 0; c < 3; c++) codes[c][i] = uint8_t(ycbcr[c]);
    }
    scatter(codes[0].samples, job.ycbcr[0], line);
    for (int c = 1; c < 3; c++) addBoxes<kFactor>(codes[c], chroma.count, 1, sums[c - 1]);
  }
  const float samples = float(kFactor * job.y.factor);
  for (int c = 1; c < 3; c++) {
    for (int i = 0; i < chroma.count; i++) codes[c][i] = uint8_t(int(sums[c - 1][i] / samples));
    scatter(codes[c].samples, job.ycbcr[c], chroma);
  }
}

#if HWY_TARGET != HWY_SCALAR
// A row of the matrix, applied to samples that stay packed in 32-bit lanes, so that widening them needs no shuffles.
struct PackedRow {
  Vec<float> factors[4], low, high;
  bool mayLeaveLimits;

  // `scale` is a power of two, so it rounds alike in the factors and in the samples.
  PackedRow(const double (&row)[4], float scale, Limits limits) : low(splat(float(limits.low))), high(splat(float(limits.high))) {
    double least = row[3], most = row[3];
    for (int c = 0; c < 3; c++) factors[c] = splat(float(row[c]) * scale), (row[c] < 0 ? least : most) += 255 * row[c];
    factors[3] = splat(float(row[3]));
    mayLeaveLimits = !(least > limits.low - 0.4 && most < limits.high + 0.4);
  }

  template <class T, bool kClamp>
  void apply(const T* const (&rgb)[3], int count, uint8_t* codes) const {
    constexpr int kBits = 8 * sizeof(T), kPerLane = 32 / kBits;
    const Tag<int32_t> whole;
    const Tag<uint32_t> words;
    const T *const red = rgb[0], *const green = rgb[1], *const blue = rgb[2];
    const PackedRow row = *this;
    for (int i = 0; i < count; i += kLanes<T>) {
      const Vec<T> packed[3] = {loadVector(red + i), loadVector(green + i), loadVector(blue + i)};
      auto result = hn::Zero(whole);
#pragma GCC unroll 4
      for (int part = 0; part < kPerLane; part++) {
        const auto pick = hn::Set(words, (0x80808080u << kBits) | (sizeof(T) == 1 ? part : 0x0100 + 0x0202 * part));
        const auto bytes = hn::BitCast(Tag<uint8_t>(), pick + (hn::Iota(words, 0) & splat(3u)) * splat(sizeof(T) == 1 ? 4u : 0x0404u));
        auto value = row.factors[3];
        for (int c = 2; c >= 0; c--) {
          const auto sample = hn::TableLookupBytesOr0(hn::BitCast(Tag<uint8_t>(), packed[c]), bytes);
          value = fused(row.factors[c], hn::ConvertTo(Tag<float>(), hn::BitCast(whole, sample)), value);
        }
        if constexpr (kClamp) value = hn::Min(hn::Max(value, row.low), row.high);
        const auto code = truncated(value + splat(0.5f));
        result = part ? result | hn::ShiftLeftSame(code, kBits * part) : code;
      }
      const hn::Rebind<uint8_t, Tag<T>> narrow;
      if constexpr (sizeof(T) == 1) storeVector(hn::BitCast(narrow, result), codes + i);
      else hn::StoreU(hn::DemoteTo(narrow, hn::BitCast(Tag<int16_t>(), result)), narrow, codes + i);
    }
  }

  template <class T>
  void write(const T* const (&rgb)[3], const Channel& target, Piece piece) const {
    Buffer<uint8_t> buffer;
    const bool direct = target.channels == 1 && piece.count % kLanes<T> == 0;
    uint8_t* codes = direct ? &target.at<uint8_t>(piece.x, piece.y) : buffer.samples;
    mayLeaveLimits ? apply<T, true>(rgb, piece.count, codes) : apply<T, false>(rgb, piece.count, codes);
    if (!direct) scatter(codes, target, piece);
  }
};

// Like gather, but the piece may reach past either end of the row, whose edge then repeats.
const uint8_t* gatherClamped(const Channel& source, Piece piece, Buffer<uint8_t>& buffer) {
  const int before = std::max(-piece.x, 0), inside = std::min(piece.count, source.width - piece.x) - before;
  const void* samples = gather(source, {piece.x + before, piece.y, inside}, buffer + before);
  if (inside == piece.count) return static_cast<const uint8_t*>(samples);
  std::memmove(buffer + before, samples, inside);
  std::fill_n(buffer.samples, before, buffer[before]);
  std::fill(buffer + before + inside, buffer + piece.count, buffer[before + inside - 1]);
  return buffer;
}

template <int kFactor>
void convertBytes(const ToYcbcrJob& job, Piece piece) {
  const Rows rows(job, piece.y);
  const Piece chroma = chromaPiece(job, piece);
  const ChromaFootprint across(job.x, chroma.x);
  const int lead = piece.x - across.first;
  const PackedRow luma(job.matrix[0], 1, job.limits);
  Buffer<uint8_t> buffers[3];
  Buffer<uint16_t> sums[3];
  for (auto& sum : sums) std::fill_n(sum.samples, Piece::kMost / kFactor, 0);
  for (int row = rows.down.first; row < rows.end; row++) {
    const Piece read{across.first, clamp(row, 0, job.rgb[0].height - 1), lead + chroma.count * kFactor};
    const uint8_t* rgb[3];
    for (int c = 0; c < 3; c++) {
      const uint8_t* samples = gatherClamped(job.rgb[c], read, buffers[c]);
      // A footprint with halved ends is two boxes, one sample apart.
      for (int box = 0; box <= across.halvedEnds; box++) addBoxes<kFactor>(samples + box, chroma.count, rows.weight(row), sums[c]);
      rgb[c] = samples + lead;
    }
    if (rows.hasLuma(row)) luma.write(rgb, job.ycbcr[0], {piece.x, row, piece.count});
  }
  for (int c = 1; c < 3; c++)
    PackedRow(job.matrix[c], 1.f / (across.total * rows.down.total), job.limits).write<uint16_t>({sums[0], sums[1], sums[2]}, job.ycbcr[c], chroma);
}

template <int kFactor>
auto converterFor(const ToYcbcrJob& job) {
  return job.nppRecipe ? convertLikeNpp<kFactor> : isEightBit(job) ? convertBytes<kFactor> : convertWide<kFactor>;
}
#endif

void toYcbcrAny(const ToYcbcrJob& job) {
#if HWY_TARGET != HWY_SCALAR
  if (!kPortable && job.x.factor != 3 && job.y.factor != 3) {
    const auto convert = job.x.factor == 1 ? converterFor<1>(job) : job.x.factor == 2 ? converterFor<2>(job) : converterFor<4>(job);
    const Plane pieces{.width = job.rgb[0].width, .height = job.ycbcr[1].height};
    return eachPiece(pieces, 6 * job.y.factor * sizeOf(job.rgb[0].type), [&](Piece piece) { convert(job, piece); });
  }
#endif
  eachPixel(job.ycbcr[1], [&](int x, int y) {
    job.nppRecipe ? nppToYcbcrBlock(job, x, y) : isEightBit(job) ? toYcbcrBlock<float>(job, x, y) : toYcbcrBlock<double>(job, x, y);
  });
}

}  // namespace

PS_TARGET_KERNEL(toYcbcr, ToYcbcrJob, toYcbcrAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(toYcbcr, ToYcbcrJob)
}
#endif
