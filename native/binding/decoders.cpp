// Exports the decoders of run-length formats, JPEG XL and DNG.
#include "binding/codecs.h"
#include "codecs/jxl.h"
#include "codecs/lossless_jpeg.h"
#include "codecs/runs.h"

namespace ps::binding {
namespace {

using namespace codecs;

template <auto work>
Napi::Value onRuns(const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const RunShape shape{int(job["width"].integer(1, kMaxSide)), int(job["height"].integer(1, kMaxSide)), int(job["pixelBytes"].integer(1, 4))};
  return inBackground(info.Env(), [file = partOf(job), shape] { return resultOf(work(file, shape)); });
}

const Export tgaSurvey("surveyTga", onRuns<surveyTga>);
const Export tga("decodeTga", onRuns<decodeTga>);
const Export radianceSurvey("surveyRadiance", onRuns<surveyRadiance>);
const Export radiance("decodeRadiance", onRuns<decodeRadiance>);
const Export qoiSurvey("surveyQoi", onRuns<surveyQoi>);
const Export qoi("decodeQoi", onRuns<decodeQoi>);
const Export gif("decodeGif", onRuns<decodeGif>);

const Export jxlSurvey("surveyJxl", onFile<surveyJxl>);
const Export jxl("decodeJxl", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  constexpr SampleType kTypes[] = {SampleType::u8, SampleType::u16, SampleType::f32};
  const JxlRequest request{int(job["frame"].integer(0, INT32_MAX)), int(job["channels"].integer(1, 4)),
                           kTypes[job["type"].choice({"u8", "u16", "f32"})], int(job["extra"].integer(-1, INT32_MAX))};
  return inBackground(info.Env(), [file = partOf(job), request] { return resultOf(decodeJxl(file, request)); });
});

struct MosaicJob {
  Uses uses;
  Plane source, target;
  Tiling tiling;
  Table<int32_t> table;
};

const Export losslessJpeg("decodeLosslessJpeg", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<MosaicJob>();
  const Fields given(info[0], job->uses);
  given["target"].plane(job->target, Access::write);
  require(job->target.type == SampleType::u16, "the target must be of u16");
  job->tiling = {int(given["tileSamples"].integer(1, 4 * kMaxSide)), int(given["tileRows"].integer(1, kMaxSide)), {}};
  for (int i = 0, count = given["spans"].length(2, INT32_MAX); i < count; i++)
    job->tiling.spans.push_back(double(given["spans"].at(i).integer(i % 2 ? int64_t(job->tiling.spans.back()) : 0, kMaxPosition)));
  return inBackground(info.Env(), [job, file = partOf(given)]() -> Result {
    job->uses.bind(Side::host);
    decodeLosslessJpeg(file, job->tiling, job->target);
    return {};
  });
});

const Export lineariser("linearise", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<MosaicJob>();
  const Fields given(info[0], job->uses);
  given["source"].plane(job->source, Access::read);
  given["target"].plane(job->target, Access::write, SampleType::u16, job->source.channels);
  require(job->source.type == SampleType::u16 && sameSize(job->source, job->target), "the planes must be alike, and of u16");
  given["table"].table(job->table, given["entries"].integer(1, 1 << 16));
  return inBackground(info.Env(), [job]() -> Result {
    job->uses.bind(Side::host);
    linearise(job->source, job->table, job->target);
    return {};
  });
});

}  // namespace
}  // namespace ps::binding
