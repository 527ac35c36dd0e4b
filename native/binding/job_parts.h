// Reads what the jobs of several files have in common.
#pragma once
#include "binding/fields.h"
#include "core/jobs.h"

namespace ps::binding {

inline void readBlocks(const Fields& fields, PeakJob& job) {
  fields["source"].channel(job.source, Access::read);
  fields["target"].channel(job.target, Access::write);
  require(job.source.type == job.target.type, "the target must have the source's type");
  fields["left"].indices(job.left, job.target.width, 0, job.source.width - 1);
  fields["right"].indices(job.right, job.target.width, 1, job.source.width);
  fields["top"].indices(job.top, job.target.height, 0, job.source.height - 1);
  fields["bottom"].indices(job.bottom, job.target.height, 1, job.source.height);
}

inline void readScreen(const Fields& fields, Plane& target) {
  fields.plane(target, Access::write, SampleType::u8, 4);
  require(target.pitch % 4 == 0 && fields.lastOffset() % 4 == 0, "the target must be aligned to whole pixels");
}

}  // namespace ps::binding
