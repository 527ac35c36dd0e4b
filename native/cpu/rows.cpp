#include <cstring>

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/rows.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

// Calls `visit` with the unsigned integer of a sample's size, which is all that moving it needs.
template <class Visit>
HWY_INLINE void withBits(SampleType type, Visit&& visit) {
  switch (sizeOf(type)) {
    case 1: return visit(uint8_t{});
    case 2: return visit(uint16_t{});
    case 4: return visit(uint32_t{});
    default: return visit(uint64_t{});
  }
}

template <int kChannels, class T>
void gatherEvery(const T* source, int count, T* samples) {
  if constexpr (kPortable) {
    for (int i = 0; i < count; i++) samples[i] = source[i * kChannels];
  } else {
    for (int i = 0; i < count; i += kLanes<T>) {
      Vec<T> channels[kChannels];
      prefetchPast<kChannels * sizeof(Vec<T>)>(source + i * kChannels);
      loadInterleaved(source + i * kChannels, channels);
      storeVector(channels[0], samples + i);
    }
  }
}

template <class T, class Real>
HWY_NOINLINE void quantiseAll(const Real* HWY_RESTRICT values, int count, Limits limits, T* HWY_RESTRICT samples) {
  for (int i = 0; i < count; i++) samples[i] = quantise<T>(values[i], limits);
}

template <class Real>
void quantiseTo(SampleType type, const Real* values, int count, Limits limits, void* samples) {
  withType(type, [&](auto sample) { quantiseAll(values, count, limits, static_cast<decltype(sample)*>(samples)); });
}

template <class T>
void interleaveThree(const void* const (&planes)[3], int count, T* pixels) {
  const T *a = static_cast<const T*>(planes[0]), *b = static_cast<const T*>(planes[1]),
          *c = static_cast<const T*>(planes[2]);
  int i = 0;
  for (; i + kLanes<T> <= count; i += kLanes<T>)
    hn::StoreInterleaved3(loadVector(a + i), loadVector(b + i), loadVector(c + i), Tag<T>(), pixels + 3 * i);
  for (; i < count; i++) pixels[3 * i] = a[i], pixels[3 * i + 1] = b[i], pixels[3 * i + 2] = c[i];
}

}  // namespace

const void* gather(const Channel& source, Piece piece, void* buffer) {
  if (source.channels == 1) return addressOf(source, piece);
  withBits(source.type, [&](auto bits) {
    using T = decltype(bits);
    const auto every = source.channels == 2   ? gatherEvery<2, T>
                       : source.channels == 3 ? gatherEvery<3, T>
                                              : gatherEvery<4, T>;
    every(&source.at<T>(piece.x, piece.y), piece.count, static_cast<T*>(buffer));
  });
  return buffer;
}

// One store per sample, since another job may be writing the channels between.
void scatter(const void* samples, const Channel& target, Piece piece) {
  if (target.channels == 1) return void(std::memcpy(addressOf(target, piece), samples, piece.count * sizeOf(target.type)));
  withBits(target.type, [samples, &target, piece](auto bits) {
    using T = decltype(bits);
    const T* from = static_cast<const T*>(samples);
    T* to = &target.at<T>(piece.x, piece.y);
    const size_t step = target.channels, count = piece.count;
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i++) to[i * step] = from[i];
  });
}

template <class Real>
void readSamples(const Channel& source, Piece piece, Real* values) {
  Buffer<double> buffer;
  const void* gathered = gather(source, piece, buffer.samples);
  withType(source.type,
           [&](auto sample) { std::copy_n(static_cast<const decltype(sample)*>(gathered), piece.count, values); });
}

template <class Real>
void writeSamples(const Real* values, Limits limits, const Channel& target, Piece piece) {
  if (target.channels == 1) return quantiseTo(target.type, values, piece.count, limits, addressOf(target, piece));
  Buffer<double> buffer;
  quantiseTo(target.type, values, piece.count, limits, buffer.samples);
  scatter(buffer.samples, target, piece);
}

template <class Real>
void writeThree(Buffer<Real> (&values)[3], Limits limits, const Channel (&targets)[3], Piece piece) {
  const PixelLayout layout(targets);
  if (!layout.interleaved || targets[0].channels != 3) {
    for (int c = 0; c < 3; c++) writeSamples(values[c].samples, limits, targets[c], piece);
    return;
  }
  Buffer<double> planes[3];
  for (int c = 0; c < 3; c++)
    quantiseTo(targets[c].type, values[c].samples, piece.count, limits, planes[layout.places[c]].samples);
  withBits(targets[0].type, [&](auto bits) {
    interleaveThree({planes[0].samples, planes[1].samples, planes[2].samples}, piece.count,
                    reinterpret_cast<decltype(bits)*>(layout.row(piece.y)) + 3 * piece.x);
  });
}

template void readSamples(const Channel&, Piece, float*);
template void readSamples(const Channel&, Piece, double*);
template void writeSamples(const float*, Limits, const Channel&, Piece);
template void writeSamples(const double*, Limits, const Channel&, Piece);
template void writeThree(Buffer<float> (&)[3], Limits, const Channel (&)[3], Piece);
template void writeThree(Buffer<double> (&)[3], Limits, const Channel (&)[3], Piece);

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();
