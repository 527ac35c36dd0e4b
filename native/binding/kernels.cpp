// Exports each kernel as `name(job, backend): Promise<void>`.
#include "binding/jobs.h"
#include "core/device.h"

namespace ps::binding {
namespace {

template <class Job>
Napi::Value launch(const Napi::CallbackInfo& info, void (*onCpu)(const Job&), void (*onCuda)(const Job&)) {
  const auto prepared = prepare<Job>(info[0], read);
  const Side side = Side(Fields(info[1], prepared->uses).choice({"cpu", "cuda"}));
  const auto work = [=] {
    prepared->uses.bind(side);
    if (side == Side::host) {
      onCpu(prepared->job);
    } else {
      onCuda(prepared->job);
      device::finish();
    }
    return Result();
  };
  return inBackground(info.Env(), work, side == Side::host && prepared->uses.slight());
}

#define PS_EXPORT_KERNEL(name, Job) \
  const Export name##Kernel(#name, [](const Napi::CallbackInfo& info) { return launch(info, cpu::name, cuda::name); });
PS_KERNELS(PS_EXPORT_KERNEL)

}  // namespace
}  // namespace ps::binding
