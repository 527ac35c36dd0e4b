// Packs and unpacks sixteen bytes at a time, by tables that are worked out from a layout's fields.
#pragma once
#include <optional>

#include "codecs/packing.h"

namespace ps::codecs {

// One turn makes a vector of samples from a vector of stored bytes, or the other way round.
struct Shuffle {
  static constexpr uint8_t kNone = 0x80;
  // For each byte of the result, where it comes from. MIPI's top bytes have a second table.
  uint8_t bytes[16], tops[16];
  // Multiplying shifts each 16-bit lane by an amount of its own.
  uint16_t factors[8];
  // The bits of the input that ought to be zero.
  uint8_t padding[16];
  int shift, topShift;
  int pixels, storedBytes, sampleBytes;  // Of a turn
  int turns;                             // That stay within a row, on both sides
};

// Empty where the fields need the plain loops.
std::optional<Shuffle> planUnpacking(const std::vector<Field>& fields);
std::optional<Shuffle> planPacking(const Field& field);

// These do the first `turns` turns of a row, and tell whether a bit of `padding` was set. Packing adds to the stored bits.
bool unpackTurns(const Shuffle& plan, const std::byte* stored, std::byte* samples);
bool packTurns(const Shuffle& plan, std::byte* stored, const std::byte* samples);

}  // namespace ps::codecs
