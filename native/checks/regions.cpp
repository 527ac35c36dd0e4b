#include <algorithm>
#include <atomic>
#include <bit>
#include <cstring>
#include <vector>

#include "checks/boxes.h"
#include "core/parallel.h"
#include "core/pool.h"

namespace ps::checks {
namespace {

constexpr uint64_t kLowBits = 0x0101010101010101;
static_assert(std::endian::native == std::endian::little);

// A bit for each column and each row that has a changed or shifted pixel.
struct Cell {
  uint8_t columns, rows, pixels;
};

// Of a word whose bytes are 0 or 1.
uint8_t sumOfBytes(uint64_t word) { return uint8_t(word * kLowBits >> 56); }
uint8_t bytesToBits(uint64_t word) { return uint8_t(word * 0x0102040810204080 >> 56); }

void gatherRow(const Plane& map, int y, Cell* cells, int64_t (&counts)[kChangeKinds]) {
  const uint8_t* row = map.row<uint8_t>(y);
  for (int x = 0; x < map.width; x += kCell) {
    uint64_t word;
    std::memcpy(&word, row + x, kCell);  // The pool's slack covers the last row
    if (x + kCell > map.width) word &= ~uint64_t{0} >> 8 * (x + kCell - map.width);
    if (word == 0) continue;
    const uint64_t low = word & kLowBits, high = word >> 1 & kLowBits, changed = low & ~high;
    const uint64_t shifted = word >> 2 & kLowBits, counted = changed | shifted;
    counts[kChanged] += sumOfBytes(changed);
    counts[kAntialiased] += sumOfBytes(high & ~low);
    counts[kImperceptible] += sumOfBytes(high & low);
    counts[kShifted] += sumOfBytes(shifted);
    Cell& cell = cells[x / kCell];
    cell.columns |= bytesToBits(counted);
    cell.rows |= (counted != 0) << y % kCell;
    cell.pixels += sumOfBytes(counted);
  }
}

// Empties the cells that are connected to the first, into one region. `queue` has room for every cell.
Box flood(Cell* cells, int across, int down, int first, int* queue) {
  Box region;
  int waiting = 0;
  const auto take = [&](int x, int y) {
    Cell& cell = cells[y * across + x];
    if (cell.pixels == 0) return;
    region.add({x * kCell + std::countr_zero(cell.columns), y * kCell + std::countr_zero(cell.rows),
                x * kCell + int(std::bit_width(cell.columns)), y * kCell + int(std::bit_width(cell.rows)), cell.pixels});
    cell.pixels = 0;
    queue[waiting++] = y * across + x;
  };
  take(first % across, first / across);
  while (waiting > 0) {
    stopIfCancelled();
    const int index = queue[--waiting], x = index % across, y = index / across;
    for (int ny = std::max(y - 1, 0); ny <= std::min(y + 1, down - 1); ny++)
      for (int nx = std::max(x - 1, 0); nx <= std::min(x + 1, across - 1); nx++) take(nx, ny);
  }
  return region;
}

}  // namespace

void findRegions(const RegionsJob& job) {
  const Plane& map = job.map;
  const int across = (map.width + kCell - 1) / kCell, down = (map.height + kCell - 1) / kCell;
  const Block cellBlock(Side::host, sizeof(Cell) * across * down), queue(Side::host, sizeof(int) * across * down);
  Cell* const cells = cellBlock.as<Cell>();
  std::atomic<int64_t> totals[kChangeKinds] = {};
  parallelRows(down, size_t(map.width) * kCell, [&](int begin, int end) {
    int64_t counts[kChangeKinds] = {};
    std::fill(cells + begin * across, cells + end * across, Cell{});
    for (int y = begin * kCell; y < std::min(end * kCell, map.height); y++) gatherRow(map, y, cells + y / kCell * across, counts);
    for (int kind = 0; kind < kChangeKinds; kind++) totals[kind] += counts[kind];
  });
  totals[kSame] = int64_t(map.width) * map.height - totals[kChanged] - totals[kAntialiased] - totals[kImperceptible] - totals[kShifted];

  std::vector<Box> regions;
  for (int index = 0; index < across * down; index++)
    if (cells[index].pixels > 0) regions.push_back(flood(cells, across, down, index, queue.as<int>()));

  std::copy_n(totals, kChangeKinds, job.counts.row<double>(0));
  job.counts.row<double>(0)[kChangeKinds] = double(regions.size());
  listLargest(regions, job.regions, [](const Box&, double*) {});
}

}  // namespace ps::checks
