// The headers of an OpenEXR file, and where its chunks lie, through the library's core.
#pragma once
#include <openexr.h>

#include <array>
#include <span>

#include "codecs/decoded.h"

namespace ps::codecs {

struct ExrChunk {
  // Within the data window of its level.
  int x, y, width, height;
  size_t position, bytes;
};

// The full picture, or one of its mip or rip levels. `x` and `y` say how often it was halved.
struct ExrLevel {
  int x, y, width, height;
  std::vector<ExrChunk> chunks;
};

struct ExrPart {
  exr_attr_box2i_t window;
  std::span<const exr_attr_chlist_entry_t> channels;
  exr_compression_t compression;
  bool deep, tiled;
  // The full picture comes first.
  std::vector<ExrLevel> levels;

  // How many samples of a channel a chunk has across, and in how many rows.
  size_t columnsOf(const ExrChunk& chunk, const exr_attr_chlist_entry_t& channel) const { return chunk.width / channel.x_sampling; }
  size_t rowsOf(const ExrChunk& chunk, const exr_attr_chlist_entry_t& channel) const {
    const auto before = [&](int y) { return (y + channel.y_sampling - 1) / channel.y_sampling; };
    return before(chunk.y + chunk.height) - before(chunk.y);
  }
  size_t bytesOf(const ExrChunk& chunk, const exr_attr_chlist_entry_t& channel) const {
    return columnsOf(chunk, channel) * rowsOf(chunk, channel) * (channel.pixel_type == EXR_PIXEL_HALF ? 2 : 4);
  }
  size_t unpackedBytes(const ExrChunk& chunk) const {
    size_t bytes = 0;
    for (const auto& channel : channels) bytes += bytesOf(chunk, channel);
    return bytes;
  }
};

class ExrFile {
 public:
  explicit ExrFile(File file);
  ExrFile(const ExrFile&) = delete;
  ~ExrFile() { exr_finish(&context_); }

  int parts() const;
  // Throws unless every chunk is in the file, and large enough for its samples.
  ExrPart part(int index);
  Facts factsOf(int index, const ExrPart& part);

 private:
  void check(exr_result_t result) const;
  template <class Word>
  Word wordAt(size_t position) const;
  bool isMultiPart() const;
  size_t tableOf(int index) const;
  void findScanlines(int index, ExrPart& part);
  ExrChunk tileAt(size_t entry, const ExrPart& part, const std::array<int32_t, 4>& place) const;
  void findTiles(int index, ExrPart& part, size_t count);

  File file_;
  exr_context_t context_ = nullptr;
  std::string message_;
  std::exception_ptr fault_;
};

}  // namespace ps::codecs
