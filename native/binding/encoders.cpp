// Exports the encoders of containers.
#include "codecs/encoders.h"

#include "binding/codecs.h"
#include "codecs/png.h"

namespace ps::binding {
namespace {

using namespace codecs;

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

Primaries primariesOf(const Fields& given) {
  if (!given.present()) return {};
  Primaries::value_type values;
  for (int i = 0, count = given.length(8, 8); i < count; i++) values[i] = float(given.at(i).number());
  return values;
}

// OpenEXR allows coordinates up to half of the greatest int.
ExrWindow windowOf(const Fields& given) {
  constexpr int kMost = INT32_MAX / 2;
  const int x = int(given["x"].integer(-kMost, kMost)), y = int(given["y"].integer(-kMost, kMost));
  return {x, y, int(given["width"].integer(1, kMost - x)), int(given["height"].integer(1, kMost - y))};
}

const Export tiffEncoder("encodeTiff", [](const Napi::CallbackInfo& info) {
  return encoder(info, encodeTiff, [&](const Fields& given, TiffImage& image) {
    given["plane"].plane(image.plane, Access::read);
    image.rgb = given["rgb"].flag();
    image.alpha = given["alpha"].flag();
    image.premultiplied = given["premultiplied"].flag();
    image.orientation = int(given["orientation"].integer(1, 8));
    image.primaries = primariesOf(given["primaries"]);
    const Napi::Value profile = info[0].As<Napi::Object>().Get("profile");
    if (profile.IsUndefined()) return;
    require(profile.IsTypedArray() && profile.As<Napi::TypedArray>().ElementSize() == 1, "profile must be bytes");
    const auto bytes = profile.As<Napi::Uint8Array>();
    image.profile.assign(bytes.Data(), bytes.Data() + bytes.ByteLength());
  });
});

const Export exrEncoder("encodeExr", [](const Napi::CallbackInfo& info) {
  return encoder(info, encodeExr, [](const Fields& given, ExrImage& image) {
    image.data = windowOf(given["data"]);
    image.display = windowOf(given["display"]);
    image.primaries = primariesOf(given["primaries"]);
    image.channels.resize(given["channels"].length(1, 1024));
    for (int i = 0; auto& [name, samples] : image.channels) {
      const Fields channel = given["channels"].at(i++);
      name = channel["name"].text();
      channel["samples"].channel(samples, Access::read);
      require(samples.type == SampleType::f32 && samples.width == image.data.width && samples.height == image.data.height,
              "channels must be f32 and fill the data window");
    }
  });
});

}  // namespace
}  // namespace ps::binding
