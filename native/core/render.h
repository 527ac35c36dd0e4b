// One screen pixel of a pane. Colours are 0xAABBGGRR, which is RGBA in memory.
#pragma once
#include "core/light.h"

namespace ps {

constexpr uint32_t kNanColour = 0xffff00ff, kInfiniteColour = 0xffffff00;
constexpr uint32_t kBelowColour = 0xffff6020, kAboveColour = 0xff2020ff;
constexpr uint32_t kContourColour = 0xff101010, kHatchColour = 0xff909090;

// `share` of `over` runs from 0 to 256.
PS_SHARED uint32_t blend(uint32_t under, uint32_t over, uint32_t share) {
  const uint32_t redBlue = ((under & 0xff00ff) * (256 - share) + (over & 0xff00ff) * share) >> 8;
  const uint32_t green = ((under & 0xff00) * (256 - share) + (over & 0xff00) * share) >> 8;
  return 0xff000000 | (redBlue & 0xff00ff) | (green & 0xff00);
}

PS_SHARED uint32_t checkerboard(int x, int y) { return (x ^ y) & 8 ? 0xff505050 : 0xff787878; }

// The same greys in linear light.
PS_SHARED float checkerboardLight(int x, int y) { return (x ^ y) & 8 ? 0.08022f : 0.18782f; }

// Premultiplied colour is added to what shows through, so light where alpha is 0 shows too.
PS_SHARED uint32_t overCheckerboard(uint32_t colour, double cover, bool premultiplied, int x, int y) {
  const uint32_t shown = blend(checkerboard(x, y), premultiplied ? 0 : colour, uint32_t(clamp(cover, 0.0, 1.0) * 256));
  if (!premultiplied) return shown;
  uint32_t sum = 0xff000000;
  for (int shift = 0; shift < 24; shift += 8) sum |= clamp((shown >> shift & 255) + (colour >> shift & 255), 0u, 255u) << shift;
  return sum;
}

PS_SHARED double sampleAt(const RenderLayer& layer, int x, int y) {
  return load(layer.source, layer.columns[x], layer.rows[y]);
}

PS_SHARED uint32_t paletteAt(const RenderJob& job, double level) {
  return job.palette[size_t(clamp(level, 0.0, 1.0) * double(job.palette.size - 1) + 0.5)];
}

PS_SHARED uint32_t shade(const RenderJob& job, const double (&samples)[3]) {
  if (job.count == 1) return paletteAt(job, job.matrix[0][0] * samples[0] + job.matrix[0][3]);
  uint32_t colour = 0xff000000;
  for (int c = 0; c < 3; c++) {
    double level = job.matrix[c][3];
    for (int i = 0; i < 3; i++) level += job.matrix[c][i] == 0 ? 0 : job.matrix[c][i] * samples[i];
    colour |= paletteAt(job, level) & (0xffu << 8 * c);
  }
  return colour;
}

PS_SHARED bool hasLight(const RenderJob& job) { return job.light.encode.size > 0; }

// Premultiplied light goes over the checkerboard before it is encoded.
PS_SHARED bool blendsAsLight(const RenderJob& job) { return hasLight(job) && job.premultiplied && job.alpha.source.present(); }

PS_SHARED int entryOf(float level, float last) { return int(lesser(greater(level, 0), 1) * last + 0.5f); }

PS_SHARED uint32_t packed(const uint32_t* __restrict__ palette, float last, Colour colour) {
  return 0xff000000 | (palette[entryOf(colour.r, last)] & 0xff) | (palette[entryOf(colour.g, last)] & 0xff00) |
         (palette[entryOf(colour.b, last)] & 0xff0000);
}

PS_SHARED uint32_t shadeLight(const RenderJob& job, const double (&samples)[3], int x, int y) {
  const bool hasInks = job.light.black.source.present(), blends = blendsAsLight(job), isGrey = job.count == 1;
  const float black = hasInks ? float(sampleAt(job.light.black, x, y)) : 0;
  const float cover = blends ? float(sampleAt(job.alpha, x, y)) / float(job.opaque) : 1;
  Colour colour = {float(samples[0]), float(samples[isGrey ? 0 : 1]), float(samples[isGrey ? 0 : 2])};
  throughLight(job.light, hasInks ? &black : nullptr, blends ? &cover : nullptr,
               [&](auto stage) { colour = stage(colour, 0); }, [=](int) { return checkerboardLight(x, y); });
  return packed(job.palette.data, float(job.palette.size - 1), colour);
}

// A line runs where the first layer crosses a level between this screen pixel and the next, so it is one pixel wide.
PS_SHARED uint32_t withContours(const RenderJob& job, uint32_t colour, double own, int x, int y) {
  const double right = sampleAt(job.layers[0], x + (x + 1 < job.target.width), y);
  const double below = sampleAt(job.layers[0], x, y + (y + 1 < job.target.height));
  if (job.contour && ((own >= 0) != (right >= 0) || (own >= 0) != (below >= 0))) return kContourColour;
  if (job.isoSpacing == 0) return colour;
  const double band = std::floor(own / job.isoSpacing);
  const bool crossed = band != std::floor(right / job.isoSpacing) || band != std::floor(below / job.isoSpacing);
  return crossed ? blend(colour, kContourColour, 80) : colour;
}

PS_SHARED uint32_t withFlags(const RenderJob& job, uint32_t colour, const RenderLayer& layer, double sample) {
  if (!std::isfinite(sample)) return !job.flagNonFinite ? colour : sample != sample ? kNanColour : kInfiniteColour;
  return sample < layer.legal.low ? kBelowColour : sample > layer.legal.high ? kAboveColour : colour;
}

PS_SHARED uint32_t withHatching(const RenderJob& job, uint32_t colour, int x, int y) {
  const bool written = x >= job.written[0] && y >= job.written[1] && x < job.written[2] && y < job.written[3];
  return written || (x + y) % 8 ? colour : kHatchColour;
}

PS_SHARED void renderPixel(const RenderJob& job, int x, int y) {
  double samples[3] = {};
  for (int i = 0; i < job.count; i++) samples[i] = sampleAt(job.layers[i], x, y);
  uint32_t colour = hasLight(job) ? shadeLight(job, samples, x, y) : shade(job, samples);
  if (job.alpha.source.present() && !blendsAsLight(job))
    colour = overCheckerboard(colour, sampleAt(job.alpha, x, y) / job.opaque, job.premultiplied, x, y);
  if (job.contour || job.isoSpacing != 0) colour = withContours(job, colour, samples[0], x, y);
  for (int i = 0; i < job.count; i++) colour = withFlags(job, colour, job.layers[i], samples[i]);
  job.target.row<uint32_t>(y)[x] = withHatching(job, colour, x, y);
}

}  // namespace ps
