#include "core/memory.h"

#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "core/device.h"
#include "core/mapping.h"
#include "core/parallel.h"

namespace ps {
namespace {

// A copy across the bus cannot be stopped, so a long one goes in pieces of some milliseconds.
template <class Copy>
void inPieces(size_t count, size_t itemBytes, Copy copy) {
  const size_t piece = (32 << 20) / itemBytes + 1;
  for (size_t first = 0; first < count; first += piece) stopIfCancelled(), copy(first, std::min(piece, count - first));
}

}  // namespace

void Memory::reserveOnDevice(std::vector<Memory*> memories) {
  constexpr int kDevice = int(Side::device);
  std::ranges::sort(memories);
  memories.erase(std::unique(memories.begin(), memories.end()), memories.end());
  std::erase_if(memories, [](Memory* memory) {
    const std::lock_guard lock(memory->mutex_);
    return memory->blocks_[kDevice].as() != nullptr;
  });
  std::vector<Block> blocks;
  for (const Memory* memory : memories) blocks.emplace_back(Side::device, memory->bytes_);
  for (size_t i = 0; Memory* memory : memories) {
    const std::lock_guard lock(memory->mutex_);
    if (Block& block = blocks[i++]; !memory->blocks_[kDevice].as()) memory->blocks_[kDevice] = std::move(block);
  }
}

std::byte* Memory::on(Side side, Access access) {
  const std::lock_guard lock(mutex_);
  const int here = int(side), there = 1 - here;
  if (mapping_ && access == Access::write) throw std::invalid_argument("a mapped file cannot be written to");
  if (mapping_ && side == Side::host) return mapping_->data();
  if (!blocks_[here].as()) blocks_[here] = Block(side, bytes_);
  if (!current_[here] && current_[there]) {
    std::byte *target = blocks_[here].as(), *source = mapping_ ? mapping_->data() : blocks_[there].as();
    inPieces(bytes_, 1, [&](size_t start, size_t bytes) {
      if (side == Side::device) device::upload(target + start, source + start, bytes);
      else device::download(target + start, bytes, source + start, bytes, bytes, 1);
    });
  }
  current_[here] = true;
  if (access == Access::write) current_[there] = false;
  return blocks_[here].as();
}

void Memory::copyRows(std::byte* target, size_t offset, size_t pitch, size_t rowBytes, size_t rows) {
  if (onlyOnDevice()) {
    const std::byte* source = on(Side::device, Access::read) + offset;
    return inPieces(rows, rowBytes, [&](size_t y, size_t count) {
      device::download(target + y * rowBytes, rowBytes, source + y * pitch, pitch, rowBytes, count);
    });
  }
  const std::byte* source = on(Side::host, Access::read) + offset;
  parallelRows(int(rows), rowBytes, [&](int begin, int end) {
    for (int y = begin; y < end; y++) std::memcpy(target + y * rowBytes, source + y * pitch, rowBytes);
  });
}

}  // namespace ps
