#include "codecs/packing.h"

#include <Imath/half.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstring>
#include <limits>
#include <span>

#include "codecs/shuffles.h"
#include "core/parallel.h"

namespace ps::codecs {
namespace {

// The upper half of a float.
struct BrainFloat {
  uint16_t bits = 0;
  BrainFloat() = default;
  explicit BrainFloat(float value) : bits(uint16_t(std::bit_cast<uint32_t>(value) >> 16)) {}
  explicit operator float() const { return std::bit_cast<float>(uint32_t{bits} << 16); }
};

// Calls `visit` with a word's own type, and the sample type that holds it.
template <class Visit>
void withWord(Word word, Visit&& visit) {
  switch (word) {
    case Word::f16: return visit(Imath::half{}, float{});
    case Word::bf16: return visit(BrainFloat{}, float{});
    case Word::u32: return visit(uint32_t{}, double{});
    case Word::i32: return visit(int32_t{}, double{});
    case Word::u64: return visit(uint64_t{}, double{});
    case Word::i64: return visit(int64_t{}, double{});
    default: return withType(SampleType(word), [&](auto sample) { visit(sample, sample); });
  }
}

template <class T>
T swapped(T word) {
  if constexpr (sizeof(T) == 2) return std::bit_cast<T>(__builtin_bswap16(std::bit_cast<uint16_t>(word)));
  else if constexpr (sizeof(T) == 4) return std::bit_cast<T>(__builtin_bswap32(std::bit_cast<uint32_t>(word)));
  else if constexpr (sizeof(T) == 8) return std::bit_cast<T>(__builtin_bswap64(std::bit_cast<uint64_t>(word)));
  else return word;
}

template <class T>
T loadWord(const std::byte* at, bool bigEndian) {
  T word;
  std::memcpy(static_cast<void*>(&word), at, sizeof word);
  return bigEndian ? swapped(word) : word;
}

template <class T>
void storeWord(std::byte* at, T word, bool bigEndian) {
  if (bigEndian) word = swapped(word);
  std::memcpy(at, &word, sizeof word);
}

// Whether an integer word holds this value exactly.
template <class T>
bool holds(double value) {
  using Range = std::numeric_limits<T>;
  return value >= double(Range::min()) && value < std::ldexp(1.0, Range::digits) && double(T(value)) == value;
}

// Calls `visit(word, sample, slot)` for each sample of a row.
template <class Sample, class Byte, class Visit>
void eachSample(const Field& field, Byte* row, int y, Visit visit) {
  const int period = int(field.slots.size()), width = field.channel.width;
  const int64_t step = field.step, stride = int64_t(period) * field.channel.channels;
  for (int first = 0; first < std::min(period, width); first++) {
    const int64_t byte = field.slots[first].byte;
    const Slot slot = field.slots[first];
    Sample* const samples = &field.channel.template at<Sample>(first, y);
    const int64_t count = (width - first + period - 1) / period;
    for (int64_t i = 0; i < count; i++) visit(row + byte + i * step, samples[i * stride], slot);
  }
}

// Bit fields lie in unsigned words of up to 32 bits, and go into unsigned samples.
template <class Visit>
void withBitField(const Field& field, Visit&& visit) {
  const auto withSample = [&](auto word) {
    field.channel.type == SampleType::u8 ? visit(word, uint8_t{}) : visit(word, uint16_t{});
  };
  if (field.word == Word::u8) withSample(uint8_t{});
  else if (field.word == Word::u16) withSample(uint16_t{});
  else withSample(uint32_t{});
}

Findings unpackRow(const Field& field, const std::byte* row, int y) {
  const bool big = field.bigEndian;
  uint32_t seen = 0;
  bool inexact = false;
  if (field.slots[0].top >= 0) {
    const int lowBits = field.bits - 8;
    eachSample<uint16_t>(field, row, y, [=](const std::byte* at, uint16_t& sample, Slot slot) {
      const uint32_t low = loadWord<uint16_t>(at, false) >> slot.shift & ((1u << lowBits) - 1);
      sample = uint16_t(uint32_t(at[slot.top - slot.byte]) << lowBits | low);
    });
  } else if (field.bits) {
    // Multiplying by 1 + 2^bits + ... repeats the bits.
    uint64_t repeat = 0;
    int filled = 0;
    for (; filled < field.depth; filled += field.bits) repeat |= uint64_t{1} << filled;
    const uint32_t mask = (1u << field.bits) - 1, excess = filled - field.depth;
    withBitField(field, [&]<class W, class S>(W, S) {
      eachSample<S>(field, row, y, [&](const std::byte* at, S& sample, Slot slot) {
        const uint32_t word = loadWord<W>(at, big);
        seen |= word;
        sample = S(((word >> slot.shift) & mask) * repeat >> excess);
      });
    });
  } else {
    withWord(field.word, [&]<class W, class S>(W, S) {
      eachSample<S>(field, row, y, [&](const std::byte* at, S& sample, Slot) {
        const W word = loadWord<W>(at, big);
        sample = S(word);
        if constexpr (std::is_same_v<W, uint16_t>) seen |= word;
        if constexpr (std::is_integral_v<W> && sizeof(W) == 8) inexact |= !holds<W>(sample) || W(sample) != word;
      });
    });
  }
  return {(seen & field.padding) != 0, inexact};
}

Findings packRow(const Field& field, std::byte* row, int y) {
  const bool big = field.bigEndian;
  bool inexact = false;
  if (field.slots[0].top >= 0) {
    const int lowBits = field.bits - 8;
    eachSample<uint16_t>(field, row, y, [&](std::byte* at, uint16_t sample, Slot slot) {
      inexact |= sample >> field.bits != 0;
      storeWord(at, uint16_t(loadWord<uint16_t>(at, false) | (sample & ((1u << lowBits) - 1)) << slot.shift), false);
      at[slot.top - slot.byte] = std::byte(sample >> lowBits);
    });
  } else if (field.bits) {
    const uint32_t most = (1u << field.bits) - 1, peak = (1u << field.depth) - 1;
    withBitField(field, [&]<class W, class S>(W, S) {
      eachSample<S>(field, row, y, [&](std::byte* at, S sample, Slot slot) {
        inexact |= sample > peak;
        const uint32_t limited = std::min<uint32_t>(sample, peak);
        const uint32_t code = most == peak ? limited : (limited * most + peak / 2) / peak;
        storeWord(at, W(loadWord<W>(at, big) | code << slot.shift), big);
      });
    });
  } else {
    withWord(field.word, [&]<class W, class S>(W, S) {
      eachSample<S>(field, row, y, [&](std::byte* at, S sample, Slot) {
        if constexpr (std::is_class_v<W>) inexact |= float(W(sample)) != sample && sample == sample;
        else if constexpr (!std::is_same_v<W, S>)
          if (!holds<W>(sample)) inexact = true, sample = 0;
        storeWord(at, W(sample), big);
      });
    });
  }
  return {false, inexact};
}

constexpr int64_t kFourFloats = 16;

// Whether each stored pixel is byte for byte that of one plane. Those of four floats may lie apart, as among many channels.
bool isCopy(const StoredPlane& plane, bool checksPadding) {
  const Channel& first = plane.fields[0].channel;
  const int size = sizeOf(first.type);
  int64_t byte = 0;
  for (const Field& field : plane.fields) {
    const bool plain = !field.bits && !(checksPadding && field.padding) && int(field.word) == int(first.type) && (!field.bigEndian || size == 1);
    const bool inPlace = field.channel.data == first.data + byte && field.channel.pitch == first.pitch;
    if (!plain || !inPlace || field.step != plane.fields[0].step) return false;
    if (field.slots.size() != 1 || field.slots[0].byte != plane.fields[0].slots[0].byte + byte) return false;
    byte += size;
  }
  return byte == size * first.channels && (plane.fields[0].step == byte || byte == kFourFloats);
}

template <class Byte, class Copy>
void copyRow(Byte* row, int64_t step, const Plane& plane, int y, Copy copy) {
  std::byte* const samples = plane.row<std::byte>(y);
  if (size_t(step) * plane.width == plane.rowBytes()) return copy(row, samples, plane.rowBytes());
  for (int x = 0, width = plane.width; x < width; x++) copy(row + x * step, samples + x * kFourFloats, kFourFloats);
}

// The pixels of a field from `first` on, which starts a group.
Field restOf(Field field, int first) {
  for (Slot& slot : field.slots) {
    const int64_t skipped = first / int(field.slots.size()) * field.step;
    slot.byte += skipped, slot.top += slot.top < 0 ? 0 : skipped;
  }
  field.channel.data += int64_t{first} * field.channel.channels * sizeOf(field.channel.type), field.channel.width -= first;
  return field;
}

// How the rows of a stored plane move: as a copy, by whole pixels, or by shuffles and then by the plain loops for what those leave.
struct Route {
  bool copies;
  PixelUnpacker byPixels = nullptr;
  std::vector<std::pair<Shuffle, Channel>> shuffles{};
  std::vector<Field> rest{};
};

Route routeOf(const StoredPlane& plane, bool packs) {
  Route route{isCopy(plane, !packs)};
  if (!packs && !route.copies) route.byPixels = pixelUnpackerFor(plane);
  if (route.copies || route.byPixels) return route;
  const auto whole = packs ? std::nullopt : planUnpacking(plane.fields);
  if (whole) route.shuffles.push_back({*whole, plane.fields[0].channel});
  for (const Field& field : plane.fields) {
    const auto plan = packs ? planPacking(field) : whole;
    if (packs && plan) route.shuffles.push_back({*plan, field.channel});
    route.rest.push_back(restOf(field, plan ? plan->turns * plan->pixels : 0));
  }
  return route;
}

// All planes go through a band of rows together, since those of many interleaved channels lie in the same bytes.
template <class Byte>
Findings eachRow(Byte* stored, std::span<const StoredPlane> planes) {
  constexpr bool kPacks = !std::is_const_v<Byte>;
  constexpr size_t kBandBytes = 256 << 10;
  int height = 0;
  size_t rowCost = 0;
  std::vector<Route> routes;
  for (const StoredPlane& plane : planes) {
    height = std::max(height, plane.fields[0].channel.height), rowCost += 2 * plane.fields[0].channel.rowBytes();
    routes.push_back(routeOf(plane, kPacks));
  }
  const int band = int(std::max<size_t>(kBandBytes / rowCost, 1));
  std::atomic<bool> paddingSet = false, inexact = false;
  const auto enter = [&](Findings found) {
    if (found.paddingSet && !paddingSet) paddingSet = true;
    if (found.inexact && !inexact) inexact = true;
  };
  const auto moveRows = [&](const StoredPlane& plane, const Route& route, int begin, int end) {
    const Channel& first = plane.fields[0].channel;
    // A subsampled plane spreads its rows evenly over the bands.
    const auto own = [&](int y) { return int(int64_t{y} * first.height / height); };
    for (int y = own(begin), last = own(end); y < last; y++) {
      Byte* row = stored + plane.offset + y * plane.pitch;
      const auto copy = [](Byte* words, std::byte* samples, size_t bytes) {
        if constexpr (kPacks) std::memcpy(words, samples, bytes);
        else std::memmove(samples, words, bytes);
      };
      if (route.copies) copyRow(row + plane.fields[0].slots[0].byte, plane.fields[0].step, first, y, copy);
      if constexpr (kPacks) {
        for (const auto& [plan, channel] : route.shuffles) enter({false, packTurns(plan, row, channel.template row<std::byte>(y))});
        for (const Field& field : route.rest) enter(packRow(field, row, y));
      } else {
        if (route.byPixels) route.byPixels(plane, row, y);
        for (const auto& [plan, channel] : route.shuffles) enter({unpackTurns(plan, row, channel.template row<std::byte>(y)), false});
        for (const Field& field : route.rest) enter(unpackRow(field, row, y));
      }
    }
  };
  parallelRows(height, rowCost, [&](int begin, int end) {
    for (int top = begin; top < end; top += band)
      for (size_t i = 0; i < planes.size(); i++) moveRows(planes[i], routes[i], top, std::min(top + band, end));
  });
  return {paddingSet, inexact};
}

}  // namespace

Findings unpack(const std::byte* stored, const std::vector<StoredPlane>& planes) { return eachRow(stored, planes); }

Findings pack(std::byte* stored, const StoredPlane& plane) { return eachRow(stored, {&plane, 1}); }

bool lookUp(const Channel& indices, const uint8_t* palette, int entries, const Plane& target) {
  const size_t pixelBytes = target.rowBytes() / target.width;
  std::array<uint64_t, 256> pixels{};
  for (int i = 0; i < entries; i++) std::memcpy(&pixels[i], palette + i * pixelBytes, pixelBytes);
  std::atomic<bool> valid = true;
  parallelRows(target.height, target.rowBytes(), [&](int begin, int end) {
    // Whole words overlap the next pixels, so the last few of a row are copied exactly.
    const int width = target.width, overlapped = std::max(0, width - 8), stride = indices.channels;
    uint8_t greatest = 0;
    for (int y = begin; y < end; y++) {
      const uint8_t* index = indices.row<uint8_t>(y);
      uint8_t* pixel = target.row<uint8_t>(y);
      for (int x = 0; x < width; x++, index += stride, pixel += pixelBytes) {
        greatest = std::max(greatest, *index);
        if (x < overlapped) std::memcpy(pixel, &pixels[*index], sizeof(uint64_t));
        else std::memcpy(pixel, &pixels[*index], pixelBytes);
      }
    }
    if (greatest >= entries) valid = false;
  });
  return valid;
}

void keyToAlpha(const Plane& source, const int key[3], const Plane& target) {
  const auto run = [&]<class T>(T opaque) {
    parallelRows(target.height, target.rowBytes(), [&](int begin, int end) {
      for (int y = begin; y < end; y++) {
        const T* from = source.row<T>(y);
        T* to = target.row<T>(y);
        for (int x = 0; x < source.width; x++, from += source.channels) {
          to = std::copy_n(from, source.channels, to);
          *to++ = std::equal(from, from + source.channels, key) ? 0 : opaque;
        }
      }
    });
  };
  source.type == SampleType::u8 ? run(uint8_t{0xff}) : run(uint16_t{0xffff});
}

}  // namespace ps::codecs
