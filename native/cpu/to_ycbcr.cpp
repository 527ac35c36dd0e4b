// Each function here writes a piece of a chroma row, and the luma under it. Pieces are given in luma columns.
#include "core/colour.h"
#include "core/npp_colour.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/to_ycbcr.cpp"
#include <hwy/foreach_target.h>

#include "cpu/encode-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// The rows that a chroma row averages, and those whose luma goes with it.
struct Rows {
  ChromaFootprint down;
  int top, bottom, end;
  Rows(const ToYcbcrJob& job, int y)
      : down(job.y, y),
        top(y * job.y.factor),
        bottom(std::min(top + job.y.factor, job.rgb[0].height)),
        end(std::max(down.first + down.taps, bottom)) {}
  int weight(int row) const { return row < down.first + down.taps ? down.weight(row - down.first) : 0; }
  bool hasLuma(int row) const { return row >= top && row < bottom; }
};

Piece chromaPiece(const ToYcbcrJob& job, Piece piece) {
  return {piece.x / job.x.factor, piece.y, hwy::DivCeil(piece.count, job.x.factor)};
}

template <class Real, int kFactor>
void convert(const ToYcbcrJob& job, Piece piece) {
  const Rows rows(job, piece.y);
  const Piece chroma = chromaPiece(job, piece);
  const ChromaFootprint across(job.x, chroma.x);
  Buffer<Real> rgb[3], sums[3], result;
  for (auto& sum : sums) std::fill_n(sum.samples, chroma.count, 0);
  for (int row = rows.down.first; row < rows.end; row++) {
    const Piece read{across.first, clamp(row, 0, job.rgb[0].height - 1), chroma.count * kFactor + kFactor / 2 + 1};
    for (int c = 0; c < 3; c++) {
      readClamped<Real>(job.rgb[c], read, rgb[c]);
      for (int tap = 0; tap < across.taps && rows.weight(row); tap++) {
        const Real weight = across.weight(tap) * rows.weight(row);
        for (int i = 0; i < chroma.count; i++) sums[c][i] += weight * rgb[c][i * kFactor + tap];
      }
    }
    if (!rows.hasLuma(row)) continue;
    for (int i = 0, at = piece.x - across.first; i < piece.count; i++, at++)
      result[i] = applyRow(job.matrix[0], {rgb[0][at], rgb[1][at], rgb[2][at]});
    writeSamples<Real>(result, job.limits, job.ycbcr[0], {piece.x, row, piece.count});
  }
  const Real scale = Real(1) / (across.total * rows.down.total);
  for (int c = 1; c < 3; c++) {
    for (int i = 0; i < chroma.count; i++)
      result[i] = applyRow(job.matrix[c], {sums[0][i] * scale, sums[1][i] * scale, sums[2][i] * scale});
    writeSamples<Real>(result, job.limits, job.ycbcr[c], chroma);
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
    for (int c = 1; c < 3; c++)
      for (int i = 0; i < chroma.count; i++)
        for (int tap = 0; tap < kFactor; tap++) sums[c - 1][i] += codes[c][i * kFactor + tap];
  }
  const float samples = float(kFactor * job.y.factor);
  for (int c = 1; c < 3; c++) {
    for (int i = 0; i < chroma.count; i++) codes[c][i] = uint8_t(int(sums[c - 1][i] / samples));
    scatter(codes[c].samples, job.ycbcr[c], chroma);
  }
}

template <int kFactor>
auto converterFor(const ToYcbcrJob& job) {
  return job.nppRecipe ? convertLikeNpp<kFactor> : isEightBit(job) ? convert<float, kFactor> : convert<double, kFactor>;
}

void toYcbcrAny(const ToYcbcrJob& job) {
  if (kPortable || job.x.factor == 3)
    return eachPixel(job.ycbcr[1], [&](int x, int y) {
      job.nppRecipe     ? nppToYcbcrBlock(job, x, y)
      : isEightBit(job) ? toYcbcrBlock<float>(job, x, y)
                        : toYcbcrBlock<double>(job, x, y);
    });
  const auto convertPiece = job.x.factor == 1   ? converterFor<1>(job)
                            : job.x.factor == 2 ? converterFor<2>(job)
                                                : converterFor<4>(job);
  const RowEncoder encodeRow = encoderFor(job);
  const int width = job.rgb[0].width;
  parallelRows(job.ycbcr[1].height, size_t(width) * 4 * job.y.factor * sizeOf(job.rgb[0].type), [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      for (int x = encodeRow ? encodeRow(job, y) : 0; x < width; x += Piece::kMost)
        convertPiece(job, {x, y, std::min(Piece::kMost, width - x)});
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
