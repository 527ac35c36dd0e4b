// The mean and deviation of samples whose sum a double cannot hold, such as small values between -FLT_MAX and FLT_MAX.
#pragma once
#include "core/plane.h"

namespace ps::cpu {

// totals: the mean and the standard deviation of the finite samples, of which there must be one.
struct MomentsJob {
  Channel source;
  Plane totals;
};

void moments(const MomentsJob& job);

}  // namespace ps::cpu
