// Registers the kernels of data/data.h.
#include "data/data.h"

#include "binding/job_parts.h"
#include "binding/kernels.h"
#include "binding/light.h"

namespace ps::binding {
namespace {

using namespace data;

int oneOrThree(const Fields& list) {
  const int count = list.length(1, 3);
  require(count != 2, "there must be one channel or three");
  return count;
}

template <class Job>
void readChannels(const Fields& fields, Job& job) {
  job.count = oneOrThree(fields["channels"]);
  for (int i = 0; i < job.count; i++) {
    fields["channels"].at(i).channel(job.channels[i], Access::read);
    require(sameSize(job.channels[i], job.channels[0]), "the channels must have one size");
  }
}

void readField(const Fields& fields, Field& field) {
  readChannels(fields, field);
  field.edge = fields["edge"].number();
}

void readLike(const Field& field, const Fields& fields, Plane& plane, Access access, SampleType type) {
  fields.plane(plane, access, type, 1);
  require(sameSize(plane, field.channels[0]), "planes must have the field's size");
}

uint32_t readColour(const Fields& fields) { return uint32_t(fields.integer(0, UINT32_MAX)); }

void readValidMean(const Fields& fields, ValidMeanJob& job) {
  readBlocks(fields, job);
  job.invalid = fields["invalid"].number();
}

void readBlank(const Fields& fields, BlankJob& job) {
  fields["source"].channel(job.source, Access::read);
  fields["target"].channel(job.target, Access::write);
  require(sameSize(job.source, job.target) && isFloat(job.target.type), "the target must be floats of the source's size");
  job.invalid = fields["invalid"].number();
}

void readCountLabels(const Fields& fields, CountLabelsJob& job) {
  readChannels(fields, job);
  fields["target"].totals(job.target, 2, int(fields["target"]["height"].integer(1, kMaxSide)));
}

void readContourDistance(const Fields& fields, ContourDistanceJob& job) {
  readField(fields["field"], job.field);
  readLike(job.field, fields["target"], job.target, Access::write, SampleType::f32);
  readLike(job.field, fields["beyond"], job.beyond, Access::write, SampleType::u8);
}

void readFieldError(const Fields& fields, FieldErrorJob& job) {
  readField(fields["field"], job.field);
  readLike(job.field, fields["distances"], job.distances, Access::read, SampleType::f32);
  readLike(job.field, fields["beyond"], job.beyond, Access::read, SampleType::u8);
  readLike(job.field, fields["target"], job.target, Access::write, SampleType::f32);
  job.scale = fields["scale"].number();
  job.limits = fields["limits"].limits();
  job.givesExact = fields["givesExact"].flag();
  fields["totals"].totals(job.totals, kFieldErrorColumns);
}

void readGradient(const Fields& fields, GradientJob& job) {
  readField(fields["field"], job.field);
  readLike(job.field, fields["target"], job.target, Access::write, SampleType::f32);
  job.gain = fields["gain"].number();
}

void readShade(const Fields& fields, ShadeJob& job) {
  readField(fields["field"], job.field);
  fields["target"].plane(job.target, Access::write, SampleType::u8, 3);
  job.gain = fields["gain"].number();
  job.factor = fields["factor"].number();
  require(job.factor >= 1e-4, "the factor must be positive");
  job.left = int(fields["left"].integer(0, kMaxSide));
  job.top = int(fields["top"].integer(0, kMaxSide));
  job.nearest = fields["nearest"].flag();
  job.outline = fields["outline"].number();
  job.glow = fields["glow"].number();
  fields["colours"].table(job.colours, 4);
}

template <class Job>
void readPainting(const Fields& fields, Job& job) {
  readScreen(fields["target"], job.target);
  job.invalid = fields["invalid"].number();
  job.invalidColour = readColour(fields["invalidColour"]);
}

void readPaintInvalid(const Fields& fields, PaintInvalidJob& job) {
  readPainting(fields, job);
  readLayer(fields["layer"], job.layer, job.target);
}

void readPaintLabels(const Fields& fields, PaintLabelsJob& job) {
  readPainting(fields, job);
  job.count = oneOrThree(fields["layers"]);
  for (int i = 0; i < job.count; i++) readLayer(fields["layers"].at(i), job.layers[i], job.target);
  fields["palette"].table(job.palette, fields["paletteSize"].integer(1, 65536));
  job.backgroundColour = readColour(fields["backgroundColour"]);
  job.outlines = fields["outlines"].flag();
  job.clear = fields["clear"].flag();
  job.opacity = int(fields["opacity"].integer(0, 255));
}

void readPaintVectors(const Fields& fields, PaintVectorsJob& job) {
  readPainting(fields, job);
  readLayer(fields["across"], job.across, job.target);
  readLayer(fields["down"], job.down, job.target);
  fields["wheel"].table(job.wheel, fields["wheelSize"].integer(1, 65536));
  job.longest = fields["longest"].number();
  job.arrowSpacing = int(fields["arrowSpacing"].integer(0, 1024));
  job.arrowLeft = int(fields["arrowLeft"].integer(0, job.arrowSpacing));
  job.arrowTop = int(fields["arrowTop"].integer(0, job.arrowSpacing));
}

const Kernel kernels[] = {
    {"validMean", readValidMean, validMean},
    {"blank", readBlank, blank},
    {"countLabels", readCountLabels, countLabels},
    {"contourDistance", readContourDistance, contourDistance},
    {"fieldError", readFieldError, fieldError},
    {"gradient", readGradient, gradient},
    {"shade", readShade, shade},
    {"paintInvalid", readPaintInvalid, paintInvalid},
    {"paintLabels", readPaintLabels, paintLabels},
    {"paintVectors", readPaintVectors, paintVectors},
};

}  // namespace
}  // namespace ps::binding
