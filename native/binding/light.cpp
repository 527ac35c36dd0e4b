// Registers the kernels of light and colour that only the CPU has.
#include "binding/light.h"

#include "binding/kernels.h"
#include "codecs/icc.h"
#include "cpu/scope.h"

namespace ps::binding {
namespace {

template <int kCount>
void readFloats(const Fields& fields, float (&numbers)[kCount]) {
  for (int i = 0; i < kCount; i++) numbers[i] = float(fields.at(i).number());
}

void readCurve(const Fields& fields, Table<float>& curve) {
  if (fields.present()) fields.table(curve, kCurveSize);
}

size_t nodesOf(int side, int axes) { return axes == 0 ? 1 : side * nodesOf(side, axes - 1); }

void readTone(const Fields& fields, ToneJob& job) {
  job.count = fields["targets"].length(1, 3);
  require(job.count != 2, "a picture has one channel or three");
  for (int c = 0; c < job.count; c++) {
    fields["targets"].at(c).channel(job.targets[c], Access::write);
    require(sameSize(job.targets[c], job.targets[0]) && job.targets[c].type == job.targets[0].type, "targets must be alike");
  }
  for (int c = 0; c < 3; c++) readLayer(fields["layers"].at(c), job.layers[c], job.targets[0]);
  readLight(fields["light"], job.light, job.targets[0]);
  job.limits = fields["limits"].limitsFor(job.targets[0].type);
}

void readProfile(const Fields& fields, codecs::ProfileJob& job) {
  fields["profile"].table(job.profile, fields["bytes"].integer(1, INT32_MAX));
  job.axes = int(fields["axes"].integer(1, 4));
  job.side = int(fields["side"].integer(2, 4096));
  fields["target"].plane(job.target, Access::write, SampleType::f32, 3);
  require(job.axes != 2 && job.target.width == job.side && size_t(job.target.height) == nodesOf(job.side, job.axes - 1),
          "the target must hold every node");
}

void readScope(const Fields& fields, cpu::ScopeJob& job) {
  job.width = int(fields["width"].integer(1, kMaxSide));
  job.height = int(fields["height"].integer(1, kMaxSide));
  for (int c = 0; c < 3; c++) {
    const Fields source = fields["sources"].at(c);
    source.channel(job.sources[c], Access::read);
    for (int axis = 0; axis < 2; axis++) job.subsampling[c][axis] = int(source["subsampling"].at(axis).integer(1, 4));
    require(job.sources[c].width * job.subsampling[c][0] >= job.width &&
                job.sources[c].height * job.subsampling[c][1] >= job.height, "each source must cover the picture");
  }
  job.byColumn = !fields["across"].present();
  if (!job.byColumn) readFloats(fields["across"], job.across);
  readFloats(fields["up"], job.up);
  readFloats(fields["tint"], job.tint);
  job.columns = int(fields["columns"].integer(1, 4096));
  job.rows = int(fields["rows"].integer(1, 4096));
  job.full = fields["full"].number();
  fields["target"].plane(job.target, Access::write, SampleType::u8, 3);
}

const Kernel kernels[] = {
    {"tone", readTone, cpu::tone},
    {"sampleProfile", readProfile, codecs::sampleProfile},
    {"scope", readScope, cpu::scope},
};

}  // namespace

void readLayer(const Fields& fields, RenderLayer& layer, const Plane& target) {
  fields["source"].channel(layer.source, Access::read);
  fields["columns"].indices(layer.columns, target.width, 0, layer.source.width - 1);
  fields["rows"].indices(layer.rows, target.height, 0, layer.source.height - 1);
  layer.legal = fields["legal"].limits();
}

void readLight(const Fields& fields, Light& light, const Plane& target) {
  for (int c = 0; c < 3; c++) readFloats(fields["signal"].at(c), light.signal[c]), readFloats(fields["gamut"].at(c), light.gamut[c]);
  if (fields["black"].present()) {
    readLayer(fields["black"], light.black, target);
    readFloats(fields["blackLine"], light.blackLine);
  }
  if (fields["grid"].present()) {
    light.gridSide = int(fields["gridSide"].integer(2, 65));
    fields["grid"].table(light.grid, 3 * nodesOf(light.gridSide, light.black.source.present() ? 4 : 3));
  }
  readCurve(fields["decode"], light.decode);
  readCurve(fields["gains"], light.gains);
  light.tone = Tone(fields["tone"].choice({"clip", "shoulder", "reinhard", "aces", "neutral"}));
  fields["encode"].table(light.encode, kCurveSize);
}

}  // namespace ps::binding
