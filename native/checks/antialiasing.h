// Anti-aliasing detection after Vysniauskas (2009).
#pragma once
#include "checks/checks.h"

namespace ps::checks {

// Excuses those of a run's changed pixels that smooth an edge in either picture.
void excuseAntialiasing(const PerceiveJob& job, int y, int begin, int end);

}  // namespace ps::checks
