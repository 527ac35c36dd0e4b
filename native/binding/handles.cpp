#include "binding/handles.h"

#include "binding/fields.h"

namespace ps::binding {
namespace {

constexpr napi_type_tag kHandleTag{0x706c616e6573636f, 0x70656d656d6f7279};

struct Handle {
  std::shared_ptr<Memory> memory;
  Content content;
  int64_t reportedBytes = 0;

  void release(Napi::Env env) {
    if (reportedBytes) Napi::MemoryManagement::AdjustExternalMemory(env, -std::exchange(reportedBytes, 0));
    memory.reset();
  }
};

Handle& unwrap(Napi::Value value) {
  require(value.IsExternal() && value.As<Napi::External<Handle>>().CheckTypeTag(&kHandleTag), "expected a memory handle");
  return *value.As<Napi::External<Handle>>().Data();
}

}  // namespace

Napi::Value makeHandle(Napi::Env env, std::shared_ptr<Memory> memory, Content content) {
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

void leaveToCollector(Napi::Value value) {
  Handle& handle = unwrap(value);
  if (!handle.memory || handle.reportedBytes) return;
  handle.reportedBytes = int64_t(handle.memory->bytes());
  Napi::MemoryManagement::AdjustExternalMemory(value.Env(), handle.reportedBytes);
}

void releaseHandle(Napi::Value value) { unwrap(value).release(value.Env()); }

}  // namespace ps::binding
