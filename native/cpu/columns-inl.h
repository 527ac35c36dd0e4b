// The first pass of the distance transform: how far up or down each pixel's column holds the other side.
// Included once per target, by distance.cpp alone.
#include <bit>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

// Keeps a bit per pixel and two rows per band and column, from which any row's answer follows without a sweep.
class Columns {
 public:
  static constexpr int kNone = kMaxSide;

  explicit Columns(const ThresholdedChannel& thresholded)
      : width_(thresholded.source.width),
        height_(thresholded.source.height),
        bands_(hwy::DivCeil(height_, kBand)),
        words_(Side::host, size_t(bands_) * width_ * 4),
        above_(Side::host, size_t(bands_) * width_ * 2),
        below_(Side::host, size_t(bands_) * width_ * 2) {
    parallelRows(bands_, size_t(kBand) * thresholded.source.rowBytes() * 2, [&](int begin, int end) {
      for (int band = begin; band < end; band++)
        withType(thresholded.source.type, [&](auto sample) { pack<decltype(sample)>(thresholded, band); });
    });
    parallelRows(hwy::DivCeil(width_, kStrip), size_t(bands_) * kStrip * 16,
                 [&](int begin, int end) { link(begin * kStrip, std::min(end * kStrip, width_)); });
  }

  // For each column of row y: 1 if the pixel is inside, and the nearest row of the other side or kNone.
  void find(int y, int32_t* HWY_RESTRICT inside, int32_t* HWY_RESTRICT nearest) const {
    const int band = y / kBand, bit = y % kBand, top = band * kBand, valid = validBits(band), width = width_;
    const int32_t* words = wordsOf(band);
    const uint16_t *above = linksOf(above_, band), *below = linksOf(below_, band);
    for (int x = 0; x < width; x++) {
      const int own = words[x] >> bit & 1, others = (words[x] ^ -own) & valid;
      const int earlier = others & ((1 << bit) - 1), later = others >> bit, fromAbove = above[x], fromBelow = below[x];
      const int up = earlier ? top + highestBit(earlier) : fromAbove, down = later ? y + lowestBit(later) : fromBelow;
      inside[x] = own;
      nearest[x] = (up != kNone) & ((down == kNone) | (y - up <= down - y)) ? up : down;
    }
  }

 private:
  // A band's rows are the bits of a word that f32 holds exactly, because AVX2 finds a set bit only by converting.
  static constexpr int kBand = 24, kStrip = 256;
  static HWY_INLINE int highestBit(int bits) { return (std::bit_cast<int>(float(bits)) >> 23) - 127; }
  static HWY_INLINE int lowestBit(int bits) { return highestBit(bits & -bits); }

  int rowsOf(int band) const { return std::min(kBand, height_ - band * kBand); }
  int validBits(int band) const { return (1 << rowsOf(band)) - 1; }
  int32_t* wordsOf(int band) const { return words_.as<int32_t>() + size_t(band) * width_; }
  uint16_t* linksOf(const Block& links, int band) const { return links.as<uint16_t>() + size_t(band) * width_; }

  // The least value of a type as wide as a word that is at least the threshold, so that comparing needs no f64.
  template <class T>
  static auto thresholdFor(double threshold) {
    if constexpr (std::is_integral_v<T>) return threshold <= 1e6 ? int(std::ceil(std::max(threshold, -1e6))) : INT32_MAX;
    else return T(threshold) < threshold ? std::nextafter(T(threshold), T(INFINITY)) : T(threshold);
  }

  template <class T>
  void pack(const ThresholdedChannel& thresholded, int band) {
    const auto threshold = thresholdFor<T>(thresholded.threshold);
    std::fill_n(wordsOf(band), width_, thresholded.invert ? validBits(band) : 0);
    for (int row = 0; row < rowsOf(band); row++)
      eachPiece(width_, band * kBand + row, [&](Piece piece) {
        Buffer<T> buffer;
        const T* samples = gather(thresholded.source, piece, buffer);
        int32_t* HWY_RESTRICT words = wordsOf(band) + piece.x;
        const int bit = 1 << row;
        const auto least = threshold;
        for (int i = 0; i < piece.count; i++) words[i] ^= samples[i] >= least ? bit : 0;
      });
  }

  // Above a band, the nearest row that differs from its first; below it, the nearest that differs from its last.
  void link(int left, int right) {
    std::fill(linksOf(above_, 0) + left, linksOf(above_, 0) + right, kNone);
    for (int band = 1; band < bands_; band++) {
      const int32_t *own = wordsOf(band), *words = wordsOf(band - 1);
      const uint16_t* further = linksOf(above_, band - 1);
      uint16_t* links = linksOf(above_, band);
      for (int x = left; x < right; x++) {
        const int others = (words[x] ^ -(own[x] & 1)) & ((1 << kBand) - 1), beyond = further[x];
        links[x] = others ? (band - 1) * kBand + highestBit(others) : beyond;
      }
    }
    std::fill(linksOf(below_, bands_ - 1) + left, linksOf(below_, bands_ - 1) + right, kNone);
    for (int band = bands_ - 2; band >= 0; band--) {
      const int32_t *own = wordsOf(band), *words = wordsOf(band + 1), valid = validBits(band + 1);
      const uint16_t* further = linksOf(below_, band + 1);
      uint16_t* links = linksOf(below_, band);
      for (int x = left; x < right; x++) {
        const int others = (words[x] ^ -(own[x] >> (kBand - 1))) & valid, beyond = further[x];
        links[x] = others ? (band + 1) * kBand + lowestBit(others) : beyond;
      }
    }
  }

  const int width_, height_, bands_;
  Block words_, above_, below_;
};

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
