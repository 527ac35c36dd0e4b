// Walks all of a TIFF's directories once. libtiff follows only the main chain, and does not tell where the data end.
#include <tiffio.h>

#include <algorithm>
#include <set>

#include "codecs/decoded.h"

namespace ps::codecs {
namespace {

constexpr uint64_t kMaxEntries = 4096, kMaxValues = 1 << 24;
constexpr int kMaxDepth = 8;
constexpr uint16_t kPhotoshopLayers = 37724;

class Walk {
 public:
  explicit Walk(File file) : file_(file), size_(file.size()) {
    const Bytes head = read(0, std::min<size_t>(size_, 16));
    if (head.size() < 8) throw Damaged("it is cut short");
    little_ = head[0] == 'I';
    word_ = number(&head[2], 2) == TIFF_VERSION_BIG ? 8 : 4;
    if (head.size() < 2 * word_) throw Damaged("it is cut short");
    chain(number(&head[word_], word_), 0, true);
    if (survey.items.empty()) throw Damaged("its directory cannot be read");
    survey.facts = {{"samplesStart", double(samplesStart_)}, {"end", double(end_)}, {"broken", double(broken_)}};
  }

  Survey survey;

 private:
  struct Entry {
    size_t position, count, valueBytes;
  };
  using Directory = std::map<uint16_t, Entry>;

  bool fits(uint64_t position, uint64_t bytes) const { return position <= size_ && bytes <= size_ - position; }
  void reach(uint64_t position, uint64_t bytes) {
    if (position < size_) end_ = std::max(end_, position + std::min(bytes, size_ - position));
  }

  Bytes read(size_t position, size_t count) const {
    Bytes bytes(count);
    if (position >= tableAt_ && position + count <= tableAt_ + table_.size()) std::copy_n(&table_[position - tableAt_], count, bytes.data());
    else if (file_.readSome(bytes.data(), count, position) < count) throw Damaged("it is cut short");
    return bytes;
  }

  uint64_t number(const uint8_t* at, size_t bytes) const {
    uint64_t value = 0;
    for (size_t i = 0; i < bytes; i++) value = value << 8 | at[little_ ? bytes - 1 - i : i];
    return value;
  }

  std::vector<uint64_t> values(const Directory& directory, uint16_t tag, uint64_t most = kMaxValues) const {
    const auto found = directory.find(tag);
    if (found == directory.end()) return {};
    const Entry& entry = found->second;
    std::vector<uint64_t> list(std::min<uint64_t>(entry.count, most));
    const Bytes bytes = read(entry.position, list.size() * entry.valueBytes);
    for (size_t i = 0; i < list.size(); i++) list[i] = number(&bytes[i * entry.valueBytes], entry.valueBytes);
    return list;
  }

  uint64_t value(const Directory& directory, uint16_t tag) const { return directory.contains(tag) ? values(directory, tag, 1)[0] : 0; }

  // Moves `offset` on to the next directory. False if there is none to read there.
  bool next(uint64_t& offset, Directory& directory) {
    const size_t countBytes = word_ == 8 ? 8 : 2, entryBytes = 4 + 2 * word_;
    if (!fits(offset, countBytes)) return false;
    const uint64_t count = number(read(offset, countBytes).data(), countBytes), start = offset + countBytes;
    if (!count || count > kMaxEntries || !fits(start, count * entryBytes)) return false;
    table_ = read(start, std::min(count * entryBytes + word_, size_ - start));
    tableAt_ = start;
    reach(start, table_.size());
    for (size_t at = 0; at < count * entryBytes; at += entryBytes) {
      const size_t valueBytes = TIFFDataWidth(TIFFDataType(number(&table_[at + 2], 2))), values = number(&table_[at + 4], word_);
      if (!valueBytes || !values || values > size_) continue;
      const size_t inside = at + 4 + word_, position = values * valueBytes <= word_ ? start + inside : number(&table_[inside], word_);
      reach(position, values * valueBytes);
      if (fits(position, values * valueBytes)) directory.try_emplace(number(&table_[at], 2), Entry{position, values, valueBytes});
    }
    offset = table_.size() == count * entryBytes + word_ ? number(&table_[count * entryBytes], word_) : 0;
    return true;
  }

  Numbers spansOf(const Directory& directory, uint16_t offsetsTag, uint16_t countsTag) {
    const std::vector<uint64_t> offsets = values(directory, offsetsTag), counts = values(directory, countsTag);
    Numbers spans;
    for (size_t i = 0; i < offsets.size(); i++) {
      // Without a count, which some writers leave out, the samples run on to the end.
      const uint64_t start = std::min(offsets[i], size_), bytes = std::min(i < counts.size() ? counts[i] : size_, size_ - start);
      reach(start, bytes);
      samplesStart_ = std::min(samplesStart_, start);
      addSpan(spans, start, start + bytes);
    }
    return spans;
  }

  void add(uint64_t offset, const Directory& directory, const Numbers& spans, int depth) {
    const bool reduced = value(directory, TIFFTAG_SUBFILETYPE) & FILETYPE_REDUCEDIMAGE || value(directory, TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE;
    Facts& item = survey.items.emplace_back(Facts{{"directory", double(offset)},
                                                  {"width", double(value(directory, TIFFTAG_IMAGEWIDTH))},
                                                  {"height", double(value(directory, TIFFTAG_IMAGELENGTH))},
                                                  {"nested", double(depth > 0)}});
    if (reduced) item["reduced"] = spans;
    if (const auto layers = directory.find(kPhotoshopLayers); layers != directory.end())
      item["layers"] = Numbers{double(layers->second.position), double(layers->second.position + layers->second.count)};
  }

  void chain(uint64_t offset, int depth, bool ofPictures) {
    while (offset && seen_.insert(offset).second) {
      const uint64_t own = offset;
      Directory directory;
      if (depth > kMaxDepth || !next(offset, directory)) {
        broken_ |= ofPictures;
        return;
      }
      const bool tiled = directory.contains(TIFFTAG_TILEOFFSETS);
      const Numbers spans = spansOf(directory, tiled ? TIFFTAG_TILEOFFSETS : TIFFTAG_STRIPOFFSETS, tiled ? TIFFTAG_TILEBYTECOUNTS : TIFFTAG_STRIPBYTECOUNTS);
      spansOf(directory, TIFFTAG_JPEGIFOFFSET, TIFFTAG_JPEGIFBYTECOUNT);
      if (ofPictures && (depth == 0 || !spans.empty())) add(own, directory, spans, depth);
      for (const uint16_t tag : {TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD, TIFFTAG_INTEROPERABILITYIFD}) chain(value(directory, tag), depth + 1, false);
      for (const uint64_t nested : values(directory, TIFFTAG_SUBIFD)) chain(nested, depth + 1, ofPictures);
    }
  }

  const File file_;
  const uint64_t size_;
  bool little_ = true, broken_ = false;
  size_t word_ = 4, tableAt_ = 0;
  uint64_t samplesStart_ = size_, end_ = 0;
  Bytes table_;
  std::set<uint64_t> seen_;
};

}  // namespace

Survey surveyTiff(File file) { return Walk(file).survey; }

}  // namespace ps::codecs
