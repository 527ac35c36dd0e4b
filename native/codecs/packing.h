// Moves samples between planes and any uncompressed layout. app/model/raw/fields.ts describes the layouts.
#pragma once
#include <vector>

#include "core/plane.h"

namespace ps::codecs {

enum class Word { u8, i8, u16, i16, f32, f64, f16, u32, i32, u64, i64, bf16 };
constexpr int kWordBytes[] = {1, 1, 2, 2, 4, 8, 2, 4, 4, 8, 8, 2};

struct Slot {
  int64_t byte;
  int shift;
  // As MIPI packs them: the byte that holds the sample's top eight bits, while the word holds the rest. Or -1.
  int64_t top;
};

struct Field {
  Channel channel;
  Word word;
  bool bigEndian;
  int64_t step;
  std::vector<Slot> slots;
  // With `bits`, a sample is that many bits of its word, repeated to fill `depth` bits.
  int bits, depth;
  uint32_t padding;
};

// Every field's channel has the same size. A negative pitch stores the last row first.
struct StoredPlane {
  int64_t offset, pitch;
  std::vector<Field> fields;
};

struct Findings {
  bool paddingSet = false, inexact = false;
};

Findings unpack(const std::byte* stored, const std::vector<StoredPlane>& planes);
// `stored` must start out as zeros.
Findings pack(std::byte* stored, const StoredPlane& plane);

// Unpacks all the channels of one stored row. There is one only for some layouts.
using PixelUnpacker = void (*)(const StoredPlane& plane, const std::byte* row, int y);
PixelUnpacker pixelUnpackerFor(const StoredPlane& plane);

// Gives each index the pixel that it has in `palette`. False if one lies past the palette's end.
bool lookUp(const Channel& indices, const uint8_t* palette, int entries, const Plane& target);
// Copies `source`, and adds an alpha that is zero just where the pixel equals `key`.
void keyToAlpha(const Plane& source, const int key[3], const Plane& target);

}  // namespace ps::codecs
