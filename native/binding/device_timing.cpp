// Lets a benchmark time kernels on the GPU's own clock, and hand the same buffers to a peer.
#include "binding/addon.h"
#include "binding/kernels.h"

namespace ps::binding {
namespace {

// enqueue(kernel, job) does not wait for the GPU.
const Export enqueue("enqueue", [](const Napi::CallbackInfo& info) {
  const auto job = readJob(info[0].ToString(), info[1]);
  require(job->hasCuda, "the kernel must have a CUDA version");
  job->run(Side::device);
  return info.Env().Undefined();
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
