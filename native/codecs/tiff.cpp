// Gives a page's samples as one run of stored rows, or one run for each sample where the file is planar.
#include <algorithm>
#include <cstring>

#include "codecs/decoded.h"
#include "codecs/tiff_file.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

constexpr size_t kMaxSamples = 1024, kMaxBytes = size_t{1} << 37, kMaxTileSide = 1 << 16;
// Bit fields are read as whole words, which may reach past the last row.
constexpr size_t kSpareBytes = 4;

struct Page {
  size_t width, height, planes, pixelBits;
  size_t bytesFor(size_t pixels) const { return (pixels * pixelBits + 7) / 8; }
};

void open(TiffFile& tiff, toff_t directory) {
  if (TIFFCurrentDirOffset(tiff) != directory) tiff.check(TIFFSetSubDirectory(tiff, directory));
  if (tiff.get<uint16_t>(TIFFTAG_PHOTOMETRIC, 0) != PHOTOMETRIC_YCBCR) return;
  if (tiff.get<uint16_t>(TIFFTAG_COMPRESSION, 0) != COMPRESSION_JPEG || tiff.get<uint16_t>(TIFFTAG_PLANARCONFIG, 1) != 1)
    throw Unsupported("it holds Y'CbCr, which in TIFF is read only where JPEG compresses it");
  TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

void readStrips(TiffFile& tiff, const Page& page, const Rows& rows, size_t begin, size_t end) {
  const size_t stripRows = std::min<size_t>(tiff.get<uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), page.height);
  tiff.check(stripRows > 0 && size_t(TIFFScanlineSize64(tiff)) == rows.pitch);
  const size_t perPlane = (page.height + stripRows - 1) / stripRows;
  tiff.check(perPlane * page.planes == TIFFNumberOfStrips(tiff));
  for (size_t strip = begin; strip < end; strip++) {
    const size_t y = strip % perPlane * stripRows;
    const auto bytes = tmsize_t(std::min(stripRows, page.height - y) * rows.pitch);
    tiff.check(TIFFReadEncodedStrip(tiff, strip, rows.row(strip / perPlane * page.height + y), bytes) == bytes);
  }
}

void readTiles(TiffFile& tiff, const Page& page, const Rows& rows, size_t begin, size_t end) {
  const size_t width = tiff.get<uint32_t>(TIFFTAG_TILEWIDTH, 0), height = tiff.get<uint32_t>(TIFFTAG_TILELENGTH, 0);
  if (!width || !height || std::max(width, height) > kMaxTileSide || width * page.pixelBits % 8)
    throw Damaged("its tiles have an impossible size");
  const size_t across = (page.width + width - 1) / width, perPlane = across * ((page.height + height - 1) / height);
  const size_t pitch = page.bytesFor(width);
  tiff.check(perPlane * page.planes == TIFFNumberOfTiles(tiff) && TIFFTileSize64(tiff) == pitch * height);
  const Block block(Side::host, pitch * height);
  for (size_t tile = begin; tile < end; tile++) {
    tiff.check(TIFFReadEncodedTile(tiff, tile, block.as(), pitch * height) == tmsize_t(pitch * height));
    const size_t left = tile % across * pitch, top = tile % perPlane / across * height;
    for (size_t y = top; y < std::min(top + height, page.height); y++)
      std::memcpy(rows.row(tile / perPlane * page.height + y) + left, block.as() + (y - top) * pitch, std::min(pitch, rows.pitch - left));
  }
}

Facts factsOf(const TiffFile& tiff) {
  const uint16_t bits = tiff.get<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1), samples = tiff.get<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const uint16_t photometric = tiff.get<uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  const uint16_t compression = tiff.get<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (!TIFFIsCODECConfigured(compression)) throw Unsupported("its compression " + std::to_string(compression) + " is unknown");
  if (!bits || bits > 64 || !samples || samples > kMaxSamples)
    throw Unsupported("it has " + std::to_string(samples) + " samples of " + std::to_string(bits) + " bits a pixel");
  uint16_t extras = 0, *kinds = nullptr, *colours[3];
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  Facts facts = {{"bits", double(bits)},
                 {"samples", double(samples)},
                 {"sampleFormat", double(tiff.get<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT))},
                 {"photometric", double(photometric == PHOTOMETRIC_YCBCR ? PHOTOMETRIC_RGB : photometric)},
                 {"planar", double(tiff.get<uint16_t>(TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE)},
                 {"extra", extras ? double(kinds[0]) : -1.0},
                 {"orientation", double(tiff.get<uint16_t>(TIFFTAG_ORIENTATION, 1))},
                 {"compression", TIFFFindCODEC(compression)->name}};
  if (bits <= 16 && TIFFGetField(tiff, TIFFTAG_COLORMAP, &colours[0], &colours[1], &colours[2])) {
    Bytes palette;
    for (const uint16_t* colour : colours)
      palette.insert(palette.end(), reinterpret_cast<const uint8_t*>(colour), reinterpret_cast<const uint8_t*>(colour + (1 << bits)));
    facts["palette"] = palette;
  }
  uint32_t length = 0;
  if (const uint8_t* profile = nullptr; TIFFGetField(tiff, TIFFTAG_ICCPROFILE, &length, &profile))
    facts["icc"] = Bytes(profile, profile + length);
  return facts;
}

}  // namespace

Decoded decodeTiff(File file, int frame) {
  TiffFile tiff(file, "rm");
  const tdir_t pages = std::max<tdir_t>(TIFFNumberOfDirectories(tiff), 1);
  if (tdir_t(frame) >= pages) return {{}, {{"pages", double(pages)}}};
  if (frame) tiff.check(TIFFSetDirectory(tiff, frame));
  const toff_t directory = TIFFCurrentDirOffset(tiff);
  open(tiff, directory);

  Decoded decoded{{}, factsOf(tiff)};
  const auto fact = [&](const char* name) { return size_t(std::get<double>(decoded.facts[name])); };
  const size_t planes = fact("planar") ? fact("samples") : 1;
  const Page page{tiff.get<uint32_t>(TIFFTAG_IMAGEWIDTH, 0), tiff.get<uint32_t>(TIFFTAG_IMAGELENGTH, 0), planes,
                  fact("bits") * fact("samples") / planes};
  checkSize(page.width, page.height);
  if (page.bytesFor(page.width) * page.height * planes > kMaxBytes) throw std::bad_alloc();
  decoded.facts.insert({{"width", double(page.width)}, {"height", double(page.height)}, {"pages", double(pages)}});
  const Rows& rows = decoded.parts.emplace_back(page.bytesFor(page.width), page.height * planes, kSpareBytes);

  // A handle decodes one piece at a time, so each thread opens its own.
  const bool tiled = TIFFIsTiled(tiff);
  const size_t pieces = tiled ? TIFFNumberOfTiles(tiff) : TIFFNumberOfStrips(tiff);
  const size_t shares = std::min({size_t(threadCount()), std::max<size_t>(pieces, 1), rows.memory->bytes() / (1 << 20) + 1});
  parallelFor(int(shares), [&](int share) {
    TiffFile own(file, "rm");
    open(own, directory);
    own.startPixels();
    (tiled ? readTiles : readStrips)(own, page, rows, pieces * share / shares, pieces * (share + 1) / shares);
  });
  return decoded;
}

}  // namespace ps::codecs
