// The containers that a codec library writes, straight into a file.
#pragma once
#include <string>
#include <vector>

#include "codecs/file.h"
#include "core/plane.h"

namespace ps::codecs {

struct TiffImage {
  Plane plane;
  bool rgb, alpha;
  int orientation;
};
void encodeTiff(File file, const TiffImage& image);

// Of f32, and all of one size.
struct NamedChannel {
  std::string name;
  Channel samples;
};
void encodeExr(File file, const std::vector<NamedChannel>& channels);

}  // namespace ps::codecs
