// The containers that a codec library writes, straight into a file.
#pragma once
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "codecs/file.h"
#include "core/plane.h"

namespace ps::codecs {

// CIE x and y of red, green, blue and white.
using Primaries = std::optional<std::array<float, 8>>;

struct TiffImage {
  Plane plane;
  bool rgb, alpha, premultiplied;
  int orientation;
  Primaries primaries;
  std::vector<uint8_t> profile;
};
void encodeTiff(File file, const TiffImage& image);

struct JpegImage {
  // Of u8: one of grey or of RGB, or else Y, Cb and Cr, which are stored as they are.
  std::vector<Plane> planes;
  // Pixels for each sample of chroma.
  int across, down;
  int quality;
  std::vector<uint8_t> profile, exif;
};
void encodeJpeg(File file, const JpegImage& image);

// Of f32, and all of one size.
struct NamedChannel {
  std::string name;
  Channel samples;
};
struct ExrWindow {
  int x, y, width, height;
};
struct ExrImage {
  std::vector<NamedChannel> channels;
  ExrWindow data, display;  // `data` has the channels' size
  Primaries primaries;
};
void encodeExr(File file, const ExrImage& image);

}  // namespace ps::codecs
