// Registers the kernels for floats at the ends of their range and beyond.
#include "binding/kernels.h"
#include "core/non_finite.h"
#include "cpu/moments.h"

namespace ps::binding {
namespace {

void readNonFinite(const Fields& fields, NonFiniteJob& job) {
  fields["source"].plane(job.source, Access::read);
  require(isFloat(job.source.type), "only floats can be other than finite");
  job.wanted = int(fields["wanted"].integer(0, 15));
  job.blockWidth = int(fields["blockWidth"].integer(1, NonFiniteJob::kMostBlockPixels));
  job.blockHeight = int(fields["blockHeight"].integer(1, NonFiniteJob::kMostBlockPixels / job.blockWidth));
  fields["target"].plane(job.target, Access::write, SampleType::u8, kNonFiniteFigures);
  require(job.target.width == (job.source.width + job.blockWidth - 1) / job.blockWidth &&
              job.target.height == (job.source.height + job.blockHeight - 1) / job.blockHeight,
          "the target must have a pixel for each block");
}

void readMoments(const Fields& fields, cpu::MomentsJob& job) {
  fields["source"].channel(job.source, Access::read);
  fields["totals"].totals(job.totals, 2);
}

const Kernel nonFiniteKernel("findNonFinite", readNonFinite, cpu::findNonFinite, cuda::findNonFinite);
const Kernel momentsKernel("moments", readMoments, cpu::moments);

}  // namespace
}  // namespace ps::binding
