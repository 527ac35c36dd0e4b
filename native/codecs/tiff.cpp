// Gives a page's samples as one run of stored rows, or one run for each sample where the file is planar.
#include <algorithm>
#include <cstring>
#include <optional>

#include "codecs/decoded.h"
#include "codecs/tiff_file.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

constexpr size_t kMaxSamples = 1024, kMaxBytes = size_t{1} << 37, kMaxTileSide = 1 << 16;
// Bit fields are read as whole words, which may reach past the last row.
constexpr size_t kSpareBytes = 4;
constexpr const char* kReadNoDirectory = "rmh";

// Sizes count units. A unit is a pixel, or in subsampled Y'CbCr the pixels that share their chroma.
struct Page {
  size_t across = 1, down = 1;
  size_t width, height, planes, unitBits;
  uint16_t compression;
  bool tiled;
  // Of a strip or tile.
  size_t pieceWidth, pieceHeight;

  size_t bytesFor(size_t units) const { return (units * unitBits + 7) / 8; }
  size_t pitch() const { return bytesFor(width); }
  size_t piecesAcross() const { return (width + pieceWidth - 1) / pieceWidth; }
  size_t piecesPerPlane() const { return piecesAcross() * ((height + pieceHeight - 1) / pieceHeight); }
  size_t pieces() const { return piecesPerPlane() * planes; }
  size_t topOf(size_t piece) const { return piece % piecesPerPlane() / piecesAcross() * pieceHeight; }
  size_t rowsOf(size_t piece) const { return std::min(pieceHeight, height - topOf(piece)); }
  size_t bytesOf(size_t piece) const { return bytesFor(pieceWidth) * (tiled ? pieceHeight : rowsOf(piece)); }
};

// libtiff turns Y'CbCr that JPEG compresses into RGB.
bool storesYcbcr(const TiffFile& tiff) {
  return tiff.get<uint16_t>(TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_YCBCR && tiff.get<uint16_t>(TIFFTAG_COMPRESSION, 0) != COMPRESSION_JPEG;
}

void open(TiffFile& tiff, toff_t directory) {
  tiff.check(TIFFSetSubDirectory(tiff, directory));
  if (tiff.get<uint16_t>(TIFFTAG_PHOTOMETRIC, 0) != PHOTOMETRIC_YCBCR) return;
  const uint16_t compression = tiff.get<uint16_t>(TIFFTAG_COMPRESSION, 0);
  if (compression == COMPRESSION_OJPEG) throw Unsupported("it has the old kind of JPEG compression");
  if (compression != COMPRESSION_JPEG) return;
  if (tiff.get<uint16_t>(TIFFTAG_PLANARCONFIG, 1) != 1) throw Unsupported("it holds Y'CbCr as one JPEG for each plane");
  TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB);
}

Page pageOf(TiffFile& tiff) {
  Page page{};
  const size_t width = tiff.get<uint32_t>(TIFFTAG_IMAGEWIDTH, 0), height = tiff.get<uint32_t>(TIFFTAG_IMAGELENGTH, 0);
  checkSize(width, height);
  const size_t bits = tiff.get<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1), samples = tiff.get<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  if (!bits || bits > 64 || !samples || samples > kMaxSamples)
    throw Unsupported("it has " + std::to_string(samples) + " samples of " + std::to_string(bits) + " bits a pixel");
  page.compression = tiff.get<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  if (!TIFFIsCODECConfigured(page.compression)) throw Unsupported("its compression " + std::to_string(page.compression) + " is unknown");
  page.planes = tiff.get<uint16_t>(TIFFTAG_PLANARCONFIG, 1) == PLANARCONFIG_SEPARATE ? samples : 1;
  if (uint16_t across = 1, down = 1; storesYcbcr(tiff)) {
    TIFFGetFieldDefaulted(tiff, TIFFTAG_YCBCRSUBSAMPLING, &across, &down);
    if (!across || !down || across > 4 || down > 4) throw Damaged("its subsampling is impossible");
    if (samples != 3 || (bits != 8 && bits != 16) || (page.planes > 1 && across * down > 1))
      throw Unsupported("its Y'CbCr is not three samples of 8 or 16 bits, or is subsampled in separate planes");
    page.across = across, page.down = down;
  }
  const auto units = [](size_t pixels, size_t factor) { return (pixels + factor - 1) / factor; };
  page.width = units(width, page.across), page.height = units(height, page.down);
  page.unitBits = bits * (samples + page.across * page.down - 1) / page.planes;
  if (page.pitch() * page.height * page.planes > kMaxBytes) throw std::bad_alloc();

  page.tiled = TIFFIsTiled(tiff);
  if (page.tiled) {
    page.pieceWidth = units(tiff.get<uint32_t>(TIFFTAG_TILEWIDTH, 0), page.across);
    page.pieceHeight = units(tiff.get<uint32_t>(TIFFTAG_TILELENGTH, 0), page.down);
    if (!page.pieceWidth || !page.pieceHeight || std::max(page.pieceWidth, page.pieceHeight) > kMaxTileSide || page.pieceWidth * page.unitBits % 8)
      throw Damaged("its tiles have an impossible size");
    tiff.check(page.pieces() == TIFFNumberOfTiles(tiff) && TIFFTileSize64(tiff) == page.bytesOf(0));
  } else {
    page.pieceWidth = page.width;
    page.pieceHeight = std::min(units(tiff.get<uint32_t>(TIFFTAG_ROWSPERSTRIP, UINT32_MAX), page.down), page.height);
    tiff.check(page.pieceHeight > 0 && page.pieces() == TIFFNumberOfStrips(tiff) && TIFFStripSize64(tiff) == page.bytesOf(0));
  }
  return page;
}

// The most that a compression can make of one byte, for those that have a useful bound.
size_t greatestRatio(uint16_t compression) {
  switch (compression) {
    case COMPRESSION_NONE: return 1;
    case COMPRESSION_PACKBITS: return 64;
    case COMPRESSION_DEFLATE:
    case COMPRESSION_ADOBE_DEFLATE: return kMaxDeflateRatio;
    case COMPRESSION_LZW: return 4096;
    default: return kMaxBytes;
  }
}

void checkPiecesFit(TiffFile& tiff, const Page& page, size_t fileBytes) {
  for (size_t piece = 0; piece < page.pieces(); piece++) {
    const size_t offset = TIFFGetStrileOffset(tiff, piece);
    const size_t stored = offset < fileBytes ? std::min<size_t>(TIFFGetStrileByteCount(tiff, piece), fileBytes - offset) : 0;
    if (!stored || page.bytesOf(piece) / greatestRatio(page.compression) > stored) throw Damaged(kCutShort);
  }
}

void readPiece(TiffFile& tiff, const Page& page, size_t piece, uint8_t* target) {
  const auto bytes = tmsize_t(page.bytesOf(piece));
  // Some of libtiff's codecs report success for a piece that they have not filled.
  if (page.compression != COMPRESSION_NONE) std::memset(target, 0, bytes);
  // The last strip may hold more rows than the page has left. libdeflate then stops short of the end, and zlib does not.
  if (page.compression == COMPRESSION_DEFLATE || page.compression == COMPRESSION_ADOBE_DEFLATE)
    if (page.bytesOf(piece) < page.bytesOf(0)) TIFFSetField(tiff, TIFFTAG_DEFLATE_SUBCODEC, DEFLATE_SUBCODEC_ZLIB);
  tiff.check((page.tiled ? TIFFReadEncodedTile : TIFFReadEncodedStrip)(tiff, piece, target, bytes) == bytes);
}

void readPieces(TiffFile& tiff, const Page& page, const Rows& rows, size_t begin, size_t end) {
  const Block tile = page.tiled ? Block(Side::host, page.bytesOf(0)) : Block();
  const size_t pitch = page.bytesFor(page.pieceWidth);
  for (size_t piece = begin; piece < end; piece++) {
    stopIfCancelled();
    const size_t top = piece / page.piecesPerPlane() * page.height + page.topOf(piece), left = piece % page.piecesAcross() * pitch;
    readPiece(tiff, page, piece, page.tiled ? tile.as<uint8_t>() : rows.row(top));
    for (size_t y = 0; page.tiled && y < page.rowsOf(piece); y++)
      std::memcpy(rows.row(top + y) + left, tile.as() + y * pitch, std::min(pitch, rows.pitch - left));
  }
}

Facts factsOf(const TiffFile& tiff) {
  const uint16_t bits = tiff.get<uint16_t>(TIFFTAG_BITSPERSAMPLE, 1), samples = tiff.get<uint16_t>(TIFFTAG_SAMPLESPERPIXEL, 1);
  const uint16_t photometric = tiff.get<uint16_t>(TIFFTAG_PHOTOMETRIC, samples < 3 ? PHOTOMETRIC_MINISBLACK : PHOTOMETRIC_RGB);
  const uint16_t compression = tiff.get<uint16_t>(TIFFTAG_COMPRESSION, COMPRESSION_NONE);
  uint16_t extras = 0, *kinds = nullptr, *colours[3];
  TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &extras, &kinds);
  Facts facts = {{"width", double(tiff.get<uint32_t>(TIFFTAG_IMAGEWIDTH, 0))},
                 {"height", double(tiff.get<uint32_t>(TIFFTAG_IMAGELENGTH, 0))},
                 {"positioning", double(tiff.get<uint16_t>(TIFFTAG_YCBCRPOSITIONING, YCBCRPOSITION_CENTERED))},
                 {"bits", double(bits)},
                 {"samples", double(samples)},
                 {"sampleFormat", double(tiff.get<uint16_t>(TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT))},
                 {"photometric", double(photometric == PHOTOMETRIC_YCBCR && !storesYcbcr(tiff) ? PHOTOMETRIC_RGB : photometric)},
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
  const auto addFloats = [&](const char* name, uint32_t tag, int count) {
    if (const float* values = nullptr; TIFFGetField(tiff, tag, &values)) facts[name] = Numbers(values, values + count);
  };
  addFloats("coefficients", TIFFTAG_YCBCRCOEFFICIENTS, 3);
  addFloats("primaries", TIFFTAG_PRIMARYCHROMATICITIES, 6);
  addFloats("whitePoint", TIFFTAG_WHITEPOINT, 2);
  addFloats("levels", TIFFTAG_REFERENCEBLACKWHITE, 6);
  return facts;
}

}  // namespace

Survey surveyTiffPage(File file, uint64_t directory) {
  TiffFile tiff(file, kReadNoDirectory);
  open(tiff, directory);
  const Page page = pageOf(tiff);
  checkPiecesFit(tiff, page, file.size());
  Survey survey{factsOf(tiff), {}};
  survey.facts.insert({{"across", double(page.across)},
                       {"down", double(page.down)},
                       {"pitch", double(page.pitch())},
                       {"tileBytes", double(page.tiled ? page.bytesOf(0) : 0)}});
  return survey;
}

Decoded decodeTiff(File file, uint64_t directory) {
  TiffFile first(file, kReadNoDirectory);
  open(first, directory);
  const Page page = pageOf(first);
  Decoded decoded;
  const Rows& rows = decoded.parts.emplace_back(page.pitch(), page.height * page.planes, kSpareBytes);

  // A handle decodes one piece at a time, so each further thread opens its own.
  const size_t shares = std::min({size_t(threadCount()), page.pieces(), rows.memory->bytes() / (1 << 20) + 1});
  parallelFor(int(shares), [&](int share) {
    std::optional<TiffFile> further;
    if (share) open(further.emplace(file, kReadNoDirectory), directory);
    TiffFile& tiff = share ? *further : first;
    tiff.startPixels();
    readPieces(tiff, page, rows, page.pieces() * share / shares, page.pieces() * (share + 1) / shares);
  });
  return decoded;
}

}  // namespace ps::codecs
