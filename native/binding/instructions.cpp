// Lets tests and benchmarks choose among the instruction sets of the CPU kernels.
#include "binding/addon.h"
#include "cpu/targets.h"

namespace ps::binding {
namespace {

// instructionSets(): the names of those that this processor has, the best first.
const Export instructionSets("instructionSets", [](const Napi::CallbackInfo& info) -> Napi::Value {
  hwy::SetSupportedTargetsForTest(0);
  Napi::Array names = Napi::Array::New(info.Env());
  for (const int64_t target : hwy::SupportedAndGeneratedTargets()) names.Set(names.Length(), hwy::TargetName(target));
  return names;
});

// chooseInstructionSet(name): any other name restores the best. No kernel may be running.
const Export chooseInstructionSet("chooseInstructionSet", [](const Napi::CallbackInfo& info) -> Napi::Value {
  const std::string name = info[0].ToString();
  hwy::SetSupportedTargetsForTest(0);
  for (const int64_t target : hwy::SupportedAndGeneratedTargets())
    if (name == hwy::TargetName(target)) hwy::SetSupportedTargetsForTest(target);
  return info.Env().Undefined();
});

// lastInstructionSet(): the one that the latest kernel was compiled for.
const Export lastInstructionSet("lastInstructionSet", [](const Napi::CallbackInfo& info) -> Napi::Value {
  return Napi::String::New(info.Env(), hwy::TargetName(cpu::lastTarget.exchange(0)));
});

}  // namespace
}  // namespace ps::binding
