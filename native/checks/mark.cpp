#include <algorithm>
#include <cstring>

#include "checks/checks.h"
#include "core/parallel.h"

namespace ps::checks {
namespace {

// Most of a picture is usually unchanged, and memcmp passes over it at the speed of memory.
constexpr int kRun = 128;

template <class T, int Channels>
void markRow(const MarkJob& job, int y) {
  const T* actual = job.actual.row<T>(y / job.down);
  const T* reference = job.reference.row<T>(y / job.down);
  uint8_t* map = job.map.row<uint8_t>(y);
  const int width = job.map.width, across = job.across, wanted = job.wanted;
  if (job.clear) std::memset(map, kSame, width);
  if (std::memcmp(actual, reference, job.actual.rowBytes()) == 0) return;
  for (int start = 0; start < job.actual.width; start += kRun) {
    const int count = std::min(kRun, job.actual.width - start);
    const T *a = actual + start * Channels, *b = reference + start * Channels;
    if (std::memcmp(a, b, count * Channels * sizeof(T)) == 0) continue;
    uint8_t samples[kRun * Channels], pixels[kRun];
    for (int i = 0; i < count * Channels; i++) samples[i] = (a[i] != b[i]) & ((a[i] == a[i]) | (b[i] == b[i]));
    for (int x = 0; x < count; x++) {
      uint8_t any = 0;
      for (int c = 0; c < Channels; c++) any |= samples[x * Channels + c] & (wanted >> c);
      pixels[x] = any;
    }
    if (across == 1) {
      for (int x = 0; x < count; x++) map[start + x] |= pixels[x];
    } else {
      for (int x = start * across; x < std::min(width, (start + count) * across); x++) map[x] |= pixels[x / across - start];
    }
  }
  if (!job.mask.present()) return;
  const uint8_t* mask = job.mask.row<uint8_t>(y);
  for (int x = 0; x < width; x++) map[x] &= mask[x] != 0;
}

}  // namespace

void markChanges(const MarkJob& job) {
  const auto mark = withType(job.actual.type, [&](auto sample) {
    using T = decltype(sample);
    void (*const byChannels[])(const MarkJob&, int) = {markRow<T, 1>, markRow<T, 2>, markRow<T, 3>, markRow<T, 4>};
    return byChannels[job.actual.channels - 1];
  });
  parallelRows(job.map.height, 2 * job.actual.rowBytes() + job.map.width, [&](int begin, int end) {
    for (int y = begin; y < end; y++) mark(job, y);
  });
}

}  // namespace ps::checks
