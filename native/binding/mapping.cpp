// Exports parts of files as memory.
#include "core/mapping.h"

#include "binding/codecs.h"
#include "binding/handles.h"

namespace ps::binding {
namespace {

const Export mapBytes("mapBytes", [](const Napi::CallbackInfo& info) {
  Uses none;
  const codecs::File file = partOf(Fields(info[0], none));
  require(file.limit > 0, "a mapping cannot be empty");
  return inBackground(info.Env(), [=]() -> Result {
    const auto mapping = Mapping::of(file.descriptor, file.start, file.limit);
    if (!mapping) return {};
    return [=](Napi::Env env) { return makeHandle(env, std::make_shared<Memory>(file.limit, mapping)); };
  });
});

const Export isIntact("isIntact", [](const Napi::CallbackInfo& info) -> Napi::Value {
  const Mapping* mapping = memoryOf(info[0])->mapping();
  return Napi::Boolean::New(info.Env(), !mapping || mapping->isIntact());
});

}  // namespace
}  // namespace ps::binding
