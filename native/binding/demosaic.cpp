#include "core/demosaic.h"

#include "binding/kernels.h"

namespace ps::binding {
namespace {

void readDemosaic(const Fields& fields, DemosaicJob& job) {
  fields["source"].channel(job.source, Access::read);
  require(job.source.width >= 2 && job.source.height >= 2, "a mosaic needs a whole block");
  for (int c = 0; c < 3; c++) {
    fields["target"].at(c).channel(job.target[c], Access::write);
    require(sameSize(job.target[c], job.source) && job.target[c].type == job.target[0].type, "the targets must be alike");
    job.gains[c] = float(fields["gains"].at(c).number());
  }
  job.redX = int(fields["red"].at(0).integer(0, 1));
  job.redY = int(fields["red"].at(1).integer(0, 1));
  job.black = float(fields["black"].number());
  job.edgeAware = fields["green"].present();
  if (job.edgeAware) fields["green"].plane(job.green, Access::write, SampleType::f32, 1);
  require(!job.edgeAware || sameSize(job.green, job.source), "the green plane must have the source's size");
  job.limits = fields["limits"].limitsFor(job.target[0].type);
}

#ifdef PLANESCOPE_CUDA
const Kernel demosaicKernel("demosaic", readDemosaic, cpu::demosaic, cuda::demosaic);
#else
const Kernel demosaicKernel("demosaic", readDemosaic, cpu::demosaic);
#endif

}  // namespace
}  // namespace ps::binding
