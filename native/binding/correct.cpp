// Registers the kernels of checks/correct.h.
#include "checks/correct.h"

#include "binding/kernels.h"

namespace ps::binding {
namespace {

using namespace checks;

void requireAlike(const Plane& source, const Plane& target) {
  require(sameSize(source, target) && source.type == target.type, "source and target must share a size and type");
}

template <class Job>
void readPlanes(const Fields& fields, Job& job) {
  fields["source"].plane(job.source, Access::read);
  fields["target"].plane(job.target, Access::write, job.source.type, job.source.channels);
  requireAlike(job.source, job.target);
}

void readShear(const Fields& fields, ShearJob& job) {
  readPlanes(fields, job);
  job.slope = int(fields["slope"].integer(-kMaxSide, kMaxSide));
}

void readFlip(const Fields& fields, FlipJob& job) {
  readPlanes(fields, job);
  job.horizontal = fields["horizontal"].flag();
  job.vertical = fields["vertical"].flag();
}

template <class Job>
void readMapping(const Fields& fields, Job& job) {
  fields["source"].channel(job.source, Access::read);
  fields["target"].channel(job.target, Access::write);
  requireAlike(job.source, job.target);
  job.limits = fields["limits"].limitsFor(job.target.type);
}

void readCurve(const Fields& fields, CurveJob& job) {
  readMapping(fields, job);
  job.black = fields["black"].number();
  job.swing = fields["swing"].number();
  job.form = CurveJob::Form(fields["form"].choice({"power", "fromPq", "toPq", "fromHlg", "toHlg"}));
  job.scale = fields["scale"].number();
  if (job.form != CurveJob::Form::power) return;
  job.knee = fields["knee"].number();
  job.slope = fields["slope"].number();
  job.lift = fields["lift"].number();
  job.power = fields["power"].number();
  job.gain = fields["gain"].number();
  job.offset = fields["offset"].number();
}

void readPremultiply(const Fields& fields, PremultiplyJob& job) {
  readMapping(fields, job);
  fields["alpha"].channel(job.alpha, Access::read);
  requireAlike(job.alpha, job.target);
  job.opaque = fields["opaque"].number();
  job.undo = fields["undo"].flag();
}

const Kernel kernels[] = {
    {"flip", readFlip, flip},
    {"shear", readShear, shear},
    {"curve", readCurve, curve},
    {"premultiply", readPremultiply, premultiply},
};

}  // namespace
}  // namespace ps::binding
