// One thread's running figures for one channel, in the narrowest arithmetic that is exact for the sample type.
#pragma once
#include "core/combine.h"
#include "cuda/reduce.cuh"
#include "cuda/words.cuh"

namespace ps::cuda {

// The jobs' columns, with the worst error's rank put before its index. That is complemented, so that the first wins a
// tie.
constexpr int kWorstRank = kWorstIndex, kWorstPlace = kWorstIndex + 1, kTallyColumns = kNormsColumns + 1;

// The pixels that a thread takes at once, in whole vectors.
template <class T, int Channels>
struct Chunk {
  static constexpr int kWords = 4 * (Channels == 4 ? 2 : Channels);
  static constexpr int kPixels = 4 * kWords / (Channels * sizeof(T));
  Words<kWords> actual, reference;
  uint32_t firstIndex;
};

template <class Squares>
struct IntegerTally {
  uint32_t errorMax = 0, errorSum = 0, referenceMax = 0, referenceSum = 0, differing = 0, worstIndex = 0;
  Squares errorSquares = 0, referenceSquares = 0;

  // `key` is a chunk's greatest error, above a byte that is 255 less the first pixel with that error.
  __device__ void noteWorst(uint32_t key, uint32_t firstIndex) {
    if (key >> 8 > errorMax) errorMax = key >> 8, worstIndex = firstIndex + (~key & 255);
  }

  __device__ void list(Figure (&figures)[kTallyColumns]) const {
    figures[kErrorMax] = errorMax, figures[kErrorSum] = errorSum, figures[kErrorSquares] = errorSquares;
    figures[kReferenceMax] = referenceMax, figures[kReferenceSum] = referenceSum,
    figures[kReferenceSquares] = referenceSquares;
    figures[kDiffering] = differing, figures[kNonFinite] = 0;
    figures[kWorstRank] = errorMax, figures[kWorstPlace] = ~worstIndex;
  }
};

// 1 in each byte that is not 0.
__device__ inline uint32_t nonZeroBytes(uint32_t word) {
  return ((((word & 0x7f7f7f7f) + 0x7f7f7f7f) | word) >> 7) & 0x01010101;
}

// Four samples at a time.
template <class T>
struct ByteTally : IntegerTally<uint32_t> {
  static constexpr uint32_t kBias = std::is_signed_v<T> ? 0x80808080 : 0;

  template <int Channels, int Count>
  static __device__ uint32_t fourOf(const Words<Count>& words, int channel, int word) {
    if constexpr (Channels == 1) return words[word];
    const auto pair = [&](int pixel) {
      const int first = pixel * Channels + channel, second = first + Channels;
      return __byte_perm(words[first / 4], words[second / 4], first % 4 | (4 + second % 4) << 4);
    };
    return __byte_perm(pair(4 * word), pair(4 * word + 2), 0x5410);
  }

  template <int Channels>
  __device__ void add(const Chunk<T, Channels>& chunk, int channel) {
    uint32_t keys = 0, peaks = 0, flags = 0;  // In halves, halves and bytes
#pragma unroll
    for (int word = 0; word < chunk.kPixels / 4; word++) {
      const uint32_t reference = fourOf<Channels>(chunk.reference, channel, word) ^ kBias;
      const uint32_t error = __vabsdiffu4(fourOf<Channels>(chunk.actual, channel, word) ^ kBias, reference);
      const uint32_t magnitude = kBias ? __vabsdiffu4(reference, kBias) : reference;
      errorSum = __dp4a(error, 0x01010101u, errorSum), errorSquares = __dp4a(error, error, errorSquares);
      referenceSum = __dp4a(magnitude, 0x01010101u, referenceSum),
      referenceSquares = __dp4a(magnitude, magnitude, referenceSquares);
      flags += nonZeroBytes(error);
      const uint32_t places = 0xfcfdfeff - word * 0x04040404;
      keys = __vimax3_u16x2(keys, __byte_perm(error, places, 0x1504), __byte_perm(error, places, 0x3726));
      peaks = __vimax3_u16x2(peaks, magnitude, magnitude << 8);
    }
    differing = __dp4a(flags, 0x01010101u, differing);
    referenceMax = max(referenceMax, max(peaks >> 24, peaks >> 8 & 255));
    noteWorst(max(keys >> 16, keys & 0xffff), chunk.firstIndex);
  }
};

template <class T>
struct ShortTally : IntegerTally<Figure> {
  template <int Channels>
  __device__ void add(const Chunk<T, Channels>& chunk, int channel) {
    uint32_t key = 0;
#pragma unroll
    for (int pixel = 0; pixel < chunk.kPixels; pixel++) {
      const int index = pixel * Channels + channel, reference = chunk.reference.template sample<T>(index);
      const uint32_t error = __sad(chunk.actual.template sample<T>(index), reference, 0), magnitude = abs(reference);
      errorSum += error, errorSquares += Figure(error) * error;
      referenceSum += magnitude, referenceSquares += Figure(magnitude) * magnitude;
      referenceMax = max(referenceMax, magnitude);
      differing += min(error, 1u);
      key = max(key, error * 256 + (255 - pixel));
    }
    noteWorst(key, chunk.firstIndex);
  }
};

template <class T>
struct RealTally {
  double errorMax = 0, errorSum = 0, errorSquares = 0, referenceSum = 0, referenceSquares = 0;
  T referenceMax = 0;
  uint32_t differing = 0, nonFinite = 0, worstIndex = 0;

  template <int Channels>
  __device__ void add(const Chunk<T, Channels>& chunk, int channel) {
#pragma unroll
    for (int pixel = 0; pixel < chunk.kPixels; pixel++) {
      const int index = pixel * Channels + channel;
      T actual = chunk.actual.template sample<T>(index), reference = chunk.reference.template sample<T>(index);
      if (!(std::fabs(actual) < T(INFINITY) && std::fabs(reference) < T(INFINITY))) {
        if (errorOf(actual, reference) != 0) {
          if (!nonFinite && errorMax < INFINITY) worstIndex = chunk.firstIndex + pixel;
          nonFinite++;
        }
        actual = reference = 0;
      }
      const double magnitude = std::fabs(double(reference)), error = std::fabs(double(actual) - double(reference));
      errorSum += error, errorSquares = std::fma(error, error, errorSquares);
      referenceSum += magnitude, referenceSquares = std::fma(magnitude, magnitude, referenceSquares);
      referenceMax = std::fmax(referenceMax, std::fabs(reference));
      differing += actual != reference;
      if (error > errorMax) errorMax = error, worstIndex = nonFinite ? worstIndex : chunk.firstIndex + pixel;
    }
  }

  __device__ void list(Figure (&figures)[kTallyColumns]) const {
    figures[kErrorMax] = figureOf(errorMax), figures[kReferenceMax] = figureOf(referenceMax);
    figures[kErrorSum] = figureOf(errorSum), figures[kReferenceSum] = figureOf(referenceSum);
    figures[kErrorSquares] = figureOf(errorSquares), figures[kReferenceSquares] = figureOf(referenceSquares);
    figures[kDiffering] = differing + nonFinite, figures[kNonFinite] = nonFinite;
    figures[kWorstRank] = figureOf(nonFinite ? INFINITY : errorMax), figures[kWorstPlace] = ~worstIndex;
  }
};

template <class T>
using Tally =
    std::conditional_t<sizeof(T) == 1, ByteTally<T>, std::conditional_t<sizeof(T) == 2, ShortTally<T>, RealTally<T>>>;

}  // namespace ps::cuda
