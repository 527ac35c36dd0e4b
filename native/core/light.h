// The stages of a Light, for one pixel. The CPU runs each over a piece of a row, so they are written to vectorise.
#pragma once
#include <algorithm>
#include <cstring>

#include "core/jobs.h"

namespace ps {

struct Colour {
  float r, g, b;
};

PS_SHARED float lesser(float a, float b) { return a < b ? a : b; }
PS_SHARED float greater(float a, float b) { return a > b ? a : b; }

// Negative values mirror the others.
PS_SHARED float curveAt(const float* __restrict__ curve, float value) {
  constexpr int kShift = 23 - kCurveBits, kFirst = (127 + kCurveLeast) << 23, kLast = ((127 + kCurveMost) << 23) - 1;
  int bits;
  std::memcpy(&bits, &value, sizeof bits);
  const int place = std::min(std::max(bits & 0x7fffffff, +kFirst), +kLast) - kFirst;
  const float low = curve[place >> kShift], high = (curve + 1)[place >> kShift];
  return std::copysign(low + (high - low) * (float(place & ((1 << kShift) - 1)) * (1.0f / (1 << kShift))), value);
}

template <int kColumns>
PS_SHARED float weighted(const float (&row)[kColumns], Colour colour) {
  return row[0] * colour.r + row[1] * colour.g + row[2] * colour.b;
}

PS_SHARED Colour mixed(const float (&rows)[3][3], Colour colour) {
  return {weighted(rows[0], colour), weighted(rows[1], colour), weighted(rows[2], colour)};
}

PS_SHARED Colour scaled(Colour colour, float gain, float offset = 0) {
  return {colour.r * gain + offset, colour.g * gain + offset, colour.b * gain + offset};
}

PS_SHARED Colour between(Colour from, Colour to, float share) {
  return {from.r + (to.r - from.r) * share, from.g + (to.g - from.g) * share, from.b + (to.b - from.b) * share};
}

PS_SHARED Colour signalOf(const float (&rows)[3][4], Colour samples) {
  return {weighted(rows[0], samples) + rows[0][3], weighted(rows[1], samples) + rows[1][3],
          weighted(rows[2], samples) + rows[2][3]};
}

// The node under a value from 0 to 1, and the share of the way to the next.
struct GridPlace {
  int node;
  float share;
};

PS_SHARED GridPlace placeOf(float value, int side) {
  const float place = lesser(greater(value, 0), 1) * float(side - 1);
  const int node = int(place) < side - 2 ? int(place) : side - 2;
  return {node, place - float(node)};
}

// Tetrahedral: from one corner of a cell to the opposite one, along the axis with the greatest share first.
PS_SHARED Colour gridAt(const float* __restrict__ grid, int side, int start, Colour signal) {
  const GridPlace r = placeOf(signal.r, side), g = placeOf(signal.g, side), b = placeOf(signal.b, side);
  const int alongR = 3, alongG = 3 * side, alongB = 3 * side * side, across = alongR + alongG + alongB;
  const float most = greater(r.share, greater(g.share, b.share)), least = lesser(r.share, lesser(g.share, b.share));
  const float middle = r.share + g.share + b.share - most - least;
  const int first = start + r.node * alongR + g.node * alongG + b.node * alongB;
  const int second = first + (r.share == most ? alongR : g.share == most ? alongG : alongB);
  const int third = first + across - (b.share == least ? alongB : g.share == least ? alongG : alongR);
  const auto sumOf = [=](const float* of) {
    return of[first] * (1 - most) + of[second] * (most - middle) + of[third] * (middle - least) + of[first + across] * least;
  };
  return {sumOf(grid), sumOf(grid + 1), sumOf(grid + 2)};
}

PS_SHARED Colour inkedAt(const float* __restrict__ grid, int side, Colour inks, float black) {
  const GridPlace place = placeOf(black, side);
  const int slab = 3 * side * side * side;
  return between(gridAt(grid, side, place.node * slab, inks), gridAt(grid, side, (place.node + 1) * slab, inks), place.share);
}

// HLG's system gamma, with BT.2020's luminance.
PS_SHARED Colour brightened(const float* __restrict__ gains, Colour scene) {
  const float luminance[3] = {0.2627f, 0.678f, 0.0593f};
  return scaled(scene, curveAt(gains, greater(weighted(luminance, scene), 0)));
}

// The shoulder of Khronos's PBR Neutral: a peak over 0.76 bends towards 1, and its colour towards white.
PS_SHARED Colour rolledOff(Colour colour) {
  constexpr float kStart = 0.76f, kDesaturation = 0.15f;
  const float peak = greater(greater(colour.r, colour.g), greater(colour.b, kStart));
  const float bent = 1 - (1 - kStart) * (1 - kStart) / (peak + 1 - 2 * kStart);
  const float kept = 1 / (kDesaturation * (peak - bent) + 1);
  return scaled(colour, bent / peak * kept, bent * (1 - kept));
}

// PBR Neutral first takes away what a dielectric reflects.
PS_SHARED Colour withoutGloss(Colour colour) {
  constexpr float kFresnel = 0.04f;
  const float least = lesser(lesser(colour.r, colour.g), lesser(colour.b, 2 * kFresnel));
  return scaled(colour, 1, least * least / (4 * kFresnel) - least);
}

// Stephen Hill's fit of ACES's rendering and sRGB output transforms.
PS_SHARED float acesCurve(float x) {
  return (x * (x + 0.0245786f) - 0.000090537f) / (x * (0.983729f * x + 0.432951f) + 0.238081f);
}

PS_SHARED Colour acesFit(Colour colour) {
  const float into[3][3] = {{0.59719f, 0.35458f, 0.04823f}, {0.076f, 0.90834f, 0.01566f}, {0.0284f, 0.13383f, 0.83777f}};
  const float back[3][3] = {{1.60475f, -0.53108f, -0.07367f}, {-0.10208f, 1.10813f, -0.00605f}, {-0.00327f, -0.07276f, 1.07602f}};
  const Colour wide = mixed(into, colour);
  return mixed(back, {acesCurve(wide.r), acesCurve(wide.g), acesCurve(wide.b)});
}

// NaN becomes `low`.
PS_SHARED Colour limited(Colour colour, float low, float high) {
  return {lesser(greater(colour.r, low), high), lesser(greater(colour.g, low), high), lesser(greater(colour.b, low), high)};
}

PS_SHARED Colour withoutNan(Colour c) { return {c.r == c.r ? c.r : 0, c.g == c.g ? c.g : 0, c.b == c.b ? c.b : 0}; }

// Far past white, yet its square is finite.
constexpr float kBrightest = 1e15f;

// From linear light to 0..1.
PS_SHARED Colour toned(Tone tone, Colour light) {
  Colour colour = limited(light, 0, kBrightest);
  if (tone == Tone::reinhard) colour = {colour.r / (1 + colour.r), colour.g / (1 + colour.g), colour.b / (1 + colour.b)};
  if (tone == Tone::aces) colour = acesFit(colour);
  if (tone == Tone::neutral) colour = withoutGloss(colour);
  if (tone == Tone::neutral || tone == Tone::shoulder) colour = rolledOff(colour);
  return limited(colour, 0, 1);
}

// Runs the stages. `each(stage)` must replace the colour of every pixel i with `stage(colour, i)`, and the colours start
// as samples. `cover` is alpha where the samples are premultiplied and else null, and `under(i)` the light behind pixel i.
template <class Each, class Under>
PS_SHARED void throughLight(const Light& light, const float* black, const float* cover, Each each, Under under) {
  const float *grid = light.grid.data, *decode = light.decode.data, *gains = light.gains.data, *encode = light.encode.data;
  const int side = light.gridSide;
  const auto curved = [](const float* curve) {
    return [=](Colour c, int) { return Colour{curveAt(curve, c.r), curveAt(curve, c.g), curveAt(curve, c.b)}; };
  };
  each([&](Colour c, int) { return signalOf(light.signal, limited(withoutNan(c), -kBrightest, kBrightest)); });
  // A curve applies to straight colours.
  if (cover && decode) each([=](Colour c, int i) { return scaled(c, 1 / (cover[i] > 0 ? cover[i] : 1)); });
  if (grid && black) each([&](Colour c, int i) { return inkedAt(grid, side, c, black[i] * light.blackLine[0] + light.blackLine[1]); });
  else if (grid) each([=](Colour c, int) { return gridAt(grid, side, 0, c); });
  if (decode) each(curved(decode));
  if (gains) each([=](Colour c, int) { return brightened(gains, c); });
  if (cover && decode) each([=](Colour c, int i) { return scaled(c, cover[i] > 0 ? cover[i] : 1); });
  switch (light.tone) {
#define PS_TONE(name) \
  case Tone::name: each([&](Colour c, int) { return toned(Tone::name, mixed(light.gamut, c)); }); break;
    PS_TONE(clip) PS_TONE(shoulder) PS_TONE(reinhard) PS_TONE(aces) PS_TONE(neutral)
#undef PS_TONE
  }
  if (cover) each([=](Colour c, int i) { return scaled(c, 1, under(i) * (1 - lesser(greater(cover[i], 0), 1))); });
  each(curved(encode));
}

}  // namespace ps
