// Folds every thread's figures into one set within a single launch, in an order that is the same on every run.
#pragma once
#include "cuda/launch.cuh"

namespace ps::cuda {

constexpr int kReduceThreads = 512;

// An integer, or the bits of a double.
using Figure = unsigned long long;
__device__ inline Figure figureOf(double value) { return Figure(__double_as_longlong(value)); }
__device__ inline double realOf(Figure figure) { return __longlong_as_double((long long)figure); }

// 0 changes nothing under any of them. `greatest` also orders doubles that are not negative.
enum class Fold {
  sum,
  realSum,
  greatest,
  tieBreak,  // The greatest among those that have the greatest figure in the column before
};

namespace {

// Launches on one stream never overlap, and each leaves this at 0.
__device__ unsigned finishedBlocks = 0;

template <class Combine>
__device__ Figure foldInWarp(const Figure* figures, int count, Combine combine) {
  constexpr int kBatch = 8;  // Loads in flight
  Figure total = 0;
#pragma unroll 1
  for (int start = threadIdx.x % kWarp; start < count; start += kBatch * kWarp) {
    Figure batch[kBatch];
#pragma unroll
    for (int k = 0; k < kBatch; k++) batch[k] = start + k * kWarp < count ? figures[start + k * kWarp] : 0;
#pragma unroll
    for (const Figure figure : batch) total = combine(total, figure);
  }
  for (int lanes = kWarp / 2; lanes; lanes /= 2) total = combine(total, __shfl_xor_sync(kAllLanes, total, lanes));
  return total;
}

// One warp folds a column of `count` figures. The column before it ends where it starts.
__device__ __attribute__((noinline)) Figure foldColumn(Fold fold, const Figure* figures, int count) {
  const auto greater = [](Figure a, Figure b) { return max(a, b); };
  if (fold == Fold::sum) return foldInWarp(figures, count, [](Figure a, Figure b) { return a + b; });
  if (fold == Fold::realSum)
    return foldInWarp(figures, count, [](Figure a, Figure b) { return figureOf(realOf(a) + realOf(b)); });
  if (fold == Fold::greatest) return foldInWarp(figures, count, greater);
  Figure rank = 0, tie = 0;
  const auto consider = [&](Figure otherRank, Figure otherTie) {
    const bool wins = (otherRank > rank) | ((otherRank == rank) & (otherTie > tie));
    rank = wins ? otherRank : rank, tie = wins ? otherTie : tie;
  };
#pragma unroll 8
  for (int i = threadIdx.x % kWarp; i < count; i += kWarp) consider(figures[i - count], figures[i]);
  for (int lanes = kWarp / 2; lanes; lanes /= 2)
    consider(__shfl_xor_sync(kAllLanes, rank, lanes), __shfl_xor_sync(kAllLanes, tie, lanes));
  return tie;
}

// Every thread of the grid calls this with its own figures. In the block that finishes last, the first thread of a warp
// then calls finish(row, column, total) for each. `partials` has room for each block's figures.
template <int Rows, int Columns, class FoldOf, class Finish>
__device__ void reduce(const Figure (&own)[Rows][Columns], Figure* partials, FoldOf foldOf, Finish finish) {
  constexpr int kWarps = kReduceThreads / kWarp;
  static_assert(Columns <= kWarps);
  __shared__ Figure table[Columns][kReduceThreads];
  const int warp = threadIdx.x / kWarp, blocks = gridDim.x;
  const bool leads = threadIdx.x % kWarp == 0;
#pragma unroll
  for (int row = 0; row < Rows; row++) {
#pragma unroll
    for (int column = 0; column < Columns; column++) table[column][threadIdx.x] = own[row][column];
    __syncthreads();
    if (warp < Columns) {
      const Figure total = foldColumn(foldOf(warp), table[warp], kReduceThreads);
      if (leads) partials[(row * Columns + warp) * blocks + blockIdx.x] = total;
    }
    __syncthreads();
  }
  bool last = false;
  if (threadIdx.x == 0) {
    __threadfence();
    last = atomicInc(&finishedBlocks, blocks - 1) == blocks - 1;
    if (last) __threadfence();
  }
  if (!__syncthreads_or(last)) return;
  for (int cell = warp; cell < Rows * Columns; cell += kWarps) {
    const Figure total = foldColumn(foldOf(cell % Columns), partials + cell * blocks, blocks);
    if (leads) finish(cell / Columns, cell % Columns, total);
  }
}

}  // namespace

// Deals out the items of `height` rows, `across` in each, to the grid's threads in turn.
struct Walk {
  int x, y;
  int across, stepX, stepY;

  __device__ explicit Walk(int across) : across(across) {
    const unsigned start = gridX(), step = gridDim.x * kReduceThreads;
    y = start / across, x = start - y * across;
    stepY = step / across, stepX = step - stepY * across;
  }
  __device__ void advance() {
    x += stepX, y += stepY;
    if (x >= across) x -= across, y++;
  }
};

// No thread takes more items than this, so that its integer sums fit 32 bits.
constexpr int kMostItemsPerThread = 4096;

// As many blocks as run at once, or fewer if there is little to do.
template <auto kernel>
int reducingBlocks(int64_t items) {
  static const int resident = [] {
    int perProcessor = 0;
    check(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&perProcessor, kernel, kReduceThreads, 0));
    return std::min(perProcessor, 2) * hardware().processors;
  }();
  const int64_t shares = divideUp(items, kReduceThreads);
  return int(std::max(std::min<int64_t>(shares, resident), divideUp(shares, kMostItemsPerThread)));
}

}  // namespace ps::cuda
