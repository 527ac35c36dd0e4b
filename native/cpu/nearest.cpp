// Resampling that picks pixels: the nearest filter, whole shifts, and the first step of a sparse filter.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/parallel.h"
#include "cpu/taps.h"

namespace ps::cpu {
namespace {

bool onlyPicks(const ResampleAxis& axis) {
  const auto ones = [](const auto& table) {
    return std::all_of(table.data, table.data + table.size, [](auto w) { return w == 1; });
  };
  return axis.taps == 1 && ones(axis.weights) && ones(axis.preciseWeights);
}

// A pixel of 3 bytes moves as 4, and the next one overwrites the excess.
template <size_t kBytes>
void pickPixels(const std::byte* source, const int32_t* columns, int count, std::byte* target) {
#pragma GCC unroll 4
  for (int x = 0; x < count - 1; x++) std::memcpy(target + x * kBytes, source + columns[x] * kBytes, std::bit_ceil(kBytes));
  std::memcpy(target + (count - 1) * kBytes, source + columns[count - 1] * kBytes, kBytes);
}

auto pickerFor(const Plane& plane) {
  return withType(plane.type, [&](auto sample) {
    constexpr size_t kSize = sizeof sample;
    constexpr decltype(&pickPixels<1>) kPickers[] = {pickPixels<kSize>, pickPixels<2 * kSize>, pickPixels<3 * kSize>,
                                                     pickPixels<4 * kSize>};
    return kPickers[plane.channels - 1];
  });
}

}  // namespace

bool resampleByCopying(const ResampleJob& job) {
  if (!onlyPicks(job.x) || !onlyPicks(job.y)) return false;
  const Plane &source = job.source, &target = job.target;
  const int32_t *columns = job.x.first.data, *last = columns + target.width;
  const bool consecutive = std::adjacent_find(columns, last, [](int a, int b) { return b != a + 1; }) == last;
  const size_t rowBytes = target.rowBytes();
  const auto pick = pickerFor(target);
  parallelRows(target.height, 2 * rowBytes, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      const std::byte* from = source.row<std::byte>(job.y.first[y]);
      std::byte* to = target.row<std::byte>(y);
      if (consecutive) std::memcpy(to, from + columns[0] * (rowBytes / target.width), rowBytes);
      else if (y > begin && job.y.first[y] == job.y.first[y - 1]) std::memcpy(to, to - target.pitch, rowBytes);
      else pick(from, columns, target.width, to);
    }
  });
  return true;
}

bool ThinnedJob::repays(const ResampleJob& job) {
  const auto stepOf = [](const ResampleAxis& axis, int size) { return (axis.first[size - 1] - axis.first[0]) / size; };
  const int skipped = stepOf(job.x, job.target.width) - job.x.taps;
  return skipped >= job.x.taps && skipped * job.source.channels >= 12 && stepOf(job.y, job.target.height) >= job.y.taps;
}

ThinnedJob::ThinnedJob(const ResampleJob& sparse) : job(sparse), columns_(job.target.width), rows_(job.target.height) {
  constexpr size_t kMove = 16;
  const size_t pixel = sparse.source.rowBytes() / sparse.source.width, run = pixel * job.x.taps;
  Plane& thin = job.source;
  thin.width = job.target.width * job.x.taps, thin.height = job.target.height * job.y.taps;
  thin.pitch = (thin.rowBytes() + kMove + 63) / 64 * 64;
  samples_ = Block(Side::host, thin.pitch * thin.height);
  thin.data = samples_.as();
  for (int x = 0; x < job.target.width; x++) columns_[x] = x * job.x.taps;
  for (int y = 0; y < job.target.height; y++) rows_[y] = y * job.y.taps;
  job.x.first.data = job.x.first.host = columns_.data(), job.y.first.data = job.y.first.host = rows_.data();
  const auto rowFor = [&](int y) { return sparse.source.row<std::byte>(sparse.y.first[y / job.y.taps] + y % job.y.taps); };
  parallelRows(thin.height, sparse.source.rowBytes(), [&](int begin, int end) {
    const size_t step = pixel, bytes = run;
    const int32_t *columns = sparse.x.first.data, width = job.target.width;
    for (int y = begin; y < end; y++) {
      const std::byte *from = rowFor(y), *next = rowFor(std::min(y + 1, end - 1));
      std::byte* to = thin.row<std::byte>(y);
      for (int x = 0; x < width; x++, to += bytes) {
        const size_t offset = columns[x] * step;
        __builtin_prefetch(next + offset);
        if (bytes <= kMove) std::memcpy(to, from + offset, kMove);
        else std::memcpy(to, from + offset, bytes);
      }
    }
  });
}

}  // namespace ps::cpu
