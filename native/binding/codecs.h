// What the exports of decoders and encoders share.
#pragma once
#include "binding/addon.h"
#include "binding/fields.h"
#include "codecs/decoded.h"

namespace ps::binding {

inline codecs::File fileOf(const Fields& job) { return {int(job["descriptor"].integer(0, INT32_MAX))}; }

Result resultOf(codecs::Decoded decoded);

}  // namespace ps::binding
