#pragma once
#include <cstddef>
#include <utility>

namespace ps {

enum class Side { host, device };

// Pooled memory with arbitrary content: page faults and cudaMalloc cost more than most kernels.
// It starts on a multiple of 256 bytes, and kSlack bytes past its end may be read, so vector loads need no tail.
// A device block may be dropped as soon as its kernels are enqueued, since there is only one stream.
class Block {
 public:
  static constexpr size_t kSlack = 256;

  Block() = default;
  Block(Side side, size_t bytes);
  Block(Block&& other) noexcept { *this = std::move(other); }
  Block& operator=(Block&& other) noexcept {
    std::swap(side_, other.side_);
    std::swap(data_, other.data_);
    std::swap(capacity_, other.capacity_);
    return *this;
  }
  ~Block();

  template <class T = std::byte>
  T* as() const { return reinterpret_cast<T*>(data_); }

 private:
  Side side_ = Side::host;
  std::byte* data_ = nullptr;
  size_t capacity_ = 0;
};

size_t bytesInUse(Side side);
// Of blocks that are kept for reuse.
size_t bytesIdle(Side side);
// Allocations that would pass the limit fail as if the memory had run out.
void limitBytesInUse(Side side, size_t bytes);
// Device blocks are freed on a thread of their own, as cudaFree waits for the GPU. This waits for that thread.
void finishFreeing();

}  // namespace ps
