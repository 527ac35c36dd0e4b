// A Light over a piece of a row. Included once per target.
#if defined(PS_CPU_LIGHT_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PS_CPU_LIGHT_INL_H
#undef PS_CPU_LIGHT_INL_H
#else
#define PS_CPU_LIGHT_INL_H
#endif

#include "core/light.h"
#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

template <class Real>
void pick(const RenderLayer& layer, Piece piece, Real* HWY_RESTRICT samples) {
  withType(layer.source.type, [&](auto sample) {
    const auto* row = layer.source.row<decltype(sample)>(layer.rows[piece.y]);
    const int32_t* columns = layer.columns.data + piece.x;
    const int step = layer.source.channels, count = piece.count;
    decltype(sample) picked[Piece::kMost + 1];
#pragma GCC unroll 4
    for (int i = 0; i < count; i++) picked[i] = row[columns[i] * step];
    std::copy_n(picked, count, samples);
  });
}

// The compiler makes vectors of this loop, and has no licence to change a bit of its results.
struct EachOfPiece {
  Buffer<float> (&colours)[3];
  int count;

  template <class Stage>
  HWY_NOINLINE HWY_FLATTEN void operator()(Stage stage) const {
    float *r = colours[0], *g = colours[1], *b = colours[2];
    const int end = count;
#pragma GCC ivdep
    for (int i = 0; i < end; i++) {
      const Colour colour = stage(Colour{r[i], g[i], b[i]}, i);
      r[i] = colour.r, g[i] = colour.g, b[i] = colour.b;
    }
  }
};

// `colours` go from samples to sRGB's 0..1.
template <class Under>
void lightPiece(const Light& light, Piece piece, const float* cover, Under under, Buffer<float> (&colours)[3]) {
  Buffer<float> black;
  const bool hasInks = light.black.source.present();
  if (hasInks) pick<float>(light.black, piece, black);
  throughLight(light, hasInks ? black.samples : nullptr, cover, EachOfPiece{colours, piece.count}, under);
}

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
