#include "binding/addon.h"

#include <map>
#include <string>

#include "binding/faults.h"

namespace ps::binding {
namespace {

std::map<std::string, Function>& exported() {
  static std::map<std::string, Function> functions;
  return functions;
}

Napi::Value call(const Napi::CallbackInfo& info) {
  try {
    return (*static_cast<Function*>(info.Data()))(info);
  } catch (...) {
    throw errorOf(info.Env(), std::current_exception());
  }
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (auto& [name, function] : exported()) exports.Set(name, Napi::Function::New(env, call, name, &function));
  return exports;
}

}  // namespace

Export::Export(const char* name, Function function) { exported()[name] = function; }

NODE_API_MODULE(planescope, initialise)

}  // namespace ps::binding
