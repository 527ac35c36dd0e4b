// The bounding boxes of groups of pixels.
#pragma once
#include <algorithm>
#include <tuple>
#include <vector>

#include "checks/checks.h"

namespace ps::checks {

constexpr int kCell = 8;  // One row of a cell is one 64-bit word of a map

struct Box {
  int left = kMaxSide, top = kMaxSide, right = 0, bottom = 0;
  int64_t pixels = 0;

  void add(const Box& other) {
    left = std::min(left, other.left), top = std::min(top, other.top);
    right = std::max(right, other.right), bottom = std::max(bottom, other.bottom);
    pixels += other.pixels;
  }
  bool operator<(const Box& other) const {
    return std::tie(other.pixels, top, left, bottom, right) < std::tie(pixels, other.top, other.left, other.bottom, other.right);
  }
};

// Gives each of the largest boxes a row of `list`. `more(box, rest)` writes what follows its RegionColumns.
template <class Item, class More>
void listLargest(std::vector<Item>& boxes, const Plane& list, More more) {
  const int listed = std::min(int(boxes.size()), list.height);
  std::partial_sort(boxes.begin(), boxes.begin() + listed, boxes.end());
  for (int i = 0; i < listed; i++) {
    const Item& box = boxes[i];
    const int64_t row[kRegionColumns] = {box.left, box.top, box.right - box.left, box.bottom - box.top, box.pixels};
    more(box, std::copy_n(row, kRegionColumns, list.row<double>(i)));
  }
}

}  // namespace ps::checks
