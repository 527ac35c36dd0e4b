#include "binding/handles.h"

#include "binding/fields.h"

namespace ps::binding {
namespace {

constexpr napi_type_tag kHandleTag{0x706c616e6573636f, 0x70656d656d6f7279};

struct Handle {
  std::shared_ptr<Memory> memory;
  Content content;

  void release(Napi::Env env) {
    if (memory) Napi::MemoryManagement::AdjustExternalMemory(env, -int64_t(memory->bytes()));
    memory.reset();
  }
};

Handle& unwrap(Napi::Value value) {
  require(value.IsExternal() && value.As<Napi::External<Handle>>().CheckTypeTag(&kHandleTag), "expected a memory handle");
  return *value.As<Napi::External<Handle>>().Data();
}

}  // namespace

Napi::Value makeHandle(Napi::Env env, std::shared_ptr<Memory> memory, Content content) {
  // Told of these bytes, V8 collects forgotten images in time.
  Napi::MemoryManagement::AdjustExternalMemory(env, int64_t(memory->bytes()));
  const auto handle = Napi::External<Handle>::New(env, new Handle{std::move(memory), content}, [](Napi::Env env, Handle* handle) {
    handle->release(env);
    delete handle;
  });
  handle.TypeTag(&kHandleTag);
  return handle;
}

std::shared_ptr<Memory> memoryOf(Napi::Value value, Content content) {
  const Handle& handle = unwrap(value);
  require(handle.memory != nullptr, "this image's memory has been released");
  require(handle.content == content, "tables and samples cannot stand for each other");
  return handle.memory;
}

void releaseHandle(Napi::Value value) { unwrap(value).release(value.Env()); }

}  // namespace ps::binding
