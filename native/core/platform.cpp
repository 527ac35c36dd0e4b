#include "core/platform.h"

#include <sys/mman.h>

#include <cstdint>

namespace ps::platform {

std::byte* mapPages(size_t bytes) {
  // Huge pages need an aligned start, so map more and trim both ends.
  constexpr size_t kHugePage = 2 << 20;
  const size_t spare = bytes >= kHugePage ? kHugePage : 0;
  void* mapped = mmap(nullptr, bytes + spare, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (mapped == MAP_FAILED) return nullptr;
  auto* start = static_cast<std::byte*>(mapped);
  if (!spare) return start;
  const size_t head = -reinterpret_cast<uintptr_t>(start) % kHugePage;
  if (head) munmap(start, head);
  munmap(start + head + bytes, spare - head);
#ifdef MADV_HUGEPAGE
  madvise(start + head, bytes, MADV_HUGEPAGE);
#endif
  return start + head;
}

void unmapPages(std::byte* data, size_t bytes) { munmap(data, bytes); }

}  // namespace ps::platform
