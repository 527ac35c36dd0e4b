// Lets a benchmark time kernels on the GPU's own clock, and hand the same buffers to a peer.
#include "binding/jobs.h"

namespace ps::binding {
namespace {

template <class Job>
void enqueueJob(Napi::Value value, void (*kernel)(const Job&)) {
  const auto prepared = prepare<Job>(value, read);
  prepared->uses.bind(Side::device);
  kernel(prepared->job);
}

// enqueue(kernel, job) does not wait for the GPU.
const Export enqueue("enqueue", [](const Napi::CallbackInfo& info) {
  const std::string kernel = info[0].ToString();
#define PS_ENQUEUE_KERNEL(name, Job) \
  if (kernel == #name) return enqueueJob(info[1], cuda::name), info.Env().Undefined();
  PS_KERNELS(PS_ENQUEUE_KERNEL)
  throw std::invalid_argument("there is no kernel " + kernel);
});

// The plane counts as written on the device from now on.
const Export deviceAddress("deviceAddress", [](const Napi::CallbackInfo& info) -> Napi::Value {
  Uses uses;
  Plane plane;
  Fields(info[0], uses).plane(plane, Access::write);
  uses.bind(Side::device);
  return Napi::BigInt::New(info.Env(), uint64_t(reinterpret_cast<uintptr_t>(plane.data)));
});

}  // namespace
}  // namespace ps::binding
