#include "core/mapping.h"

#include <fcntl.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include <atomic>
#include <cerrno>
#include <cstdint>
#include <mutex>

namespace ps {

// What the signal handler knows of a mapping. It may take no lock, so these lie in a fixed table.
struct Guard {
  std::atomic<bool> taken, faulted;
  std::atomic<std::byte*> start;
  std::atomic<size_t> bytes;
};

namespace {

Guard guards[1024];
struct sigaction earlierHandler;

void* zeros(void* at, size_t bytes, int flags) { return mmap(at, bytes, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | flags, -1, 0); }

void onBusError(int number, siginfo_t* info, void*) {
  const int savedError = errno;
  for (Guard& guard : guards) {
    std::byte* start = guard.start;
    const size_t bytes = guard.bytes;
    if (info->si_code <= 0 || !start || uintptr_t(info->si_addr) - uintptr_t(start) >= bytes || guard.start != start) continue;
    guard.faulted = true;
    if (zeros(start, bytes, MAP_FIXED) == MAP_FAILED) break;
    errno = savedError;
    return;
  }
  // Not ours. A fault happens again on return, but a signal that was sent does not.
  sigaction(number, &earlierHandler, nullptr);
  if (info->si_code <= 0) raise(number);
}

Guard* takeGuard() {
  static std::once_flag installed;
  std::call_once(installed, [] {
    struct sigaction action = {};
    action.sa_sigaction = onBusError;
    action.sa_flags = SA_SIGINFO | SA_ONSTACK;
    sigaction(SIGBUS, &action, &earlierHandler);
  });
  for (Guard& guard : guards)
    if (!guard.taken.exchange(true)) return guard.faulted = false, &guard;
  return nullptr;
}

}  // namespace

std::shared_ptr<Mapping> Mapping::of(int descriptor, size_t position, size_t bytes) {
  const size_t page = sysconf(_SC_PAGESIZE), head = position % page, stored = (head + bytes + page - 1) / page * page;
  auto mapping = std::make_shared<Mapping>();
  mapping->guard_ = takeGuard();
  mapping->descriptor_ = fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
  if (!mapping->guard_ || mapping->descriptor_ < 0) return nullptr;
  // Placed as the file's huge pages are, so that each takes one entry. A page of zeros follows, for reading past the end.
  constexpr size_t kHugePage = 2 << 20;
  const size_t reserved = stored + kHugePage + page;
  void* pages = zeros(nullptr, reserved, 0);
  if (pages == MAP_FAILED) return nullptr;
  mapping->pages_ = static_cast<std::byte*>(pages), mapping->pageBytes_ = reserved;
  std::byte* start = mapping->pages_ + (position - head - uintptr_t(pages)) % kHugePage;
  if (mmap(start, stored, PROT_READ, MAP_SHARED | MAP_FIXED | MAP_POPULATE, descriptor, position - head) == MAP_FAILED)
    return nullptr;
  mapping->data_ = start + head, mapping->end_ = position + bytes;
  mapping->guard_->bytes = stored, mapping->guard_->start = start;
  return mapping;
}

Mapping::~Mapping() {
  if (guard_) guard_->start = nullptr, guard_->taken = false;
  if (pages_) munmap(pages_, pageBytes_);
  if (descriptor_ >= 0) close(descriptor_);
}

bool Mapping::isIntact() const {
  // The rest of the page that a file is cut in turns to zeros without any signal.
  struct stat status;
  return !guard_->faulted && fstat(descriptor_, &status) == 0 && size_t(status.st_size) >= end_;
}

}  // namespace ps
