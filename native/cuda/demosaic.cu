#include "core/demosaic.h"
#include "cuda/pixels.cuh"

namespace ps::cuda {

void demosaic(const DemosaicJob& job) {
  if (job.edgeAware) eachPixel<greenPixel>(job, job.source);
  eachPixel<demosaicPixel>(job, job.source);
}

}  // namespace ps::cuda
