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
Result resultOf(codecs::Survey survey);
Result resultOf(bool answer);

template <auto work>
Napi::Value onFile(const Napi::CallbackInfo& info) {
  Uses none;
  return inBackground(info.Env(), [file = partOf(Fields(info[0], none))] { return resultOf(work(file)); });
}

}  // namespace ps::binding
