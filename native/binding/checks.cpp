// Registers the kernels of checks/checks.h.
#include "checks/checks.h"

#include "binding/kernels.h"

namespace ps::binding {
namespace {
using namespace checks;

void requireAlike(const Plane& a, const Plane& b) {
  require(sameSize(a, b) && a.type == b.type && a.channels == b.channels, "the planes must be alike");
}

void readBytes(const Fields& field, Plane& plane, Access access, const Plane& size) {
  field.plane(plane, access, SampleType::u8, 1);
  require(sameSize(plane, size), "maps and masks must be of the picture's size");
}

void readMask(const Fields& fields, Plane& mask, const Plane& size) {
  if (fields["mask"].present()) readBytes(fields["mask"], mask, Access::read, size);
}

void readMark(const Fields& fields, MarkJob& job) {
  fields["actual"].plane(job.actual, Access::read);
  fields["reference"].plane(job.reference, Access::read);
  requireAlike(job.actual, job.reference);
  job.wanted = int(fields["wanted"].integer(0, 15));
  job.across = int(fields["subsampling"].at(0).integer(1, 256));
  job.down = int(fields["subsampling"].at(1).integer(1, 256));
  job.clear = fields["clear"].flag();
  fields["map"].plane(job.map, Access::write, SampleType::u8, 1);
  require((job.map.width - 1) / job.across + 1 == job.actual.width && (job.map.height - 1) / job.down + 1 == job.actual.height,
          "the planes must cover the map");
  readMask(fields, job.mask, job.map);
}

void readSeen(const Fields& fields, SeenPair& job) {
  fields["actual"].plane(job.actual, Access::read);
  fields["reference"].plane(job.reference, Access::read);
  requireAlike(job.actual, job.reference);
  job.range = fields["range"].limits();
  job.premultiplied = fields["premultiplied"].flag();
  readBytes(fields["map"], job.map, Access::write, job.actual);
}

void readPerceive(const Fields& fields, PerceiveJob& job) {
  readSeen(fields, job);
  job.threshold = fields["threshold"].number();
  job.antialiasing = fields["antialiasing"].flag();
}

void readShifts(const Fields& fields, ShiftsJob& job) {
  readSeen(fields, job);
  job.visible = fields["visible"].number();
  job.leastPixels = fields["leastPixels"].integer(1, kMaxPixels);
  readMask(fields, job.mask, job.map);
  fields["count"].totals(job.count, 1);
  fields["areas"].totals(job.areas, kRegionColumns + 4, int(fields["areas"]["height"].integer(1, kMaxSide)));
}

void readRegions(const Fields& fields, RegionsJob& job) {
  fields["map"].plane(job.map, Access::read, SampleType::u8, 1);
  fields["counts"].totals(job.counts, kChangeKinds + 1);
  fields["regions"].totals(job.regions, kRegionColumns, int(fields["regions"]["height"].integer(1, kMaxSide)));
}

void readSsim(const Fields& fields, SsimJob& job) {
  fields["actual"].channel(job.actual, Access::read);
  fields["reference"].channel(job.reference, Access::read);
  requireAlike(job.actual, job.reference);
  job.range = fields["range"].limits();
  readMask(fields, job.mask, job.actual);
  fields["totals"].totals(job.totals, 2);
}

void readPaint(const Fields& fields, PaintJob& job) {
  fields["backdrop"].channel(job.backdrop, Access::read);
  job.range = fields["range"].limits();
  readBytes(fields["map"], job.map, Access::read, job.backdrop);
  readMask(fields, job.mask, job.backdrop);
  readBytes(fields["target"], job.target, Access::write, job.backdrop);
}

const Kernel kernels[] = {
    {"markChanges", readMark, markChanges},
    {"perceive", readPerceive, perceive},
    {"findShifts", readShifts, findShifts},
    {"findRegions", readRegions, findRegions},
    {"ssim", readSsim, ssim},
    {"paintChanges", readPaint, paintChanges},
};

}  // namespace
}  // namespace ps::binding
