// libtiff on a descriptor, with its messages turned into exceptions.
#pragma once
#include <tiffio.h>

#include <exception>
#include <string>

#include "codecs/file.h"

namespace ps::codecs {

class TiffFile {
 public:
  TiffFile(File file, const char* mode);
  TiffFile(const TiffFile&) = delete;
  ~TiffFile();
  operator TIFF*() const { return tiff_; }

  // Forgets what went wrong so far. From here on, a warning that pixels were made up is an error too.
  void startPixels();
  void check(bool succeeded) const;

  template <class T>
  T get(uint32_t tag, T fallback) const {
    T value = fallback;
    return TIFFGetField(tiff_, tag, &value) ? value : fallback;
  }

 private:
  static TiffFile& of(thandle_t handle) { return *static_cast<TiffFile*>(handle); }
  template <class Move>
  tmsize_t advance(Move move);

  File file_;
  uint64_t position_ = 0;
  bool inPixels_ = false;
  std::exception_ptr fault_;
  TIFF* tiff_ = nullptr;
};

}  // namespace ps::codecs
