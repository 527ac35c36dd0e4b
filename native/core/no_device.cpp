#ifndef PLANESCOPE_CUDA
#include "core/device.h"
#include "core/jobs.h"
#include "core/non_finite.h"

namespace ps {

[[noreturn]] static void absent() { throw DeviceFailed("this build has no CUDA code, as nvcc was not found"); }

device::Description device::start() { absent(); }
std::byte* device::allocate(size_t) { absent(); }
void device::free(std::byte*) { absent(); }
void device::upload(std::byte*, const std::byte*, size_t) { absent(); }
void device::download(std::byte*, size_t, const std::byte*, size_t, size_t, size_t) { absent(); }
void device::finish() { absent(); }

#define PS_ABSENT_KERNEL(name, Job) \
  void cuda::name(const Job&) { absent(); }
PS_KERNELS(PS_ABSENT_KERNEL)
PS_ABSENT_KERNEL(findNonFinite, NonFiniteJob)

}  // namespace ps
#endif
