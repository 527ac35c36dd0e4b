// Files are read and never mapped, because another program may shorten one at any moment.
#pragma once
#include <cstddef>
#include <cstdint>
#include <string>

#include "core/fault.h"
#include "core/pool.h"

namespace ps::codecs {

constexpr const char* kCutShort = "it ends before its last pixel";

// A file, or for reading a part of one. Positions count from `start`.
struct File {
  int descriptor = -1;
  size_t start = 0, limit = SIZE_MAX;

  File part(size_t from, size_t to) const { return {descriptor, start + from, to - from}; }
  size_t size() const;
  // Gives the bytes read, which are fewer only at the end of the file.
  size_t readSome(void* target, size_t bytes, size_t position) const;
  void read(void* target, size_t bytes, size_t position) const;
  void write(const void* source, size_t bytes, size_t position) const;
};

struct WholeFile {
  explicit WholeFile(File file) : size(file.size()), block(Side::host, size + 1) { file.read(data(), size, 0); }
  uint8_t* data() const { return block.as<uint8_t>(); }

  const size_t size;
  const Block block;
};

}  // namespace ps::codecs
