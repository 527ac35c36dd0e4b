// Resampling that only picks pixels: the nearest filter, and whole shifts.
#include <algorithm>
#include <bit>
#include <cstring>

#include "core/parallel.h"
#include "cpu/taps.h"

namespace ps::cpu {
namespace {

bool onlyPicks(const ResampleAxis& axis) {
  const auto ones = [](const auto& table) { return std::all_of(table.data, table.data + table.size, [](auto w) { return w == 1; }); };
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
    constexpr decltype(&pickPixels<1>) kPickers[] = {pickPixels<kSize>, pickPixels<2 * kSize>, pickPixels<3 * kSize>, pickPixels<4 * kSize>};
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

}  // namespace ps::cpu
