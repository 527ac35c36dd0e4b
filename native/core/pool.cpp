#include "core/pool.h"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <deque>
#include <mutex>
#include <new>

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
  std::mutex mutex{};
  std::deque<Idle> idle{};  // Oldest first
  size_t idleBytes = 0, usedBytes = 0, limit = SIZE_MAX;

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

  void trimTo(size_t bytes) {
    while (idleBytes > bytes || idle.size() > kMaxIdleBlocks) {
      const Idle oldest = idle.front();
      idle.pop_front();
      idleBytes -= oldest.capacity;
      side == Side::host ? platform::unmapPages(oldest.data, oldest.capacity) : device::free(oldest.data);
    }
  }

  std::byte* take(size_t capacity) {
    const std::lock_guard lock(mutex);
    if (usedBytes + capacity > limit) return nullptr;
    std::byte* data = reuse(capacity);
    if (!data) data = fresh(capacity);
    if (!data) trimTo(0), data = fresh(capacity);
    if (data) usedBytes += capacity;
    return data;
  }

  void give(std::byte* data, size_t capacity) {
    const std::lock_guard lock(mutex);
    usedBytes -= capacity;
    idle.push_back({data, capacity});
    idleBytes += capacity;
    trimTo(kMaxIdleBytes);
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
  if (side == Side::device) throw DeviceFull();
  throw NoMemory();
}

Block::~Block() {
  if (data_) poolOf(side_).give(data_, capacity_);
}

size_t bytesInUse(Side side) {
  const std::lock_guard lock(poolOf(side).mutex);
  return poolOf(side).usedBytes;
}

void limitBytesInUse(Side side, size_t bytes) {
  const std::lock_guard lock(poolOf(side).mutex);
  poolOf(side).limit = bytes;
}

}  // namespace ps
