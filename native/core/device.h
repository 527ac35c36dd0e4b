// The GPU, as code that does not include CUDA's headers sees it.
#pragma once
#include <cstddef>
#include <string>

#include "core/fault.h"

namespace ps {
namespace device {

struct Description {
  std::string name;
  size_t bytes;
};

// Creates the context, or throws the reason why there is none.
Description start();
// Null when the device is full.
std::byte* allocate(size_t bytes);
void free(std::byte* data);
void upload(std::byte* target, const std::byte* source, size_t bytes);
void download(std::byte* target, size_t targetPitch, const std::byte* source, size_t sourcePitch, size_t rowBytes, size_t rows);
// Waits for the enqueued kernels, and throws if one failed.
void finish();

}  // namespace device
}  // namespace ps
