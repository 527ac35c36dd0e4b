// Pieces of rows, moved between any type and layout and the plain arrays that kernels loop over. Included once per target.
#if defined(PS_CPU_ROWS_INL_H) == defined(HWY_TARGET_TOGGLE)
#ifdef PS_CPU_ROWS_INL_H
#undef PS_CPU_ROWS_INL_H
#else
#define PS_CPU_ROWS_INL_H
#endif

#include <algorithm>

#include "core/parallel.h"
#include "cpu/vectors-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {

// Up to kMost consecutive pixels of a row.
struct Piece {
  static constexpr int kMost = 768;
  int x, y, count;
};

// Holds a piece, a few neighbours and the rest of the last vector.
template <class T>
struct alignas(64) Buffer {
  T samples[Piece::kMost + 128];
  operator T*() { return samples; }
};

template <class Visit>
HWY_INLINE void eachPiece(int width, int y, Visit&& visit) {
  for (int x = 0; x < width; x += Piece::kMost) visit(Piece{x, y, std::min(Piece::kMost, width - x)});
}

// On all threads. `cost` is roughly the bytes that a pixel moves.
template <class Visit>
void eachPiece(const Plane& plane, size_t cost, Visit&& visit) {
  parallelRows(plane.height, plane.width * cost, [&](int begin, int end) {
    for (int y = begin; y < end; y++) eachPiece(plane.width, y, visit);
  });
}

template <class Visit>
void eachPixel(const Plane& plane, Visit&& visit) {
  eachPiece(plane, 32, [&](Piece piece) {
    for (int x = piece.x; x < piece.x + piece.count; x++) visit(x, piece.y);
  });
}

HWY_INLINE std::byte* addressOf(const Channel& channel, Piece piece) {
  return channel.row<std::byte>(piece.y) + size_t(piece.x) * channel.channels * sizeOf(channel.type);
}

// Where three channels lie in the pixels of one plane, if they share one.
struct PixelLayout {
  std::byte* start;
  size_t pitch;
  int places[3];  // In samples, from the first of the three
  bool interleaved = true;

  explicit PixelLayout(const Channel (&three)[3])
      : start(std::min({three[0].data, three[1].data, three[2].data})), pitch(three[0].pitch) {
    unsigned seen = 0;
    for (int c = 0; c < 3; c++) {
      places[c] = int(std::min<size_t>(size_t(three[c].data - start) / sizeOf(three[c].type), 3));
      seen |= 1 << places[c];
      interleaved &= three[c].channels == three[0].channels && three[c].pitch == pitch;
    }
    interleaved &= seen == 7 && three[0].channels >= 3;
  }
  // 3 for none of them.
  int channelAt(int place) const { return int(std::find(places, places + 3, place) - places); }
  uint8_t* row(int y) const { return reinterpret_cast<uint8_t*>(start + y * pitch); }
};

// The samples side by side: where they are if the channel is alone in its plane, and else in `buffer`.
const void* gather(const Channel& source, Piece piece, void* buffer);
void scatter(const void* samples, const Channel& target, Piece piece);

template <class T>
const T* gather(const Channel& source, Piece piece, Buffer<T>& buffer) {
  return static_cast<const T*>(gather(source, piece, buffer.samples));
}

// These two convert as load() and store() do. Real is float or double.
template <class Real>
void readSamples(const Channel& source, Piece piece, Real* values);
template <class Real>
void writeSamples(const Real* values, Limits limits, const Channel& target, Piece piece);

// Faster than three calls of writeSamples where the targets share a plane.
template <class Real>
void writeThree(Buffer<Real> (&values)[3], Limits limits, const Channel (&targets)[3], Piece piece);

// Like readSamples, but the piece may reach past either end of the row, whose edge then repeats.
template <class Real>
void readClamped(const Channel& source, Piece piece, Real* values) {
  const int before = std::max(-piece.x, 0), inside = std::min(piece.count, source.width - piece.x) - before;
  readSamples(source, {piece.x + before, piece.y, inside}, values + before);
  std::fill_n(values, before, values[before]);
  std::fill(values + before + inside, values + piece.count, values[before + inside - 1]);
}

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
#endif
