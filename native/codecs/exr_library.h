// What reading and writing with OpenEXR share.
#pragma once
#include <Iex.h>
#include <ImfHeader.h>
#include <ImfThreading.h>

#include <mutex>

#include "codecs/file.h"
#include "core/parallel.h"
#include "core/plane.h"

namespace ps::codecs {

// The library catches exceptions and rewords them, so the streams keep the first as it was.
struct ExrStream {
  File file;
  uint64_t position = 0;
  std::exception_ptr fault{};

  template <class Move>
  void advance(int bytes, Move move) {
    try {
      move();
      position += bytes;
    } catch (const std::exception& error) {
      if (!fault) fault = std::current_exception();
      throw Iex::IoExc(error.what());
    }
  }
};

inline void configureExr() {
  static std::once_flag once;
  std::call_once(once, [] {
    Imf::setGlobalThreadCount(threadCount() > 1 ? threadCount() : 0);
    Imf::Header::setMaxImageSize(kMaxSide, kMaxSide);
    Imf::Header::setMaxTileSize(8192, 8192);
  });
}

}  // namespace ps::codecs
