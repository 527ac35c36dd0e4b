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

}  // namespace
}  // namespace ps::binding
