// renderPixel, one stage at a time, leaving out the stages that a job does not need.
#include <cstring>

#include "core/render.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/render.cpp"
#include <hwy/foreach_target.h>

#include "cpu/light-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

void shadeAll(const RenderJob& job, Buffer<double> (&samples)[3], int count, uint32_t* HWY_RESTRICT colours) {
  const auto last = splat(double(job.palette.size - 1)), zero = splat(0.0), one = splat(1.0);
  Buffer<int32_t> entries[3];
  for (int c = 0; c < job.count; c++) {
    const double(&row)[4] = job.matrix[c];
    const auto offset = splat(row[3]);
    const double gains[3] = {row[0], row[1], row[2]};
    const bool used[3] = {job.count == 1 || row[0] != 0, job.count > 1 && row[1] != 0, job.count > 1 && row[2] != 0};
    for (int i = 0; i < count; i += kLanes<double>) {
      auto level = offset;
      for (int layer = 0; layer < 3; layer++)
        if (used[layer]) level = level + splat(gains[layer]) * loadVector(samples[layer] + i);
      const auto place = hn::IfThenElseZero(level > zero, hn::Min(level, one)) * last + splat(0.5);
      const hn::Rebind<int32_t, Tag<double>> whole;
      hn::StoreU(hn::DemoteTo(whole, place), whole, entries[c] + i);
    }
  }
  const uint32_t* palette = job.palette.data;
  if (job.count == 1) {
    for (int i = 0; i < count; i++) colours[i] = palette[entries[0][i]];
    return;
  }
  for (int i = 0; i < count; i++)
    colours[i] = 0xff000000 | (palette[entries[0][i]] & 0xff) | (palette[entries[1][i]] & 0xff00) |
                 (palette[entries[2][i]] & 0xff0000);
}

void lightAll(const RenderJob& job, Buffer<double> (&samples)[3], Piece piece, uint32_t* HWY_RESTRICT colours) {
  Buffer<float> levels[3], cover;
  for (int c = 0; c < 3; c++) std::copy_n(samples[job.count == 1 ? 0 : c].samples, piece.count, levels[c].samples);
  if (blendsAsLight(job)) {
    pick<float>(job.alpha, piece, cover);
    for (int i = 0; i < piece.count; i++) cover[i] /= float(job.opaque);
  }
  const auto under = [=](int i) { return checkerboardLight(piece.x + i, piece.y); };
  lightPiece(job.light, piece, blendsAsLight(job) ? cover.samples : nullptr, under, levels);
  const uint32_t* palette = job.palette.data;
  const float last = float(job.palette.size - 1);
  for (int i = 0; i < piece.count; i++) colours[i] = packed(palette, last, {levels[0][i], levels[1][i], levels[2][i]});
}

void showAlpha(const RenderJob& job, Piece piece, uint32_t* HWY_RESTRICT colours) {
  Buffer<double> alpha;
  pick<double>(job.alpha, piece, alpha);
  const double opaque = job.opaque;
  const bool premultiplied = job.premultiplied;
  for (int i = 0; i < piece.count; i++)
    colours[i] = overCheckerboard(colours[i], alpha[i] / opaque, premultiplied, piece.x + i, piece.y);
}

// Finds the few pixels that a line may cross, and leaves those to withContours.
void drawContours(const RenderJob& job, Piece piece, Buffer<double>& own, uint32_t* colours) {
  const int right = piece.x + piece.count;
  own[piece.count] = sampleAt(job.layers[0], right - (right == job.target.width), piece.y);
  Buffer<double> below;
  pick<double>(job.layers[0], {piece.x, piece.y + (piece.y + 1 < job.target.height), piece.count}, below);
  const auto zero = splat(0.0), spacing = splat(job.isoSpacing);
  for (int i = 0; i < piece.count; i += kLanes<double>) {
    const auto here = loadVector(own + i), next = loadVector(own + i + 1), under = loadVector(below + i);
    auto crossed = hn::Or(hn::Xor(here >= zero, next >= zero), hn::Xor(here >= zero, under >= zero));
    if (job.isoSpacing != 0) {
      const auto band = hn::Floor(here / spacing);
      crossed = hn::Or(crossed, hn::Not(hn::And(band == hn::Floor(next / spacing), band == hn::Floor(under / spacing))));
    }
    uint8_t bits[8];
    hn::StoreMaskBits(Tag<double>(), crossed, bits);
    for (unsigned left = bits[0]; left; left &= left - 1)
      if (const int at = i + __builtin_ctz(left); at < piece.count)
        colours[at] = withContours(job, colours[at], own[at], piece.x + at, piece.y);
  }
}

void showFlags(const RenderJob& job, const RenderLayer& layer, const double* samples, int count, uint32_t* colours) {
  if (!(job.flagNonFinite && isFloat(layer.source.type)) && layer.legal.low == -INFINITY && layer.legal.high == INFINITY)
    return;
  const auto low = splat(layer.legal.low), high = splat(layer.legal.high);
  for (int i = 0; i < count; i += kLanes<double>) {
    const auto sample = loadVector(samples + i);
    if (hn::AllTrue(Tag<double>(), hn::And(hn::IsFinite(sample), hn::And(sample >= low, sample <= high)))) continue;
    for (int at = i; at < std::min(i + kLanes<double>, count); at++)
      colours[at] = withFlags(job, colours[at], layer, samples[at]);
  }
}

bool isWritten(const RenderJob& job, Piece piece) {
  return piece.x >= job.written[0] && piece.y >= job.written[1] && piece.x + piece.count <= job.written[2] &&
         piece.y < job.written[3];
}

// As most rows do when zoomed in.
bool repeatsRowAbove(const RenderJob& job, int y) {
  const auto repeats = [&](const RenderLayer& layer) { return layer.rows[y] == layer.rows[y - 1]; };
  return !job.alpha.source.present() && !job.contour && job.isoSpacing == 0 && isWritten(job, {0, y, job.target.width}) &&
         y > job.written[1] && std::all_of(job.layers, job.layers + job.count, repeats) &&
         (!job.light.black.source.present() || repeats(job.light.black));
}

void renderPiece(const RenderJob& job, Piece piece) {
  uint32_t* colours = job.target.row<uint32_t>(piece.y) + piece.x;
  Buffer<double> samples[3];
  for (int i = 0; i < job.count; i++) pick<double>(job.layers[i], piece, samples[i]);
  if (hasLight(job)) lightAll(job, samples, piece, colours);
  else shadeAll(job, samples, piece.count, colours);
  if (job.alpha.source.present() && !blendsAsLight(job)) showAlpha(job, piece, colours);
  if (job.contour || job.isoSpacing != 0) drawContours(job, piece, samples[0], colours);
  for (int i = 0; i < job.count; i++) showFlags(job, job.layers[i], samples[i], piece.count, colours);
  if (isWritten(job, piece)) return;
  for (int i = -(piece.x + piece.y) & 7; i < piece.count; i += 8)
    colours[i] = withHatching(job, colours[i], piece.x + i, piece.y);
}

void renderAny(const RenderJob& job) {
  const Plane& target = job.target;
  if constexpr (kPortable) return eachPixel(target, [&](int x, int y) { renderPixel(job, x, y); });
  parallelRows(target.height, size_t(target.width) * 16 * job.count, [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      if (y > begin && repeatsRowAbove(job, y))
        std::memcpy(target.row<uint32_t>(y), target.row<uint32_t>(y - 1), target.rowBytes());
      else eachPiece(target.width, y, [&](Piece piece) { renderPiece(job, piece); });
  });
}

}  // namespace

PS_TARGET_KERNEL(render, RenderJob, renderAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(render, RenderJob)
}
#endif
