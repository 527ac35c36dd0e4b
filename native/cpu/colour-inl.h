// What the two directions of 8-bit colour conversion share. Included once per target, by one file at a time.
#include "core/colour.h"
#include "cpu/rows-inl.h"

#if PS_WIDE_X86
HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

// applyRow and the rounding of quantise(). Narrowing the codes then saturates them.
struct VectorRow {
  Vec<float> factors[4];

  // `scale` is a power of two, so it rounds alike in the factors and in the samples.
  HWY_INLINE explicit VectorRow(const double (&row)[4], float scale = 1) {
    for (int i = 0; i < 4; i++) factors[i] = splat(float(row[i]) * (i < 3 ? scale : 1));
  }

  HWY_INLINE Vec<int32_t> codes(const Vec<float> (&in)[3]) const {
    return truncated(fused(factors[0], in[0], fused(factors[1], in[1], fused(factors[2], in[2], factors[3]))) + splat(0.5f));
  }
};

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
