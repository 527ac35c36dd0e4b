// What every part of the binding shares: exporting a function, and doing its work off the JavaScript thread.
#pragma once
#include <napi.h>

#include <functional>

#include "core/pool.h"

namespace ps::binding {

using Function = Napi::Value (*)(const Napi::CallbackInfo&);

// A static one of these adds a function to the addon.
struct Export {
  Export(const char* name, Function function);
};

// Makes the promise's value, back on the JavaScript thread. Empty for `undefined`.
using Result = std::function<Napi::Value(Napi::Env)>;

// Queues the work under the caller's ticket. An exception rejects the promise, as binding/faults.h describes.
Napi::Value inBackground(Napi::Env env, std::function<Result()> work, Side side = Side::host);
// For work of some microseconds, which another thread would only delay.
Napi::Value atOnce(Napi::Env env, std::function<Result()> work);

}  // namespace ps::binding
