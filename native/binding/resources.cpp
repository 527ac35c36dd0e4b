// Exports memory, threads and the device.
#include <cstring>

#include "binding/addon.h"
#include "binding/fields.h"
#include "binding/handles.h"
#include "core/device.h"
#include "core/parallel.h"

namespace ps::binding {
namespace {

constexpr int64_t kMaxBytes = int64_t{1} << 37;

int64_t integerOf(Napi::Value value, int64_t least, int64_t most) {
  Uses none;
  return Fields(value, none).integer(least, most);
}

// Copies at once, because JavaScript could detach the array while a worker read it.
Napi::Value copyOf(Napi::Value value, Content content) {
  require(value.IsTypedArray(), "expected a typed array");
  void* data = nullptr;
  napi_get_typedarray_info(value.Env(), value, nullptr, nullptr, &data, nullptr, nullptr);
  auto memory = std::make_shared<Memory>(value.As<Napi::TypedArray>().ByteLength());
  std::byte* target = memory->on(Side::host, Access::write);
  if (memory->bytes()) std::memcpy(target, data, memory->bytes());
  return makeHandle(value.Env(), std::move(memory), content);
}

const Export allocate("allocate", [](const Napi::CallbackInfo& info) {
  return makeHandle(info.Env(), std::make_shared<Memory>(integerOf(info[0], 1, kMaxBytes)));
});

const Export upload("upload", [](const Napi::CallbackInfo& info) { return copyOf(info[0], Content::samples); });

const Export table("table", [](const Napi::CallbackInfo& info) { return copyOf(info[0], Content::table); });

const Export collect("leaveToCollector", [](const Napi::CallbackInfo& info) {
  leaveToCollector(info[0]);
  return info.Env().Undefined();
});

const Export release("release", [](const Napi::CallbackInfo& info) {
  releaseHandle(info[0]);
  return info.Env().Undefined();
});

const Export isOn("isOn", [](const Napi::CallbackInfo& info) -> Napi::Value {
  Uses none;
  return Napi::Boolean::New(info.Env(), memoryOf(info[0])->isOn(Side(Fields(info[1], none).choice({"host", "device"}))));
});

const Export download("download", [](const Napi::CallbackInfo& info) {
  Uses uses;
  Plane plane;
  Fields(info[0], uses).plane(plane, Access::read);
  require(plane.rowBytes() * plane.height <= INT32_MAX, "one download must stay under 2 GiB");
  // JavaScript first sees this buffer when it is full.
  const auto buffer = Napi::Buffer<std::byte>::New(info.Env(), plane.rowBytes() * plane.height);
  const auto held = std::make_shared<Napi::ObjectReference>(Napi::Persistent(buffer.As<Napi::Object>()));
  const auto work = [=, use = uses.list[0], target = buffer.Data()]() -> Result {
    use.memory->copyRows(target, use.offset, plane.pitch, plane.rowBytes(), plane.height);
    return [=](Napi::Env) { return held->Value(); };
  };
  return uses.isSmall() ? atOnce(info.Env(), work) : inBackground(info.Env(), work);
});

const Export startDevice("startDevice", [](const Napi::CallbackInfo& info) {
  return inBackground(info.Env(), []() -> Result {
    return [found = device::start()](Napi::Env env) {
      auto description = Napi::Object::New(env);
      description["name"] = found.name;
      description["bytes"] = double(found.bytes);
      return description;
    };
  });
});

const Export setThreads("setThreads", [](const Napi::CallbackInfo& info) {
  setThreadCount(int(integerOf(info[0], 1, 1024)));
  return info.Env().Undefined();
});

const Export memoryInUse("memoryInUse", [](const Napi::CallbackInfo& info) -> Napi::Value {
  auto bytes = Napi::Object::New(info.Env());
  bytes["host"] = double(bytesInUse(Side::host));
  bytes["hostIdle"] = double(bytesIdle(Side::host));
  bytes["device"] = double(bytesInUse(Side::device));
  return bytes;
});

const Export limitHostMemory("limitHostMemory", [](const Napi::CallbackInfo& info) {
  limitBytesInUse(Side::host, integerOf(info[0], 0, int64_t{1} << 53));
  return info.Env().Undefined();
});

const Export limitDeviceMemory("limitDeviceMemory", [](const Napi::CallbackInfo& info) {
  limitBytesInUse(Side::device, integerOf(info[0], 0, int64_t{1} << 53));
  return info.Env().Undefined();
});

}  // namespace
}  // namespace ps::binding
