// What every part of the binding shares: exporting a function, and doing its work off the JavaScript thread.
#pragma once
#include <napi.h>

#include <functional>

namespace ps::binding {

using Function = Napi::Value (*)(const Napi::CallbackInfo&);

// A static one of these adds a function to the addon.
struct Export {
  Export(const char* name, Function function);
};

// Makes the promise's value, back on the JavaScript thread. Empty for `undefined`.
using Result = std::function<Napi::Value(Napi::Env)>;

// An exception rejects the promise. See binding/faults.h.
// `slight` work, of some microseconds, is mostly done at once instead.
Napi::Value inBackground(Napi::Env env, std::function<Result()> work, bool slight = false);

}  // namespace ps::binding
