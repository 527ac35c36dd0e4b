#include "codecs/file.h"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>

#include "core/parallel.h"

namespace ps::codecs {

size_t File::size() const {
  struct stat status;
  if (fstat(descriptor, &status)) throw SystemFault(errno);
  return std::min(std::max<size_t>(status.st_size, start) - start, limit);
}

size_t File::readSome(void* target, size_t bytes, size_t position) const {
  if (position >= limit) return 0;
  bytes = std::min(bytes, limit - position);
  size_t done = 0;
  while (done < bytes) {
    const ssize_t count = pread(descriptor, static_cast<char*>(target) + done, bytes - done, start + position + done);
    if (count == 0) break;
    if (count > 0) done += count;
    else if (errno != EINTR) throw SystemFault(errno);
  }
  return done;
}

void File::read(void* target, size_t bytes, size_t position) const {
  // A cached file is bound by copying and page faults, which threads share.
  constexpr size_t kPiece = 4 << 20;
  parallelFor(int((bytes + kPiece - 1) / kPiece), [&](int index) {
    const size_t at = index * kPiece, count = std::min(kPiece, bytes - at);
    if (readSome(static_cast<char*>(target) + at, count, position + at) < count) throw Damaged(kCutShort);
  });
}

void File::write(const void* source, size_t bytes, size_t position) const {
  for (size_t done = 0; done < bytes;) {
    const ssize_t count = pwrite(descriptor, static_cast<const char*>(source) + done, bytes - done, position + done);
    if (count >= 0) done += count;
    else if (errno != EINTR) throw SystemFault(errno);
  }
}

}  // namespace ps::codecs
