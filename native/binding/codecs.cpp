// Exports files and the decoders of containers.
#include "binding/codecs.h"

#include <libdeflate.h>

#include "binding/handles.h"
#include "codecs/png.h"

namespace ps::binding {

using namespace codecs;

namespace {

Napi::Array arrayOf(Napi::Env env, const Numbers& numbers) {
  auto array = Napi::Array::New(env, numbers.size());
  for (uint32_t index = 0; const double number : numbers) array[index++] = number;
  return array;
}

Napi::Object objectOf(Napi::Env env, const Facts& facts) {
  auto object = Napi::Object::New(env);
  for (const auto& [name, fact] : facts) {
    if (const auto* bytes = std::get_if<Bytes>(&fact)) object[name] = Napi::Buffer<uint8_t>::Copy(env, bytes->data(), bytes->size());
    else if (const auto* numbers = std::get_if<Numbers>(&fact)) object[name] = arrayOf(env, *numbers);
    else if (const auto* text = std::get_if<std::string>(&fact)) object[name] = *text;
    else object[name] = std::get<double>(fact);
  }
  return object;
}

}  // namespace

Result resultOf(Decoded decoded) {
  return [decoded = std::move(decoded)](Napi::Env env) {
    auto parts = Napi::Array::New(env);
    for (const Rows& rows : decoded.parts) {
      auto part = objectOf(env, rows.facts);
      part["memory"] = makeHandle(env, rows.memory);
      part["pitch"] = double(rows.pitch);
      parts[parts.Length()] = part;
    }
    auto result = Napi::Object::New(env);
    result["parts"] = parts;
    result["facts"] = objectOf(env, decoded.facts);
    return result;
  };
}

Result resultOf(Survey survey) {
  return [survey = std::move(survey)](Napi::Env env) {
    auto items = Napi::Array::New(env, survey.items.size());
    for (uint32_t index = 0; const Facts& item : survey.items) items[index++] = objectOf(env, item);
    auto result = objectOf(env, survey.facts);
    result["items"] = items;
    return result;
  };
}

Result resultOf(bool answer) {
  return [answer](Napi::Env env) { return Napi::Boolean::New(env, answer); };
}

namespace {

template <auto work>
Napi::Value onDirectory(const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const uint64_t directory = job["directory"].integer(0, kMaxPosition);
  return inBackground(info.Env(), [file = partOf(job), directory] { return resultOf(work(file, directory)); });
}

const Export fourthByte("usesFourthByte", onFile<usesFourthByte>);
const Export pngSurvey("surveyPng", onFile<surveyPng>);
const Export jpegSurvey("surveyJpeg", onFile<surveyJpeg>);
const Export tiffSurvey("surveyTiff", onFile<surveyTiff>);
const Export tiffPageSurvey("surveyTiffPage", onDirectory<surveyTiffPage>);
const Export exrSurvey("surveyExr", onFile<surveyExr>);

const Export jpeg("decodeJpeg", onFile<decodeJpeg>);
const Export tiff("decodeTiff", onDirectory<decodeTiff>);

const Export webp("decodeWebp", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const int width = int(job["width"].integer(1, kMaxSide)), height = int(job["height"].integer(1, kMaxSide));
  const int channels = int(job["channels"].integer(3, 4));
  return inBackground(info.Env(), [=, file = partOf(job)] { return resultOf(decodeWebp(file, width, height, channels)); });
});

const Export exr("decodeExr", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<std::pair<Uses, std::vector<Channel>>>();
  const Fields given(info[0], job->first);
  job->second.resize(given["targets"].length(1, 1024));
  for (int index = 0; Channel& target : job->second) {
    const Fields wanted = given["targets"].at(index++);
    if (!wanted.present()) continue;
    wanted.channel(target, Access::write);
    require(target.type == SampleType::f32, "targets must be f32");
  }
  const int part = int(given["part"].integer(0, INT32_MAX)), level = int(given["level"].integer(0, INT32_MAX));
  return inBackground(info.Env(), [job, part, level, file = partOf(given)]() -> Result {
    job->first.bind(Side::host);
    decodeExr(file, part, level, job->second);
    return {};
  });
});

const Export exrColours("decodeExrAsRgba", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<std::pair<Uses, Plane>>();
  const Fields given(info[0], job->first);
  given["target"].plane(job->second, Access::write);
  require(job->second.type == SampleType::f32, "the target must be f32");
  return inBackground(info.Env(), [job, layer = given["layer"].text(), file = partOf(given)]() -> Result {
    job->first.bind(Side::host);
    decodeExrAsRgba(file, layer, job->second);
    return {};
  });
});

const Export png("decodePng", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const PngHeader header{int(job["width"].integer(1, kMaxSide)), int(job["height"].integer(1, kMaxSide)),
                         int(job["channels"].integer(1, 4)), int(job["depth"].integer(1, 16)), job["interlaced"].flag()};
  require(16 % header.depth == 0 && (header.depth >= 8 || header.channels == 1), "depth must be one that PNG has");
  return inBackground(info.Env(), [file = partOf(job), header] { return resultOf(decodePng(file, header)); });
});

const Export pngVerifier("verifyPng", [](const Napi::CallbackInfo& info) {
  Uses none;
  return inBackground(info.Env(), [run = partOf(Fields(info[0], none))] { return joinPngChunks(WholeFile(run)), Result(); });
});

const Export blend("blendOver", [](const Napi::CallbackInfo& info) {
  struct Job {
    Uses uses;
    Plane source, target;
  };
  const auto job = std::make_shared<Job>();
  const Fields given(info[0], job->uses);
  given["source"].plane(job->source, Access::read);
  given["target"].plane(job->target, Access::write, job->source.type, job->source.channels);
  require(job->source.type == SampleType::u8 || job->source.type == SampleType::u16, "only u8 and u16 are blended");
  require(sameSize(job->source, job->target), "the target must have the source's size");
  return inBackground(info.Env(), [job]() -> Result {
    job->uses.bind(Side::host);
    blendOver(job->source, job->target);
    return {};
  });
});

const Export crc("crc32", [](const Napi::CallbackInfo& info) -> Napi::Value {
  require(info[0].IsBuffer(), "expected a buffer");
  const auto bytes = info[0].As<Napi::Buffer<uint8_t>>();
  return Napi::Number::New(info.Env(), libdeflate_crc32(0, bytes.Data(), bytes.Length()));
});

// Fills the first `bytes` of some memory from a place in a file.
const Export readBytes("readBytes", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const File file = fileOf(job);
  const auto memory = memoryOf(info[0].As<Napi::Object>().Get("memory"));
  const size_t bytes = job["bytes"].integer(0, memory->bytes()), position = job["position"].integer(0, kMaxPosition);
  return inBackground(info.Env(), [=]() -> Result {
    file.read(memory->on(Side::host, Access::write), bytes, position);
    return {};
  });
});

}  // namespace
}  // namespace ps::binding
