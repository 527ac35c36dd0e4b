// The instruction sets that kernels are compiled for. Include this before any of Highway's headers.
// Each kernel gives the same bits on all of them, and with any number of threads.
#pragma once

// Few, so that the build stays quick. The portable one is EMU128, or SCALAR where Highway distrusts the compiler.
#define HWY_DISABLED_TARGETS (~(HWY_AVX3 | HWY_AVX2 | HWY_NEON | HWY_EMU128 | HWY_SCALAR))
#include <hwy/targets.h>

#include <atomic>

namespace ps::cpu {

// Set by the code that ran, so that a test of two instruction sets cannot compare one with itself.
inline std::atomic<int64_t> lastTarget = 0;

}  // namespace ps::cpu

// In a file's per-target namespace: makes `function` the body of a kernel.
#define PS_TARGET_KERNEL(name, Job, function)                \
  void name##Kernel(const Job& job) {                        \
    lastTarget.store(HWY_TARGET, std::memory_order_relaxed); \
    function(job);                                           \
  }

// Once in that file: defines ps::cpu::name, which picks the best target.
#define PS_DISPATCH_KERNEL(name, Job) \
  HWY_EXPORT(name##Kernel);           \
  void name(const Job& job) { HWY_DYNAMIC_DISPATCH(name##Kernel)(job); }
