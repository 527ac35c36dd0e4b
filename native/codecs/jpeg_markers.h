// Where the parts of a JPEG lie. libjpeg tells that only after decoding it.
#pragma once
#include "codecs/decoded.h"

namespace ps::codecs {

struct JpegExtent {
  // After the first scan's header, and after the picture. Either is the file's end where that comes first.
  size_t headerEnd = 0, end = 0;
  // Of the multi-picture index, or 0.
  size_t index = 0;
  // The spans of segments that hold another picture: thermal samples, a depth map or a second view.
  Numbers embedded{};
};

JpegExtent walkJpeg(File file);

}  // namespace ps::codecs
