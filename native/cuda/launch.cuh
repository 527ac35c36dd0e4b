// Starting kernels, and what their plans need to know of the GPU.
#pragma once
#include <cuda_runtime.h>

#include <algorithm>

#include "core/jobs.h"
#include "core/pool.h"

namespace ps::cuda {

constexpr int kWarp = 32;
constexpr unsigned kAllLanes = 0xffffffff;
// What a block may use without asking.
constexpr size_t kPlainSharedBytes = 48 << 10;

struct Hardware {
  int processors;
  size_t sharedBytes;  // The most that one block can ask for
};
const Hardware& hardware();

// Throws a Fault unless the call succeeded.
void check(cudaError_t status);

template <class T>
PS_SHARED constexpr T divideUp(T value, int divisor) {
  return (value + divisor - 1) / divisor;
}
template <class T>
PS_SHARED constexpr T roundUp(T value, int multiple) {
  return divideUp(value, multiple) * multiple;
}

struct Grid {
  dim3 blocks, threads;
  size_t sharedBytes = 0;
};

// A thread for each of width by height items.
inline Grid gridOver(int width, int height, dim3 threads = {64, 4}) {
  return {dim3(divideUp(width, threads.x), divideUp(height, threads.y)), threads};
}
__device__ inline int gridX() { return blockIdx.x * blockDim.x + threadIdx.x; }
__device__ inline int gridY() { return blockIdx.y * blockDim.y + threadIdx.y; }

template <class... Parameters>
void launch(void (*kernel)(Parameters...), const Grid& grid, std::type_identity_t<Parameters>... arguments) {
  if (grid.sharedBytes > kPlainSharedBytes)
    check(cudaFuncSetAttribute(kernel, cudaFuncAttributeMaxDynamicSharedMemorySize, int(hardware().sharedBytes)));
  void* addresses[] = {&arguments...};
  // Up to CUDA 12.4, the typed overload cannot take a pointer to a function.
  const auto* entry = reinterpret_cast<const void*>(kernel);
  check(cudaLaunchKernel(entry, grid.blocks, grid.threads, addresses, grid.sharedBytes, nullptr));
}

// The Grid::sharedBytes of this block.
template <class T>
__device__ T* sharedMemory() {
  extern __shared__ uint4 sharedWords[];
  return reinterpret_cast<T*>(sharedWords);
}

}  // namespace ps::cuda
