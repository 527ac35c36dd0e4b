#include "core/pool.h"

#include <algorithm>
#include <bit>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <thread>

#include "core/device.h"
#include "core/platform.h"

namespace ps {
namespace {

struct Pool {
  struct Idle {
    std::byte* data;
    size_t capacity;
  };
  static constexpr size_t kMaxIdleBytes = size_t{512} << 20, kMaxIdleBlocks = 256;

  Side side;
  std::mutex mutex{};  // Never held while mapping or freeing, as the JavaScript thread takes it
  std::condition_variable freed{};
  std::deque<Idle> idle{};  // Oldest first
  size_t idleBytes = 0, usedBytes = 0, limit = SIZE_MAX;
  bool freeing = false;

  std::byte* reuse(size_t capacity) {
    const auto found = std::find_if(idle.rbegin(), idle.rend(), [&](Idle block) { return block.capacity == capacity; });
    if (found == idle.rend()) return nullptr;
    std::byte* data = found->data;
    idle.erase(std::next(found).base());
    idleBytes -= capacity;
    return data;
  }

  std::byte* fresh(size_t capacity) const {
    return side == Side::host ? platform::mapPages(capacity) : device::allocate(capacity);
  }

  bool exceeds(size_t bytes) const { return idleBytes > bytes || idle.size() > kMaxIdleBlocks; }

  void trimTo(size_t bytes, std::unique_lock<std::mutex>& lock) {
    while (exceeds(bytes)) {
      const Idle oldest = idle.front();
      idle.pop_front();
      idleBytes -= oldest.capacity;
      lock.unlock();
      side == Side::host ? platform::unmapPages(oldest.data, oldest.capacity) : device::free(oldest.data);
      lock.lock();
    }
  }

  std::byte* freshOrTrimmed(size_t capacity) {
    if (std::byte* data = fresh(capacity)) return data;
    std::unique_lock lock(mutex);
    trimTo(0, lock);
    freed.wait(lock, [&] { return !freeing; });
    lock.unlock();
    return fresh(capacity);
  }

  std::byte* take(size_t capacity) {
    std::unique_lock lock(mutex);
    if (usedBytes + capacity > limit) return nullptr;
    usedBytes += capacity;
    if (std::byte* data = reuse(capacity)) return data;
    trimTo(limit - usedBytes, lock);
    lock.unlock();
    std::byte* data = nullptr;
    const auto undo = [&] { lock.lock(), usedBytes -= capacity; };
    try {
      data = freshOrTrimmed(capacity);
    } catch (...) {
      undo();
      throw;
    }
    if (!data) undo();
    return data;
  }

  void give(std::byte* data, size_t capacity) {
    std::unique_lock lock(mutex);
    usedBytes -= capacity;
    idle.push_back({data, capacity});
    idleBytes += capacity;
    if (side == Side::host) return trimTo(kMaxIdleBytes, lock);
    if (freeing || !exceeds(kMaxIdleBytes)) return;
    freeing = true;
    std::thread([this] {
      std::unique_lock lock(mutex);
      trimTo(kMaxIdleBytes, lock);
      freeing = false;
      freed.notify_all();
    }).detach();
  }
};

// Never destroyed: worker threads may outlive static destructors.
Pool& poolOf(Side side) {
  static Pool* pools = new Pool[2]{{Side::host}, {Side::device}};
  return pools[int(side)];
}

// Eight sizes per doubling, so that a dragged resize finds its earlier blocks.
size_t capacityFor(size_t bytes) {
  const size_t granule = std::max<size_t>(std::bit_floor(bytes) / 8, 16384);
  return (bytes + granule - 1) / granule * granule;
}

}  // namespace

Block::Block(Side side, size_t bytes) : side_(side), capacity_(capacityFor(bytes + kSlack)) {
  data_ = poolOf(side).take(capacity_);
  if (data_) return;
  if (side == Side::device) throw DeviceFull(capacity_);
  throw NoMemory(capacity_);
}

Block::~Block() {
  if (data_) poolOf(side_).give(data_, capacity_);
}

size_t bytesInUse(Side side) {
  const std::lock_guard lock(poolOf(side).mutex);
  return poolOf(side).usedBytes;
}

size_t bytesIdle(Side side) {
  const std::lock_guard lock(poolOf(side).mutex);
  return poolOf(side).idleBytes;
}

void finishFreeing() {
  Pool& pool = poolOf(Side::device);
  std::unique_lock lock(pool.mutex);
  pool.freed.wait(lock, [&] { return !pool.freeing; });
}

void limitBytesInUse(Side side, size_t bytes) {
  const std::lock_guard lock(poolOf(side).mutex);
  poolOf(side).limit = bytes;
}

}  // namespace ps
