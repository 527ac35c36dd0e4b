// Registers the kernels of core/jobs.h, which both backends have.
#include "core/jobs.h"

#include <algorithm>

#include "binding/job_parts.h"
#include "binding/kernels.h"
#include "binding/light.h"

namespace ps::binding {
namespace {

constexpr Access kRead = Access::read, kWrite = Access::write;

void readAxis(const Fields& fields, ResampleAxis& axis, SampleType type, int sourceSize, int targetSize) {
  axis.taps = int(fields["taps"].integer(1, sourceSize));
  fields["first"].indices(axis.first, targetSize, 0, sourceSize - axis.taps);
  require(std::is_sorted(axis.first.host, axis.first.host + targetSize), "first taps must not decrease");
  const size_t count = size_t(targetSize) * axis.taps;
  if (type == SampleType::f64) fields["weights"].table(axis.preciseWeights, count);
  else fields["weights"].table(axis.weights, count);
}

ChromaAxis readChromaAxis(const Fields& fields) { return {int(fields["factor"].integer(1, 4)), fields["cosited"].flag()}; }

void readColour(const Fields& fields, ColourJob& job, bool toRgb) {
  fields["matrix"].matrix(job.matrix);
  job.x = readChromaAxis(fields["x"]);
  job.y = readChromaAxis(fields["y"]);
  for (int c = 0; c < 3; c++) {
    fields["rgb"].at(c).channel(job.rgb[c], toRgb ? kWrite : kRead);
    fields["ycbcr"].at(c).channel(job.ycbcr[c], toRgb ? kRead : kWrite);
    const int across = c ? job.x.factor : 1, down = c ? job.y.factor : 1;
    const Plane& picture = job.rgb[0];
    require(sameSize(job.rgb[c], picture) && job.ycbcr[c].width == (picture.width + across - 1) / across &&
                job.ycbcr[c].height == (picture.height + down - 1) / down,
            "plane sizes must fit the subsampling");
    require(job.rgb[c].type == picture.type && job.ycbcr[c].type == job.ycbcr[0].type, "channels must share a type");
  }
  job.limits = fields["limits"].limitsFor(toRgb ? job.rgb[0].type : job.ycbcr[0].type);
  job.nppRecipe = int(fields["nppRecipe"].integer(0, 255));
  require(!job.nppRecipe || (job.rgb[0].type == SampleType::u8 && job.ycbcr[0].type == SampleType::u8), "NPP converts only u8");
}

void readThresholded(const Fields& fields, ThresholdedChannel& thresholded) {
  fields["source"].channel(thresholded.source, kRead);
  thresholded.threshold = fields["threshold"].number();
  thresholded.invert = fields["invert"].flag();
}

void readField(const Fields& fields, Plane& field) {
  fields.plane(field, kWrite);
  require(isFloat(field.type) && field.channels == 1, "a distance field must be one channel of floats");
}

void read(const Fields& fields, CombineJob& job) {
  job.combination = Combination(fields["combination"].choice({"sum", "threshold", "difference", "absoluteDifference"}));
  const bool subtracts = job.combination >= Combination::difference;
  job.count = fields["sources"].length(subtracts ? 2 : 0, subtracts ? 2 : 3);
  fields["target"].channel(job.target, kWrite);
  for (int i = 0; i < job.count; i++) {
    fields["sources"].at(i).channel(job.sources[i], kRead);
    require(sameSize(job.sources[i], job.target), "sources must have the target's size");
    job.gains[i] = fields["gains"].at(i).number();
  }
  job.offset = fields["offset"].number();
  job.limits = fields["limits"].limitsFor(job.target.type);
}

void read(const Fields& fields, ResampleJob& job) {
  fields["source"].plane(job.source, kRead);
  fields["target"].plane(job.target, kWrite, job.source.type, job.source.channels);
  readAxis(fields["x"], job.x, job.source.type, job.source.width, job.target.width);
  readAxis(fields["y"], job.y, job.source.type, job.source.height, job.target.height);
  job.limits = fields["limits"].limitsFor(job.target.type);
}

void read(const Fields& fields, TextureJob& job) {
  fields["source"].plane(job.source, kRead);
  fields["target"].plane(job.target, kWrite, SampleType::f32, job.source.channels);
  require(job.source.type == SampleType::f32, "a texture must be f32");
  fields["columns"].table(job.columns, job.target.width);
  fields["rows"].table(job.rows, job.target.height);
}

void read(const Fields& fields, ToYcbcrJob& job) { readColour(fields, job, false); }

void read(const Fields& fields, ToRgbJob& job) {
  readColour(fields, job, true);
  job.bilinear = fields["bilinear"].flag();
}

void read(const Fields& fields, DistanceJob& job) {
  readThresholded(fields["thresholded"], job.thresholded);
  job.insideSign = int(fields["insideSign"].integer(-1, 1));
  job.outsideSign = int(fields["outsideSign"].integer(-1, 1));
  readField(fields["target"], job.target);
  if (fields["nearest"].present()) fields["nearest"].plane(job.nearest, kWrite, SampleType::u16, 2);
  require(sameSize(job.thresholded.source, job.target) && (!job.nearest.present() || sameSize(job.nearest, job.target)),
          "targets must have the source's size");
}

void read(const Fields& fields, EdgesJob& job) {
  readThresholded(fields["thresholded"], job.thresholded);
  job.low = fields["low"].number();
  job.high = fields["high"].number();
  fields["target"].plane(job.target, kWrite, SampleType::i16, 3);
  require(sameSize(job.thresholded.source, job.target), "the target must have the source's size");
}

void read(const Fields& fields, RefineJob& job) {
  fields["edges"].plane(job.edges, kRead, SampleType::i16, 3);
  fields["nearest"].plane(job.nearest, kRead, SampleType::u16, 2);
  readField(fields["target"], job.target);
  require(sameSize(job.edges, job.target) && sameSize(job.nearest, job.target), "sources must have the target's size");
}

void read(const Fields& fields, NormsJob& job) {
  fields["actual"].plane(job.actual, kRead);
  fields["reference"].plane(job.reference, kRead, job.actual.type, job.actual.channels);
  if (fields["mask"].present()) fields["mask"].plane(job.mask, kRead, SampleType::u8, 1);
  require(sameSize(job.actual, job.reference) && (!job.mask.present() || sameSize(job.mask, job.actual)),
          "compared planes must have one size");
  fields["totals"].totals(job.totals, kNormsColumns, job.actual.channels);
}

void read(const Fields& fields, RangeJob& job) {
  fields["source"].channel(job.source, kRead);
  fields["totals"].totals(job.totals, 2);
}

void read(const Fields& fields, StatisticsJob& job) {
  fields["source"].channel(job.source, kRead);
  job.origin = fields["origin"].number();
  job.binsPerUnit = fields["binsPerUnit"].number();
  job.legal = fields["legal"].limits();
  fields["histogram"].totals(job.histogram, int(fields["histogram"]["width"].integer(1, StatisticsJob::kMaxBins)));
  fields["totals"].totals(job.totals, kStatisticsColumns);
}

void read(const Fields& fields, PeakJob& job) { readBlocks(fields, job); }

void read(const Fields& fields, RenderJob& job) {
  readScreen(fields["target"], job.target);
  job.count = fields["layers"].length(1, 3);
  require(job.count != 2, "a picture has one layer or three");
  for (int i = 0; i < job.count; i++) readLayer(fields["layers"].at(i), job.layers[i], job.target);
  if (fields["alpha"].present()) readLayer(fields["alpha"], job.alpha, job.target);
  job.opaque = fields["opaque"].number();
  job.premultiplied = fields["premultiplied"].flag();
  fields["matrix"].matrix(job.matrix);
  if (fields["light"].present()) readLight(fields["light"], job.light, job.target);
  fields["palette"].table(job.palette, fields["paletteSize"].integer(1, 65536));
  job.flagNonFinite = fields["flagNonFinite"].flag();
  job.contour = fields["contour"].flag();
  job.isoSpacing = fields["isoSpacing"].number();
  for (int i = 0; i < 4; i++) job.written[i] = int(fields["written"].at(i).integer(INT32_MIN, INT32_MAX));
}

#define PS_REGISTER_KERNEL(name, Job) const Kernel name##Kernel(#name, read, cpu::name, cuda::name);
PS_KERNELS(PS_REGISTER_KERNEL)

}  // namespace
}  // namespace ps::binding
