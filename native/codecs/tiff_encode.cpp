#include "codecs/encoders.h"
#include "codecs/tiff_file.h"

namespace ps::codecs {

// Uncompressed, which is the fastest to write and which every reader takes.
void encodeTiff(File file, const TiffImage& image) {
  const Plane& plane = image.plane;
  constexpr size_t kClassicLimit = 0xf000'0000, kStripBytes = 1 << 20;
  TiffFile tiff(file, plane.rowBytes() * plane.height > kClassicLimit ? "w8" : "w");
  tiff.startPixels();
  const bool isSigned = plane.type == SampleType::i8 || plane.type == SampleType::i16;
  const int stripRows = int(kStripBytes / plane.rowBytes() + 1);
  const std::pair<uint32_t, int> tags[] = {
      {TIFFTAG_IMAGEWIDTH, plane.width},
      {TIFFTAG_IMAGELENGTH, plane.height},
      {TIFFTAG_SAMPLESPERPIXEL, plane.channels},
      {TIFFTAG_BITSPERSAMPLE, 8 * sizeOf(plane.type)},
      {TIFFTAG_SAMPLEFORMAT, isFloat(plane.type) ? SAMPLEFORMAT_IEEEFP : isSigned ? SAMPLEFORMAT_INT : SAMPLEFORMAT_UINT},
      {TIFFTAG_PHOTOMETRIC, image.rgb ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK},
      {TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG},
      {TIFFTAG_ORIENTATION, image.orientation},
      {TIFFTAG_ROWSPERSTRIP, stripRows}};
  for (const auto& [tag, value] : tags) tiff.check(TIFFSetField(tiff, tag, value));
  if (!image.profile.empty()) tiff.check(TIFFSetField(tiff, TIFFTAG_ICCPROFILE, uint32_t(image.profile.size()), image.profile.data()));
  if (image.primaries) {
    tiff.check(TIFFSetField(tiff, TIFFTAG_PRIMARYCHROMATICITIES, image.primaries->data()));
    tiff.check(TIFFSetField(tiff, TIFFTAG_WHITEPOINT, image.primaries->data() + 6));
  }
  const int alpha = image.premultiplied ? EXTRASAMPLE_ASSOCALPHA : EXTRASAMPLE_UNASSALPHA;
  const uint16_t extras[3] = {uint16_t(image.alpha ? alpha : EXTRASAMPLE_UNSPECIFIED)};
  if (const int count = plane.channels - (image.rgb ? 3 : 1); count > 0) TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, count, extras);
  for (int y = 0; y < plane.height; y++) tiff.check(TIFFWriteScanline(tiff, plane.row<std::byte>(y), y, 0) == 1);
  tiff.check(TIFFWriteDirectory(tiff));
}

}  // namespace ps::codecs
