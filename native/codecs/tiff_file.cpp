#include "codecs/tiff_file.h"

#include <cstdio>
#include <cstring>

namespace ps::codecs {
namespace {

// Chromium's malloc kills the process at 2 GiB.
constexpr tmsize_t kMaxAllocation = (tmsize_t{1} << 31) - (4 << 20);

std::exception_ptr damage(const char* format, va_list arguments) {
  char message[256];
  std::vsnprintf(message, sizeof message, format, arguments);
  return std::make_exception_ptr(Damaged(message + std::strspn(message, ": ")));
}

}  // namespace

template <class Move>
tmsize_t TiffFile::advance(Move move) {
  try {
    const size_t bytes = position_ > INT64_MAX / 2 ? 0 : move();
    position_ += bytes;
    return bytes;
  } catch (const std::exception&) {
    fault_ = std::current_exception();
    return -1;
  }
}

TiffFile::TiffFile(File file, const char* mode) : file_(file) {
  TIFFOpenOptions* options = TIFFOpenOptionsAlloc();
  TIFFOpenOptionsSetMaxSingleMemAlloc(options, kMaxAllocation);
  const auto onError = [](TIFF*, void* self, const char*, const char* format, va_list arguments) {
    if (!of(self).fault_) of(self).fault_ = damage(format, arguments);
    return 1;
  };
  const auto onWarning = [](TIFF*, void* self, const char* module, const char* format, va_list arguments) {
    const bool inventsPixels = module && (!std::strcmp(module, "JPEGLib") || !std::strncmp(format, "Improper JPEG strip", 19) ||
                                          !std::strncmp(module, "Fax", 3));
    if (of(self).inPixels_ && inventsPixels && !of(self).fault_) of(self).fault_ = damage(format, arguments);
    return 1;
  };
  TIFFOpenOptionsSetErrorHandlerExtR(options, onError, this);
  TIFFOpenOptionsSetWarningHandlerExtR(options, onWarning, this);
  const auto read = [](thandle_t self, void* target, tmsize_t bytes) {
    return of(self).advance([&] { return of(self).file_.readSome(target, bytes, of(self).position_); });
  };
  const auto write = [](thandle_t self, void* source, tmsize_t bytes) {
    return of(self).advance([&] { return of(self).file_.write(source, bytes, of(self).position_), bytes; });
  };
  const auto seek = [](thandle_t self, toff_t offset, int whence) -> toff_t {
    const toff_t base = whence == SEEK_END ? of(self).file_.size() : whence == SEEK_CUR ? of(self).position_ : 0;
    return of(self).position_ = base + offset;
  };
  const auto size = [](thandle_t self) -> toff_t { return of(self).file_.size(); };
  tiff_ = TIFFClientOpenExt("", mode, this, read, write, seek, [](thandle_t) { return 0; }, size, nullptr, nullptr, options);
  TIFFOpenOptionsFree(options);
  if (!tiff_) check(false);
}

TiffFile::~TiffFile() { TIFFClose(tiff_); }

void TiffFile::startPixels() {
  fault_ = nullptr;
  inPixels_ = true;
}

void TiffFile::check(bool succeeded) const {
  if (fault_ && (inPixels_ || !succeeded)) std::rethrow_exception(fault_);
  if (!succeeded) throw Damaged(inPixels_ ? kCutShort : "its directory cannot be read");
}

}  // namespace ps::codecs
