// Exports the writing of files.
#include <fcntl.h>

#include "binding/codecs.h"
#include "binding/handles.h"

namespace ps::binding {
namespace {

struct Piece {
  std::shared_ptr<Memory> memory;
  size_t bytes;
};

// Writes the first `bytes` of each piece's memory, one after another.
const Export writePieces("writePieces", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const auto given = info[0].As<Napi::Object>().Get("pieces").As<Napi::Object>();
  std::vector<Piece> pieces(job["pieces"].length(0, 1 << 16));
  for (uint32_t index = 0; Piece& piece : pieces) {
    const Fields bytes = job["pieces"].at(index)["bytes"];
    piece.memory = memoryOf(given.Get(index++).As<Napi::Object>().Get("memory"));
    piece.bytes = bytes.integer(0, piece.memory->bytes());
  }
  const size_t start = job["position"].integer(0, kMaxPosition);
  return inBackground(info.Env(), [=, file = fileOf(job)]() -> Result {
    for (size_t position = start; const auto& [memory, bytes] : pieces)
      file.write(memory->on(Side::host, Access::read), bytes, position), position += bytes;
    return {};
  });
});

const Export startFlush("startFlush", [](const Napi::CallbackInfo& info) {
  Uses none;
  return inBackground(info.Env(), [file = partOf(Fields(info[0], none))]() -> Result {
    // Only a hint: the flush at the end reports whatever goes wrong.
    sync_file_range(file.descriptor, file.start, file.limit, SYNC_FILE_RANGE_WRITE);
    return {};
  });
});

}  // namespace
}  // namespace ps::binding
