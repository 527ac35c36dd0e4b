#pragma once
#include <atomic>
#include <memory>
#include <mutex>
#include <vector>

#include "core/pool.h"

namespace ps {

class Mapping;

enum class Access { read, write };

// Bytes that live on the host, the device or both, and cross over only when a job needs them on the other side.
class Memory {
 public:
  explicit Memory(size_t bytes) : bytes_(bytes) {}
  // The bytes of a file, which can only be read.
  Memory(size_t bytes, std::shared_ptr<Mapping> mapping) : bytes_(bytes), mapping_(std::move(mapping)), current_{true} {}
  size_t bytes() const { return bytes_; }
  const Mapping* mapping() const { return mapping_.get(); }

  // Finds room for all of them or for none, so that a job which does not fit leaves nothing behind.
  static void reserveOnDevice(std::vector<Memory*> memories);

  bool isOn(Side side) const { return current_[int(side)]; }
  // Whether reading it on the host would first download it.
  bool onlyOnDevice() const { return isOn(Side::device) && !isOn(Side::host); }
  // The address stays valid for as long as this object lives.
  std::byte* on(Side side, Access access);
  // Copies rows, packed, from whichever side has them, so that a probe does not download a whole image.
  void copyRows(std::byte* target, size_t offset, size_t pitch, size_t rowBytes, size_t rows);

 private:
  const size_t bytes_;
  const std::shared_ptr<Mapping> mapping_;
  std::mutex mutex_;
  Block blocks_[2];
  std::atomic<bool> current_[2] = {};
};

}  // namespace ps
