// The pixel loops that corrections need beyond the kernels. They run on the CPU whatever the backend.
#pragma once
#include "core/plane.h"

namespace ps::checks {

// Both planes have one size, type and channel count.
struct FlipJob {
  Plane source, target;
  bool horizontal, vertical;
};

// Row y moves right by y * slope pixels, and wraps around. The planes are alike, as for a flip.
struct ShearJob {
  Plane source, target;
  int slope;
};

// With x = (sample - black) / swing: slope * x under the knee, and (scale * x + lift) ^ power * gain + offset from it on.
// BT.2100's curves have other forms, and of those numbers use only `scale`: it turns linear light into their 0..1.
// Values under black mirror those above it.
struct CurveJob {
  enum class Form { power, fromPq, toPq, fromHlg, toHlg } form;
  Channel source, target;  // One size and type
  double black, swing;
  double knee, slope, scale, lift, power, gain, offset;
  Limits limits;
};

// target = source * alpha / opaque. To undo that it divides, but where alpha is 0 the colour stays as it is.
struct PremultiplyJob {
  Channel source, alpha, target;  // One size and type
  double opaque;
  bool undo;
  Limits limits;
};

void flip(const FlipJob& job);
void shear(const ShearJob& job);
void curve(const CurveJob& job);
void premultiply(const PremultiplyJob& job);

}  // namespace ps::checks
