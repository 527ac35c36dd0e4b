// A whole image as sRGB, by the stages that draw a pane.
#include "core/light.h"
#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/tone.cpp"
#include <hwy/foreach_target.h>

#include "cpu/light-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

void toneAny(const ToneJob& job) {
  eachPiece(job.targets[0], 96, [&](Piece piece) {
    Buffer<float> colours[3];
    for (int c = 0; c < 3; c++) pick<float>(job.layers[c], piece, colours[c]);
    lightPiece(job.light, piece, nullptr, [](int) { return 0.0f; }, colours);
    const float white = float(job.limits.high);
    EachOfPiece{colours, piece.count}([=](Colour colour, int) { return scaled(colour, white); });
    if (job.count == 1) writeSamples<float>(colours[0], job.limits, job.targets[0], piece);
    else writeThree(colours, job.limits, job.targets, piece);
  });
}

}  // namespace

PS_TARGET_KERNEL(tone, ToneJob, toneAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(tone, ToneJob)
}
#endif
