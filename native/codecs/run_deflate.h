// A deflate block whose only matches are runs of zeros, which is what filtering leaves of flat areas. Unlike
// libdeflate's streams, such blocks can be made on several threads and joined.
#pragma once
#include <array>
#include <cstddef>
#include <cstdint>

namespace ps::codecs {

class RunDeflate {
 public:
  static constexpr size_t boundFor(size_t bytes) { return bytes + bytes / 2 + 512; }

  // Call `sample` on some of the data, then `begin`, `add` on all of it, and `end`.
  void sample(const uint8_t* data, size_t bytes);
  void begin(uint8_t* target);
  void add(const uint8_t* data, size_t bytes);
  // Gives the end of the output, which is on a whole byte.
  uint8_t* end(bool isLast);

 private:
  static constexpr int kSymbols = 286;

  struct Bits {
    uint8_t* next;
    uint64_t waiting = 0;
    int count = 0;
    // Up to 56 bits may be put between two flushes.
    void put(uint64_t bits, int length) { waiting |= bits << count, count += length; }
    void flush();
  };

  std::array<uint32_t, kSymbols> counts_{};
  std::array<uint16_t, kSymbols> codes_;
  std::array<uint8_t, kSymbols> lengths_;
  Bits bits_{};

  void chooseLengths();
};

}  // namespace ps::codecs
