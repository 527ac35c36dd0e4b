// Exports files and the codecs of containers.
#include <libdeflate.h>

#include "binding/addon.h"
#include "binding/fields.h"
#include "binding/handles.h"
#include "codecs/encoders.h"
#include "codecs/png.h"

namespace ps::binding {
namespace {

using namespace codecs;

constexpr int64_t kMaxPosition = int64_t{1} << 53;

File fileOf(const Fields& job) { return {int(job["descriptor"].integer(0, INT32_MAX))}; }

Napi::Object objectOf(Napi::Env env, const Facts& facts) {
  auto object = Napi::Object::New(env);
  for (const auto& [name, fact] : facts) {
    if (const auto* bytes = std::get_if<Bytes>(&fact)) object[name] = Napi::Buffer<uint8_t>::Copy(env, bytes->data(), bytes->size());
    else if (const auto* text = std::get_if<std::string>(&fact)) object[name] = *text;
    else object[name] = std::get<double>(fact);
  }
  return object;
}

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

template <Decoded (*decode)(File, int)>
Napi::Value decoder(const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const int frame = int(job["frame"].integer(0, INT32_MAX));
  return inBackground(info.Env(), [file = fileOf(job), frame] { return resultOf(decode(file, frame)); });
}

const Export jpeg("decodeJpeg", decoder<decodeJpeg>);
const Export tiff("decodeTiff", decoder<decodeTiff>);
const Export webp("decodeWebp", decoder<decodeWebp>);
const Export exr("decodeExr", decoder<decodeExr>);

const Export png("decodePng", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const PngHeader header{int(job["width"].integer(1, kMaxSide)), int(job["height"].integer(1, kMaxSide)),
                         int(job["channels"].integer(1, 4)), int(job["depth"].integer(1, 16)), job["interlaced"].flag()};
  require(16 % header.depth == 0 && (header.depth >= 8 || header.channels == 1), "depth must be one that PNG has");
  return inBackground(info.Env(), [file = fileOf(job), header] { return resultOf(decodePng(file, header)); });
});

const Export pngVerifier("verifyPng", [](const Napi::CallbackInfo& info) {
  Uses none;
  return inBackground(info.Env(), [file = fileOf(Fields(info[0], none))] { return verifyPng(file), Result(); });
});

struct PlaneJob {
  Uses uses;
  Plane plane;
};

const Export pngEncoder("encodePng", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<PlaneJob>();
  Fields(info[0], job->uses).plane(job->plane, Access::read);
  require(job->plane.type == SampleType::u8 || job->plane.type == SampleType::u16, "PNG holds u8 and u16");
  return inBackground(info.Env(), [job] {
    job->uses.bind(Side::host);
    return resultOf(encodePng(job->plane));
  });
});

// `read` fills in the image that `encode` then writes.
template <class Image, class Read>
Napi::Value encoder(const Napi::CallbackInfo& info, void (*encode)(File, const Image&), Read read) {
  const auto job = std::make_shared<std::pair<Uses, Image>>();
  const Fields given(info[0], job->first);
  read(given, job->second);
  return inBackground(info.Env(), [job, encode, file = fileOf(given)]() -> Result {
    job->first.bind(Side::host);
    encode(file, job->second);
    return {};
  });
}

const Export tiffEncoder("encodeTiff", [](const Napi::CallbackInfo& info) {
  return encoder(info, encodeTiff, [](const Fields& given, TiffImage& image) {
    given["plane"].plane(image.plane, Access::read);
    image.rgb = given["rgb"].flag();
    image.alpha = given["alpha"].flag();
    image.orientation = int(given["orientation"].integer(1, 8));
  });
});

const Export exrEncoder("encodeExr", [](const Napi::CallbackInfo& info) {
  return encoder(info, encodeExr, [](const Fields& given, std::vector<NamedChannel>& channels) {
    channels.resize(given["channels"].length(1, 1024));
    for (int i = 0; auto& [name, samples] : channels) {
      const Fields channel = given["channels"].at(i++);
      name = channel["name"].text();
      channel["samples"].channel(samples, Access::read);
      require(samples.type == SampleType::f32 && sameSize(samples, channels[0].samples), "channels must be f32 of one size");
    }
  });
});

const Export crc("crc32", [](const Napi::CallbackInfo& info) -> Napi::Value {
  require(info[0].IsBuffer(), "expected a buffer");
  const auto bytes = info[0].As<Napi::Buffer<uint8_t>>();
  return Napi::Number::New(info.Env(), libdeflate_crc32(0, bytes.Data(), bytes.Length()));
});

// Moves the first `bytes` of some memory from or to a place in a file.
template <Access access>
Napi::Value transfer(const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const File file = fileOf(job);
  const auto memory = memoryOf(info[0].As<Napi::Object>().Get("memory"));
  const size_t bytes = job["bytes"].integer(0, memory->bytes()), position = job["position"].integer(0, kMaxPosition);
  return inBackground(info.Env(), [=]() -> Result {
    if (access == Access::write) file.read(memory->on(Side::host, access), bytes, position);
    else file.write(memory->on(Side::host, access), bytes, position);
    return {};
  });
}

const Export readBytes("readBytes", transfer<Access::write>);
const Export writeBytes("writeBytes", transfer<Access::read>);

}  // namespace
}  // namespace ps::binding
