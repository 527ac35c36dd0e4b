// Registers the kernel of checks/frames.h.
#include "checks/frames.h"

#include "binding/kernels.h"

namespace ps::binding {
namespace {
using namespace checks;

constexpr int kMostFrames = 1024, kMostPlanes = 65535;

void readMask(const Fields& given, Plane& mask, int width, int height) {
  if (!given.present()) return;
  given.plane(mask, Access::read, SampleType::u8, 1);
  require(mask.width == width && mask.height == height, "a mask must be of its plane's size");
}

void readFrames(const Fields& fields, FramesJob& job) {
  job.width = int(fields["width"].integer(1, kMaxSide)), job.height = int(fields["height"].integer(1, kMaxSide));
  readMask(fields["mask"], job.mask, job.width, job.height);
  const Fields parts = fields["parts"], actual = fields["actual"], reference = fields["reference"];
  const int planes = parts.length(1, kMostPlanes), frames = int(fields["frames"].integer(1, kMostFrames));
  job.parts.resize(planes), job.pairs.resize(size_t(planes) * frames);
  int channels = 0;
  for (int index = 0; index < planes; index++) {
    const Fields given = parts.at(index);
    FramesJob::Part& part = job.parts[index];
    part.wanted = int(given["wanted"].integer(0, 15));
    part.across = int(given["subsampling"].at(0).integer(1, 256)), part.down = int(given["subsampling"].at(1).integer(1, 256));
    const int width = (job.width - 1) / part.across + 1, height = (job.height - 1) / part.down + 1;
    readMask(given["mask"], part.mask, width, height);
    for (int at = index; at < planes * frames; at += planes) {
      auto& [ours, theirs] = job.pairs[at];
      actual.at(at).plane(ours, Access::read);
      reference.at(at).plane(theirs, Access::read, ours.type, ours.channels);
      require(ours.width == width && ours.height == height && sameSize(ours, theirs), "the planes must cover the picture");
      require(ours.channels == job.pairs[index].actual.channels, "the frames must be alike");
    }
    channels += job.pairs[index].actual.channels;
  }
  // A plane of figures is no wider than any other, so a frame takes several of its rows.
  fields["totals"].totals(job.totals, kNormsColumns, frames * (channels + 1));
  job.totals.height = frames, job.totals.pitch *= channels + 1;
  require(job.totals.pitch == sizeof(double) * kNormsColumns * (channels + 1), "the totals must be packed");
  fields["sketches"].plane(job.sketches, Access::write, SampleType::f32, 1);
  require(job.sketches.width == 2 * kSketchLength && job.sketches.height == frames, "each frame has two sketches");
}

const Kernel frames("measureFrames", readFrames, measureFrames);

}  // namespace
}  // namespace ps::binding
