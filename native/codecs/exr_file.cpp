#include "codecs/exr_file.h"

#include <algorithm>

namespace ps::codecs {
namespace {

constexpr size_t kMaxChannels = 1024, kLeastChunkBytes = 16, kFirstHeader = 8;
constexpr uint32_t kMaxTileSide = 8192, kMultiPartFlag = 0x1000;

// The most that a compression can make of one byte.
size_t greatestRatio(exr_compression_t compression) {
  switch (compression) {
    case EXR_COMPRESSION_NONE: return 1;
    case EXR_COMPRESSION_B44:
    case EXR_COMPRESSION_B44A: return 16;
    case EXR_COMPRESSION_RLE: return 64;
    case EXR_COMPRESSION_ZIPS:
    case EXR_COMPRESSION_ZIP:
    case EXR_COMPRESSION_PIZ: return kMaxDeflateRatio;
    case EXR_COMPRESSION_PXR24: return 2 * kMaxDeflateRatio;
    default: return 128 * kMaxDeflateRatio;
  }
}

// A deep chunk starts with its table of sample counts.
ExrChunk chunkOf(const exr_chunk_info_t& info, bool deep, int x, int y, int width, int height) {
  const size_t start = deep ? info.sample_count_data_offset : info.data_offset;
  return {x, y, width, height, start, info.data_offset + info.packed_size - start};
}

Numbers cornersOf(const exr_attr_box2i_t& box) { return {double(box.min.x), double(box.min.y), double(box.max.x), double(box.max.y)}; }

Numbers spansOf(const ExrPart& part) {
  Numbers spans;
  for (const ExrLevel& level : part.levels)
    for (const ExrChunk& chunk : level.chunks) addSpan(spans, chunk.position, chunk.position + chunk.bytes);
  return spans;
}

}  // namespace

ExrFile::ExrFile(File file) : file_(file) {
  exr_context_initializer_t settings = EXR_DEFAULT_CONTEXT_INITIALIZER;
  settings.user_data = this;
  settings.size_fn = [](exr_const_context_t, void* self) { return int64_t(static_cast<ExrFile*>(self)->file_.limit); };
  settings.read_fn = [](exr_const_context_t, void* data, void* target, uint64_t bytes, uint64_t at, exr_stream_error_func_ptr_t) -> int64_t {
    auto& self = *static_cast<ExrFile*>(data);
    try {
      return self.file_.readSome(target, bytes, at);
    } catch (const std::exception&) {
      self.fault_ = std::current_exception();
      return -1;
    }
  };
  settings.error_handler_fn = [](exr_const_context_t context, exr_result_t, const char* message) {
    void* self = nullptr;
    if (exr_get_user_data(context, &self) == EXR_ERR_SUCCESS && self && static_cast<ExrFile*>(self)->message_.empty())
      static_cast<ExrFile*>(self)->message_ = message;
  };
  file_.limit = file.size();
  check(exr_start_read(&context_, "file", &settings));
}

void ExrFile::check(exr_result_t result) const {
  if (result == EXR_ERR_SUCCESS) return;
  if (fault_) std::rethrow_exception(fault_);
  if (result == EXR_ERR_OUT_OF_MEMORY) throw std::bad_alloc();
  const bool isCut = result == EXR_ERR_READ_IO || result == EXR_ERR_BAD_CHUNK_LEADER;
  throw Damaged(isCut ? kCutShort : message_.empty() ? exr_get_default_error_message(result) : message_);
}

int ExrFile::parts() const {
  int count = 0;
  check(exr_get_count(context_, &count));
  return count;
}

void ExrFile::findScanlines(int index, ExrPart& part) {
  const int width = part.window.max.x - part.window.min.x + 1, height = part.window.max.y - part.window.min.y + 1;
  int32_t rows = 0;
  check(exr_get_scanlines_per_chunk(context_, index, &rows));
  ExrLevel& level = part.levels.emplace_back(ExrLevel{0, 0, width, height, {}});
  for (int y = 0; y < height; y += rows) {
    exr_chunk_info_t info{};
    check(exr_read_scanline_chunk_info(context_, index, part.window.min.y + y, &info));
    level.chunks.push_back(chunkOf(info, part.deep, 0, y, width, std::min(rows, height - y)));
  }
}

template <class Word>
Word ExrFile::wordAt(size_t position) const {
  Word word;
  if (file_.readSome(&word, sizeof word, position) < sizeof word) throw Damaged(kCutShort);
  return word;
}

// The tables of chunks follow the headers, which are lists of a name, a type, a size and a value.
size_t ExrFile::tableOf(int index) const {
  const auto afterText = [&](size_t at) {
    while (wordAt<char>(at++)) continue;
    return at;
  };
  size_t at = kFirstHeader;
  for (int header = 0; header < parts(); header++, at++) {
    while (wordAt<char>(at)) {
      at = afterText(afterText(at));
      at += 4 + wordAt<uint32_t>(at);
    }
  }
  at += isMultiPart();
  for (int32_t earlier = 0, count = 0; earlier < index; earlier++, at += 8 * size_t(count)) check(exr_get_chunk_count(context_, earlier, &count));
  return at;
}

bool ExrFile::isMultiPart() const { return wordAt<uint32_t>(4) & kMultiPartFlag; }

// The core of OpenEXR 3.1 looks for a rip map's tiles in the wrong places, so those past the first level come from the table.
// `place` is the tile's column, row and level, which its leader repeats.
ExrChunk ExrFile::tileAt(size_t entry, const ExrPart& part, const std::array<int32_t, 4>& place) const {
  const size_t leader = wordAt<uint64_t>(entry), coordinates = leader + (isMultiPart() ? 4 : 0), sizes = coordinates + sizeof place;
  if (leader < entry || leader > file_.limit) throw Damaged(kCutShort);
  if (wordAt<std::array<int32_t, 4>>(coordinates) != place) throw Damaged("a tile is not where its table says");
  const size_t bytes = part.deep ? wordAt<uint64_t>(sizes) + wordAt<uint64_t>(sizes + 8) : wordAt<uint32_t>(sizes);
  if (bytes > file_.limit) throw Damaged(kCutShort);
  return {0, 0, 0, 0, sizes + (part.deep ? 24 : 4), bytes};
}

void ExrFile::findTiles(int index, ExrPart& part, size_t count) {
  uint32_t across = 0, down = 0;
  int32_t levelsAcross = 0, levelsDown = 0;
  exr_tile_level_mode_t mode;
  exr_tile_round_mode_t rounding;
  check(exr_get_tile_descriptor(context_, index, &across, &down, &mode, &rounding));
  check(exr_get_tile_levels(context_, index, &levelsAcross, &levelsDown));
  if (!across || !down || std::max(across, down) > kMaxTileSide) throw Damaged("its tiles have an impossible size");
  const auto halved = [&](int side, int times) {
    return int(std::max<int64_t>((side + (rounding == EXR_TILE_ROUND_UP ? (int64_t{1} << times) - 1 : 0)) >> times, 1));
  };
  const int width = part.window.max.x - part.window.min.x + 1, height = part.window.max.y - part.window.min.y + 1;
  for (int y = 0; y < levelsDown; y++)
    for (int x = 0; x < levelsAcross; x++)
      if (x == y || mode == EXR_TILE_RIPMAP_LEVELS) part.levels.push_back({x, y, halved(width, x), halved(height, y), {}});
  if (part.levels.empty()) throw Damaged("its tiles have an impossible size");

  const size_t table = part.levels.size() > 1 ? tableOf(index) : 0;
  size_t done = 0;
  for (ExrLevel& level : part.levels) {
    for (int y = 0; y < level.height; y += down) {
      for (int x = 0; x < level.width; x += across, done++) {
        if (done >= count) throw Damaged(kCutShort);
        ExrChunk chunk{};
        if (level.x + level.y > 0) {
          chunk = tileAt(table + 8 * done, part, {int32_t(x / across), int32_t(y / down), level.x, level.y});
        } else {
          exr_chunk_info_t info{};
          check(exr_read_tile_chunk_info(context_, index, x / across, y / down, 0, 0, &info));
          chunk = chunkOf(info, part.deep, x, y, 0, 0);
        }
        level.chunks.push_back({x, y, std::min<int>(across, level.width - x), std::min<int>(down, level.height - y), chunk.position, chunk.bytes});
      }
    }
  }
}

ExrPart ExrFile::part(int index) {
  ExrPart part{};
  exr_storage_t storage;
  const exr_attr_chlist_t* channels = nullptr;
  int32_t chunks = 0;
  check(exr_get_storage(context_, index, &storage));
  check(exr_get_data_window(context_, index, &part.window));
  check(exr_get_compression(context_, index, &part.compression));
  check(exr_get_channels(context_, index, &channels));
  check(exr_get_chunk_count(context_, index, &chunks));
  checkSize(int64_t{part.window.max.x} - part.window.min.x + 1, int64_t{part.window.max.y} - part.window.min.y + 1);
  part.channels = {channels->entries, size_t(channels->num_channels)};
  if (part.channels.empty()) throw Damaged("it has no channels");
  if (part.channels.size() > kMaxChannels) throw Unsupported("it has over 1024 channels");
  if (chunks < 1 || size_t(chunks) > file_.limit / kLeastChunkBytes) throw Damaged(kCutShort);
  part.deep = storage == EXR_STORAGE_DEEP_SCANLINE || storage == EXR_STORAGE_DEEP_TILED;
  part.tiled = storage == EXR_STORAGE_TILED || storage == EXR_STORAGE_DEEP_TILED;
  for (const auto& channel : part.channels) {
    const int across = channel.x_sampling, down = channel.y_sampling;
    const bool divides = across > 0 && down > 0 && (part.window.max.x - part.window.min.x + 1) % across == 0 &&
                         (part.window.max.y - part.window.min.y + 1) % down == 0 && part.window.min.y % down == 0;
    if (!divides || (part.tiled && (across > 1 || down > 1))) throw Damaged("a channel's sampling does not suit its window");
  }
  part.tiled ? findTiles(index, part, chunks) : findScanlines(index, part);
  for (const ExrLevel& level : part.levels)
    for (const ExrChunk& chunk : level.chunks)
      if (!part.deep && (part.unpackedBytes(chunk) + greatestRatio(part.compression) - 1) / greatestRatio(part.compression) > chunk.bytes)
        throw Damaged("its chunks are too small to hold its pixels");
  return part;
}

Facts ExrFile::factsOf(int index, const ExrPart& part) {
  exr_attr_box2i_t display;
  check(exr_get_display_window(context_, index, &display));
  Bytes names;
  Numbers types, across, down, levels;
  for (const ExrLevel& level : part.levels) levels.insert(levels.end(), {double(level.x), double(level.y), double(level.width), double(level.height)});
  for (const auto& channel : part.channels) {
    names.insert(names.end(), channel.name.str, channel.name.str + channel.name.length);
    names.push_back(0);
    types.push_back(channel.pixel_type);
    across.push_back(channel.x_sampling);
    down.push_back(channel.y_sampling);
  }
  Facts facts = {{"dataWindow", cornersOf(part.window)},
                 {"displayWindow", cornersOf(display)},
                 {"compression", double(part.compression)},
                 {"names", names},
                 {"types", types},
                 {"across", across},
                 {"down", down},
                 {"levels", levels}};
  if (part.deep) facts["deep"] = spansOf(part);
  const char* name = nullptr;
  if (parts() > 1 && exr_get_name(context_, index, &name) == EXR_ERR_SUCCESS && name) facts["name"] = std::string(name);
  const exr_attribute_t* found = nullptr;
  if (exr_get_attribute_by_name(context_, index, "chromaticities", &found) == EXR_ERR_SUCCESS && found->type == EXR_ATTR_CHROMATICITIES) {
    const exr_attr_chromaticities_t c = *found->chromaticities;
    facts["chromaticities"] = Numbers{c.red_x, c.red_y, c.green_x, c.green_y, c.blue_x, c.blue_y, c.white_x, c.white_y};
  }
  return facts;
}

Survey surveyExr(File source) {
  ExrFile file(source);
  Survey survey;
  size_t end = 0;
  for (int index = 0; index < file.parts(); index++) {
    const ExrPart part = file.part(index);
    survey.items.push_back(file.factsOf(index, part));
    for (const ExrLevel& level : part.levels)
      for (const ExrChunk& chunk : level.chunks) end = std::max(end, chunk.position + chunk.bytes);
  }
  if (end > source.size()) throw Damaged(kCutShort);
  survey.facts["end"] = double(end);
  return survey;
}

}  // namespace ps::codecs
