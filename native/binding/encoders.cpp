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

// Empty if they are absent.
Bytes bytesOf(Napi::Value job, const char* key) {
  const Napi::Value given = job.As<Napi::Object>().Get(key);
  if (given.IsUndefined()) return {};
  require(given.IsTypedArray() && given.As<Napi::TypedArray>().ElementSize() == 1, "expected bytes");
  const auto bytes = given.As<Napi::Uint8Array>();
  return {bytes.Data(), bytes.Data() + bytes.ByteLength()};
}

const Export jpegEncoder("encodeJpeg", [](const Napi::CallbackInfo& info) {
  return encoder(info, encodeJpeg, [&](const Fields& given, JpegImage& image) {
    image.across = int(given["across"].integer(1, 4));
    image.down = int(given["down"].integer(1, 4));
    image.quality = int(given["quality"].integer(1, 100));
    image.profile = bytesOf(info[0], "profile");
    image.exif = bytesOf(info[0], "exif");
    image.planes.resize(given["planes"].length(1, 3));
    for (int i = 0; Plane& plane : image.planes) {
      given["planes"].at(i).plane(plane, Access::read);
      const int across = i++ ? image.across : 1, count = int(image.planes.size()) * plane.channels;
      require(plane.type == SampleType::u8 && (count == 1 || count == 3), "JPEG holds one or three channels of u8");
      require(plane.width == (image.planes[0].width + across - 1) / across, "chroma must be as wide as its subsampling says");
    }
  });
});

const Export tiffEncoder("encodeTiff", [](const Napi::CallbackInfo& info) {
  return encoder(info, encodeTiff, [&](const Fields& given, TiffImage& image) {
    given["plane"].plane(image.plane, Access::read);
    image.rgb = given["rgb"].flag();
    image.alpha = given["alpha"].flag();
    image.premultiplied = given["premultiplied"].flag();
    image.orientation = int(given["orientation"].integer(1, 8));
    image.primaries = primariesOf(given["primaries"]);
    image.profile = bytesOf(info[0], "profile");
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
