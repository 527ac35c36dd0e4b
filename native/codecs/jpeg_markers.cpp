#include "codecs/jpeg_markers.h"

#include <cstring>
#include <string_view>

namespace ps::codecs {
namespace {

using namespace std::string_view_literals;

enum Marker { kFirstRestart = 0xd0, kStart = 0xd8, kEnd = 0xd9, kScan = 0xda, kApp1 = 0xe1, kApp2 = 0xe2, kFill = 0xff };

class Window {
 public:
  explicit Window(File file) : file_(file), block_(Side::host, kBytes) {}

  // The bytes from a position on: at least `least` of them, unless the file ends.
  std::string_view from(size_t position, size_t least) {
    if (position < start_ || position + least > start_ + count_) count_ = file_.readSome(block_.as(), kBytes, start_ = position);
    return std::string_view(block_.as<char>(), count_).substr(position - start_);
  }

 private:
  static constexpr size_t kBytes = 1 << 17;
  File file_;
  Block block_;
  size_t start_ = 0, count_ = 0;
};

}  // namespace

JpegExtent walkJpeg(File file) {
  const size_t size = file.size();
  JpegExtent extent{0, size};
  Window window(file);
  bool xmpHoldsPicture = false;
  for (size_t at = 2;;) {
    const std::string_view bytes = window.from(at, 4);
    if (bytes.size() < 2) break;
    if (const size_t skipped = std::min(bytes.find(char(kFill)), bytes.size())) {
      at += skipped;
      continue;
    }
    const int marker = uint8_t(bytes[1]);
    // A new start means that this picture was cut short.
    if (marker == kEnd || marker == kStart) {
      extent.end = marker == kEnd ? at + 2 : at;
      break;
    }
    if (marker <= 1 || marker == kFill || (marker >= kFirstRestart && marker < kStart)) {
      at++;
      continue;
    }
    if (bytes.size() < 4) break;
    const size_t start = at + 4, length = std::max(uint8_t(bytes[2]) << 8 | uint8_t(bytes[3]), 2) - 2;
    const std::string_view data = window.from(start, length).substr(0, length);
    at = start + data.size();
    if (marker == kScan && !extent.headerEnd) extent.headerEnd = at;
    if (marker == kApp2 && data.starts_with("MPF\0"sv) && !extent.index) extent.index = start + 4;
    if (marker != kApp1) continue;
    if (data.starts_with("http://ns.adobe.com/xap/1.0/"))
      xmpHoldsPicture = data.find("GDepth:") != data.npos || data.find("GImage:") != data.npos;
    if (data.starts_with("FLIR\0"sv) || (xmpHoldsPicture && data.starts_with("http://ns.adobe.com/xmp/extension/")))
      addSpan(extent.embedded, start, at);
  }
  if (!extent.headerEnd) extent.headerEnd = extent.end;
  return extent;
}

}  // namespace ps::codecs
