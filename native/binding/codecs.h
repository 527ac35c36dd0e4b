// What the exports of decoders and encoders share.
#pragma once
#include "binding/addon.h"
#include "binding/fields.h"
#include "codecs/decoded.h"

namespace ps::binding {

inline codecs::File fileOf(const Fields& job) { return {int(job["descriptor"].integer(0, INT32_MAX))}; }

constexpr int64_t kMaxPosition = int64_t{1} << 53;

// The part of a file from `start` to `end`.
inline codecs::File partOf(const Fields& job) {
  const int64_t start = job["start"].integer(0, kMaxPosition);
  return fileOf(job).part(start, job["end"].integer(start, kMaxPosition));
}

Result resultOf(codecs::Decoded decoded);

}  // namespace ps::binding
