#include "core/memory.h"

#include <cstring>

#include "core/device.h"
#include "core/parallel.h"

namespace ps {

bool Memory::onlyOnDevice() {
  const std::lock_guard lock(mutex_);
  return current_[int(Side::device)] && !current_[int(Side::host)];
}

std::byte* Memory::on(Side side, Access access) {
  const std::lock_guard lock(mutex_);
  const int here = int(side), there = 1 - here;
  if (!blocks_[here].as()) blocks_[here] = Block(side, bytes_);
  if (!current_[here] && current_[there]) {
    if (side == Side::device) device::upload(blocks_[here].as(), blocks_[there].as(), bytes_);
    else device::download(blocks_[here].as(), bytes_, blocks_[there].as(), bytes_, bytes_, 1);
  }
  current_[here] = true;
  if (access == Access::write) current_[there] = false;
  return blocks_[here].as();
}

void Memory::copyRows(std::byte* target, size_t offset, size_t pitch, size_t rowBytes, size_t rows) {
  if (onlyOnDevice()) return device::download(target, rowBytes, on(Side::device, Access::read) + offset, pitch, rowBytes, rows);
  const std::byte* source = on(Side::host, Access::read) + offset;
  parallelRows(int(rows), rowBytes, [&](int begin, int end) {
    for (int y = begin; y < end; y++) std::memcpy(target + y * rowBytes, source + y * pitch, rowBytes);
  });
}

}  // namespace ps
