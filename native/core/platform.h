// Everything that depends on the operating system.
#pragma once
#include <cstddef>

namespace ps::platform {

// Whole pages from the kernel, because Chromium's malloc kills the process past 2 GiB. Null on failure.
std::byte* mapPages(size_t bytes);
void unmapPages(std::byte* data, size_t bytes);

}  // namespace ps::platform
