#pragma once
#include <mutex>

#include "core/pool.h"

namespace ps {

enum class Access { read, write };

// Bytes that live on the host, the device or both, and cross over only when a job needs them on the other side.
class Memory {
 public:
  explicit Memory(size_t bytes) : bytes_(bytes) {}
  size_t bytes() const { return bytes_; }

  // Whether reading it on the host would first download it.
  bool onlyOnDevice();
  // The address stays valid for as long as this object lives.
  std::byte* on(Side side, Access access);
  // Copies rows, packed, from whichever side has them, so that a probe does not download a whole image.
  void copyRows(std::byte* target, size_t offset, size_t pitch, size_t rowBytes, size_t rows);

 private:
  const size_t bytes_;
  std::mutex mutex_;
  Block blocks_[2];
  bool current_[2] = {};
};

}  // namespace ps
