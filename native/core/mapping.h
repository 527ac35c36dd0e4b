// A part of a file as memory, which saves copying it out of the system's cache.
#pragma once
#include <cstddef>
#include <memory>

namespace ps {

// Another program may shorten the file at any moment. What is gone then reads as zeros, where it would have ended the
// process, so whoever reads the bytes must ask `isIntact` afterwards.
class Mapping {
 public:
  // Null where the file cannot be mapped. Like a Block, it may be read a little past its end.
  static std::shared_ptr<Mapping> of(int descriptor, size_t position, size_t bytes);
  Mapping() = default;
  Mapping(const Mapping&) = delete;
  ~Mapping();

  std::byte* data() const { return data_; }
  bool isIntact() const;

 private:
  struct Guard* guard_ = nullptr;
  std::byte *pages_ = nullptr, *data_ = nullptr;
  size_t pageBytes_ = 0, end_ = 0;
  int descriptor_ = -1;
};

}  // namespace ps
