// Exports the decoders of GPU textures.
#include <libdeflate.h>
#include <zstd.h>

#include "binding/codecs.h"
#include "binding/handles.h"
#include "codecs/blocks.h"

namespace ps::binding {
namespace {

using namespace codecs;

const Export blocks("decodeBlocks", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<std::pair<Uses, Plane>>();
  const Fields given(info[0], job->first);
  const auto format = BlockFormat(
      given["format"].choice({"bc1", "bc1x", "bc2", "bc3", "bc4", "bc4s", "bc5", "bc5s", "bc6h", "bc6hs", "bc7", "rg11b10", "rgb9e5"}));
  const auto [side, bytes, channels, type] = shapeOf(format);
  Plane& target = job->second;
  given["target"].plane(target, Access::write, type, channels);
  require(target.width % side == 0 && target.height % side == 0, "the target must be of whole blocks");
  const auto memory = memoryOf(info[0].As<Napi::Object>().Get("memory"));
  const int64_t offset = given["offset"].integer(0, int64_t(memory->bytes()) - int64_t(target.width / side) * (target.height / side) * bytes);
  return inBackground(info.Env(), [=]() -> Result {
    job->first.bind(Side::host);
    decodeBlocks(format, reinterpret_cast<const uint8_t*>(memory->on(Side::host, Access::read)) + offset, job->second);
    return {};
  });
});

bool inflates(const WholeFile& file, const Rows& target) {
  const std::unique_ptr<libdeflate_decompressor, decltype(&libdeflate_free_decompressor)> inflater(libdeflate_alloc_decompressor(),
                                                                                                   libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  return libdeflate_zlib_decompress(inflater.get(), file.data(), file.size, target.data, target.pitch, nullptr) == LIBDEFLATE_SUCCESS;
}

const Export decompressor("decompress", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const bool isZlib = job["method"].choice({"zstd", "zlib"});
  const size_t bytes = job["bytes"].integer(1, kMaxPosition);
  return inBackground(info.Env(), [=, source = partOf(job)] {
    const WholeFile file(source);
    const Rows target(bytes, 1);
    if (isZlib ? !inflates(file, target) : ZSTD_decompress(target.data, bytes, file.data(), file.size) != bytes)
      throw Damaged("its compressed pixels are corrupt");
    return resultOf(Decoded{{target}, {}});
  });
});

}  // namespace
}  // namespace ps::binding
