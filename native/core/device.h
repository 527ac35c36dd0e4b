// The GPU, as code that does not include CUDA's headers sees it.
#pragma once
#include <cstddef>
#include <stdexcept>
#include <string>

namespace ps {

// The GPU failed or is full. The work may still succeed on the CPU.
struct DeviceError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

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
