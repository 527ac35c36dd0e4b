#include <gif_lib.h>

#include <algorithm>
#include <cstring>
#include <span>

#include "codecs/runs.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

// The library wants a whole file, so a frame is given a header with no palette.
constexpr uint8_t kHeader[] = {'G', 'I', 'F', '8', '9', 'a', 0xff, 0xff, 0xff, 0xff, 0, 0, 0};

struct Input {
  std::span<const uint8_t> header, frame;

  static int read(GifFileType* gif, GifByteType* target, int wanted) {
    auto& input = *static_cast<Input*>(gif->UserData);
    auto& rest = input.header.empty() ? input.frame : input.header;
    const size_t count = std::min<size_t>(wanted, rest.size());
    std::memcpy(target, rest.data(), count);
    rest = rest.subspan(count);
    return int(count);
  }
};

struct Pass {
  int first, step;
};

}  // namespace

Decoded decodeGif(File source, RunShape shape) {
  const WholeFile file(source);
  Input input{kHeader, {file.data(), file.size}};
  const auto close = [](GifFileType* gif) { DGifCloseFile(gif, nullptr); };
  int error;
  const std::unique_ptr<GifFileType, decltype(close)> gif(DGifOpen(&input, Input::read, &error));
  if (!gif) throw std::bad_alloc();
  const auto check = [](bool worked) {
    if (!worked) throw Damaged("its compressed pixels are corrupt");
  };
  GifRecordType record;
  check(DGifGetRecordType(gif.get(), &record) && record == IMAGE_DESC_RECORD_TYPE && DGifGetImageDesc(gif.get()));
  check(gif->Image.Width == shape.width && gif->Image.Height == shape.height);

  Decoded decoded;
  const Rows& rows = decoded.parts.emplace_back(shape.width, shape.height);
  for (const auto [first, step] : gif->Image.Interlace ? std::vector<Pass>{{0, 8}, {4, 8}, {2, 4}, {1, 2}} : std::vector{Pass{0, 1}}) {
    for (int y = first; y < shape.height; y += step) {
      stopIfCancelled();
      check(DGifGetLine(gif.get(), rows.row(y), shape.width));
    }
  }
  return decoded;
}

}  // namespace ps::codecs
