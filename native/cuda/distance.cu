// Exact distance fields, both signs at once.
//
// Let g(c) be the distance from pixel c of a row to the other side, within its column. Then pixel x is as far from the
// other side as the lesser of the distance within its row and the least (x - c)^2 + g(c)^2. (A column c on the other
// side never wins, as that pixel itself is nearer.) The best c never decreases with x, so the best columns of two
// pixels bound those of all between. Every 32nd pixel is solved by subdivision; then each warp scans its 32 pixels'
// bounds in step.
#include <limits>

#include "cuda/side_bands.cuh"

namespace ps::cuda {
namespace {

constexpr int kRowThreads = 256;
constexpr int kRun = 8;        // Columns that are scanned together
constexpr int kRadixBits = 2;  // Each round of subdivision cuts a span in four

template <class T>
__global__ void packColumns(const ThresholdedChannel thresholded, Band* bands) {
  const int x = gridX(), top = blockIdx.y * kBandSize;
  if (x >= thresholded.source.width) return;
  uint32_t inside = 0;
#pragma unroll
  for (int bit = 0; bit < kBandSize; bit++)
    inside |= uint32_t(thresholded.inside(thresholded.source.at<T>(x, min(top + bit, thresholded.source.height - 1)))) << bit;
  bands[size_t(blockIdx.y) * thresholded.source.width + x] = {inside};
}

__global__ void linkColumns(Band* bands, int width, int count) {
  if (gridX() < width)
    blockIdx.y ? linkBands<false>(bands + gridX(), width, count) : linkBands<true>(bands + gridX(), width, count);
}

template <class T>
__device__ T leastInWarp(T value) {
  for (int lanes = kWarp / 2; lanes; lanes /= 2) value = min(value, __shfl_xor_sync(kAllLanes, value, lanes));
  return value;
}

#if __CUDA_ARCH__ >= 800
__device__ int leastInWarp(int value) { return __reduce_min_sync(kAllLanes, value); }
#endif

// One row's work. Costs are squared distances, so `Cost` is as wide as the image needs.
template <class Cost>
struct Row {
  static constexpr Cost kFar = Cost(1) << (8 * sizeof(Cost) - 2), kNoCost = std::numeric_limits<Cost>::max();
  struct alignas(16) Run {
    Cost keys[kRun];
  };

  const DistanceJob& job;
  const Band* columns;  // The band of each column that holds this row
  int y, segments;
  Cost* keys;    // g(c)^2 + c^2, so that the cost of c for x is keys[c] - 2xc + x^2
  Band* bands;   // Along the row
  int* anchors;  // The best column for the first pixel of each segment, and then the last column

  __device__ int lane() const { return threadIdx.x % kWarp; }
  __device__ int warp() const { return threadIdx.x / kWarp; }
  __device__ int warps() const { return blockDim.x / kWarp; }

  __device__ void prepare() const {
    const int last = job.target.width - 1;
#pragma unroll 4
    for (int segment = warp(); segment < segments; segment += warps()) {
      const int x = segment * kBandSize + lane();
      const Band column = columns[min(x, last)];
      const int other = column.nearestOther(y);
      keys[x] = (other == kNowhere || x > last ? kFar : Cost(other - y) * (other - y)) + Cost(x) * x;
      const uint32_t inside = __ballot_sync(kAllLanes, column.isInside(y % kBandSize));
      if (lane() == 0) bands[segment].inside = inside;
    }
    if (threadIdx.x == 0) anchors[0] = 0, anchors[segments] = last;
  }

  __device__ void solveAnchor(int segment, int from, int to) const {
    const int x = segment * kBandSize;
    // Nothing can win from further away than the pixel's own column does.
    const int reach = int(fminf(__fsqrt_rn(float(keys[x] - Cost(x) * x)), kMaxSide)) + 1;
    Cost best = kNoCost;
    int bestColumn = kNowhere;
#pragma unroll 4
    for (int column = max(from, x - reach) + lane(); column <= min(to, x + reach); column += kWarp)
      if (const Cost cost = keys[column] - Cost(2 * x) * column; cost < best) best = cost, bestColumn = column;
    const Cost least = leastInWarp(best);
    bestColumn = leastInWarp(best == least ? bestColumn : kNowhere);
    if (lane() == 0) anchors[segment] = bestColumn;
  }

  __device__ void solveAnchors() const {
    constexpr int kCuts = (1 << kRadixBits) - 1;
    for (int bits = (31 - __clz(segments)) / kRadixBits * kRadixBits; bits >= 0; bits -= kRadixBits) {
      const int span = 1 << (bits + kRadixBits);
      for (unsigned cut = warp();; cut += warps()) {
        const int start = cut / kCuts * span, segment = start + ((cut % kCuts + 1) << bits);
        if (segment >= segments) break;
        solveAnchor(segment, anchors[start], anchors[min(start + span, segments)]);
      }
      __syncthreads();
    }
  }

  __device__ void solveSegment(int segment) const {
    const int x = segment * kBandSize + lane(), to = anchors[segment + 1];
    const Cost slope = -2 * x;
    Cost best = kNoCost;
    int bestRun = 0;
#pragma unroll 2
    for (int start = anchors[segment] & -kRun; start <= to; start += kRun) {
      const Run run = *reinterpret_cast<const Run*>(keys + start);
      Cost least = run.keys[0];
#pragma unroll
      for (int i = 1; i < kRun; i++) least = min(least, run.keys[i] + slope * i);
      if (least += slope* start; least < best) best = least, bestRun = start;
    }
    if (x >= job.target.width) return;

    const Band band = bands[segment];
    const int beside = band.nearestOther(x);
    const Cost throughColumn = best + Cost(x) * x, inRow = beside == kNowhere ? kFar : Cost(beside - x) * (beside - x);
    const Cost squared = min(throughColumn, inRow);
    const int sign = band.isInside(lane()) ? job.insideSign : job.outsideSign;
    if (job.target.type == SampleType::f32) write<float>(x, sign, squared);
    else write<double>(x, sign, squared);
    if (!job.nearest.present()) return;

    int siteX = beside, siteY = beside == kNowhere ? kNowhere : y;
    if (throughColumn < inRow) {
      for (siteX = bestRun; keys[siteX] + slope * siteX != best;) siteX++;
      siteY = columns[siteX].nearestOther(y);
    }
    uint16_t* site = job.nearest.row<uint16_t>(y) + 2 * x;
    site[0] = uint16_t(siteX), site[1] = uint16_t(siteY);
  }

  template <class T>
  __device__ void write(int x, int sign, Cost squared) const {
    job.target.row<T>(y)[x] = sign * (squared >= kFar ? T(INFINITY) : std::sqrt(T(squared)) - T(0.5));
  }
};

// With 32-bit costs a row's keys lie in shared memory. Otherwise each block has its own part of `wideKeys`.
template <class Cost>
__global__ void solveRows(const __grid_constant__ DistanceJob job, const Band* columns, Cost* wideKeys) {
  constexpr bool kWide = sizeof(Cost) == 8;
  const int segments = divideUp(job.target.width, kBandSize), keyCount = segments * kBandSize;
  Cost* keys = kWide ? wideKeys + size_t(blockIdx.x) * keyCount : sharedMemory<Cost>();
  Band* bands = reinterpret_cast<Band*>(sharedMemory<Cost>() + (kWide ? 0 : keyCount));
  for (int y = blockIdx.x; y < job.target.height; y += gridDim.x) {
    const Row<Cost> row{job,
                        columns + size_t(y / kBandSize) * job.target.width,
                        y,
                        segments,
                        keys,
                        bands,
                        reinterpret_cast<int*>(bands + segments)};
    row.prepare();
    __syncthreads();
    // The last warps have no part in the first round of anchors.
    if (threadIdx.x == blockDim.x - kWarp) linkBands<true>(bands, 1, segments);
    if (threadIdx.x == blockDim.x - 2 * kWarp) linkBands<false>(bands, 1, segments);
    row.solveAnchors();
    for (int segment = row.warp(); segment < segments; segment += row.warps()) row.solveSegment(segment);
    __syncthreads();
  }
}

}  // namespace

void distance(const DistanceJob& job) {
  const int width = job.target.width, height = job.target.height, bandCount = divideUp(height, kBandSize);
  const Block columns(Side::device, sizeof(Band) * bandCount * width);
  withType(job.thresholded.source.type, [&](auto sample) {
    launch(packColumns<decltype(sample)>, gridOver(width, bandCount, 128), job.thresholded, columns.as<Band>());
  });
  launch(linkColumns, gridOver(width, 2, 64), columns.as<Band>(), width, bandCount);

  const int segments = divideUp(width, kBandSize), keyCount = segments * kBandSize;
  const size_t listBytes = segments * sizeof(Band) + (segments + 1) * sizeof(int),
               narrowBytes = listBytes + keyCount * sizeof(int);
  if (narrowBytes <= hardware().sharedBytes && int64_t(keyCount) * keyCount + int64_t(height) * height < Row<int>::kFar)
    return launch(solveRows<int>, {dim3(height), dim3(kRowThreads), narrowBytes}, job, columns.as<Band>(), nullptr);
  const int blocks = std::min(height, 2 * hardware().processors);
  const Block keys(Side::device, sizeof(long long) * keyCount * blocks);
  launch(solveRows<long long>, {dim3(blocks), dim3(kRowThreads), listBytes}, job, columns.as<Band>(),
         keys.as<long long>());
}

}  // namespace ps::cuda
