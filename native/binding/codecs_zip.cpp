// Exports the reading of one entry of a ZIP archive.
#include <libdeflate.h>

#include "binding/codecs.h"
#include "binding/handles.h"

namespace ps::binding {
namespace {

using namespace codecs;

void inflate(File entry, void* target, size_t bytes) {
  const std::unique_ptr<libdeflate_decompressor, void (*)(libdeflate_decompressor*)> inflater(libdeflate_alloc_decompressor(),
                                                                                              libdeflate_free_decompressor);
  if (!inflater) throw std::bad_alloc();
  const WholeFile stored(entry);
  if (libdeflate_deflate_decompress(inflater.get(), stored.data(), stored.size, target, bytes, nullptr) != LIBDEFLATE_SUCCESS)
    throw Damaged("a compressed array is corrupt");
}

const Export zipEntry("readZipEntry", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const auto memory = memoryOf(info[0].As<Napi::Object>().Get("memory"));
  const size_t bytes = job["bytes"].integer(1, memory->bytes());
  const auto crc = uint32_t(job["crc"].integer(0, UINT32_MAX));
  return inBackground(info.Env(), [=, entry = partOf(job), deflated = job["deflated"].flag()]() -> Result {
    void* target = memory->on(Side::host, Access::write);
    deflated ? inflate(entry, target, bytes) : entry.read(target, bytes, 0);
    if (libdeflate_crc32(0, target, bytes) != crc) throw Damaged("an array does not match its checksum");
    return {};
  });
});

}  // namespace
}  // namespace ps::binding
