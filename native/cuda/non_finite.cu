#include "core/non_finite.h"
#include "cuda/pixels.cuh"

namespace ps::cuda {

void findNonFinite(const NonFiniteJob& job) { eachPixel<searchBlock>(job, job.target); }

}  // namespace ps::cuda
