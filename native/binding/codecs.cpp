// Exports files and the decoders of containers.
#include "binding/codecs.h"

#include <libdeflate.h>

#include "binding/handles.h"
#include "codecs/png.h"

namespace ps::binding {

using namespace codecs;

namespace {

Napi::Object objectOf(Napi::Env env, const Facts& facts) {
  auto object = Napi::Object::New(env);
  for (const auto& [name, fact] : facts) {
    if (const auto* bytes = std::get_if<Bytes>(&fact)) object[name] = Napi::Buffer<uint8_t>::Copy(env, bytes->data(), bytes->size());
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

namespace {

constexpr int64_t kMaxPosition = int64_t{1} << 53;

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
