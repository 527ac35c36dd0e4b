// JavaScript holds memory through opaque handles. A running job keeps what it uses alive, even after a release.
#pragma once
#include <napi.h>

#include <memory>

#include "core/memory.h"

namespace ps::binding {

// A table is written once, when it is made, so that the indices in it stay as they were checked.
enum class Content { samples, table };

Napi::Value makeHandle(Napi::Env env, std::shared_ptr<Memory> memory, Content content = Content::samples);
std::shared_ptr<Memory> memoryOf(Napi::Value handle, Content content = Content::samples);
// Tells V8 of the bytes, so that it collects a forgotten handle in time. That costs collections, so it is opt-in.
void leaveToCollector(Napi::Value handle);
void releaseHandle(Napi::Value handle);

}  // namespace ps::binding
