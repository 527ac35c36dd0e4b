// Resamples with many taps, a tile per block: down the columns from the source into shared memory, then along the rows
// from there. Target rows go in groups of four, whose taps mostly overlap, so a source row is loaded and unpacked once
// for all four.
#include "cuda/resample.cuh"

namespace ps::cuda {
namespace {

constexpr int kGroupRows = 4, kChunkSamples = 4, kMostThreads = 320;
// A tile's best shape, found by search on an H100.
constexpr int kMostColumns = 256, kMostGroups = 4, kMostChunks = 128, kBlocksPerProcessor = 4;

// Loads that are in flight together.
template <class T>
constexpr int kSlotBatch = sizeof(T) == 8   ? 2
                           : sizeof(T) == 4 ? 4
                                            : 8;

struct Tiling {
  int columns;  // Target samples across; whole warps
  int groups;
  int chunks;  // The most that any tile reads across
  int slots;   // The most source rows that any group reads, in whole batches
  int lead;    // Samples by which the source starts past a chunk's alignment
  bool aligned;
  float perChunk;
  int parts;  // Threads that share a column

  PS_SHARED int groupSize() const { return roundUp(chunks * kChunkSamples, kWarp) * kGroupRows; }
};

template <class Real>
struct alignas(16) Four {
  Real values[4];
};

// A group's lines are interleaved in pieces of one warp, which puts them at constant offsets from each other.
__device__ inline int placeInGroup(unsigned sample) { return sample / kWarp * kWarp * kGroupRows + sample % kWarp; }

template <class T>
__device__ RealFor<T> unpack(const Words<sizeof(T)>& chunk, int index) {
  if constexpr (std::is_same_v<T, uint8_t>) return __uint_as_float(byteOf(chunk[0], index));
  else return operandOf(chunk.template sample<T>(index));
}

template <class T>
struct Tile {
  using Real = RealFor<T>;
  const ResampleJob& job;
  const Tiling& tiling;
  int top, begin, end;  // The first target row, and the source samples that are read
  Real* lines;
  Four<Real>* slotWeights;
  unsigned* slotRows;

  static size_t sharedBytes(const Tiling& tiling) {
    return tiling.groups * (tiling.groupSize() * sizeof(Real) + tiling.slots * (sizeof(Four<Real>) + sizeof(unsigned)));
  }

  __device__ Tile(const ResampleJob& job, const Tiling& tiling) : job(job), tiling(tiling) {
    const Reach reach(job, job.x.first.data, job.source.channels, blockIdx.x * tiling.columns, tiling.columns);
    top = blockIdx.y * tiling.groups * kGroupRows;
    begin = reach.begin - (reach.begin + tiling.lead) % kChunkSamples, end = reach.end;
    lines = sharedMemory<Real>();
    slotWeights = reinterpret_cast<Four<Real>*>(lines + tiling.groups * tiling.groupSize());
    slotRows = reinterpret_cast<unsigned*>(slotWeights + tiling.groups * tiling.slots);
  }

  // Lists the source rows that each group reads, with their weight in each of its rows.
  __device__ void listSlots() const {
    const int taps = job.y.taps;
#pragma unroll 1
    for (unsigned entry = threadIdx.x; entry < tiling.groups * tiling.slots; entry += blockDim.x) {
      const int group = entry / tiling.slots;
      int ys[kGroupRows], firsts[kGroupRows];
#pragma unroll
      for (int r = 0; r < kGroupRows; r++)
        firsts[r] = job.y.first[ys[r] = min(top + group * kGroupRows + r, job.target.height - 1)];
      int row = firsts[0] + entry - group * tiling.slots;
#pragma unroll
      for (int r = 1; r < kGroupRows; r++)
        if (const int unread = firsts[r - 1] + taps; row >= unread) row += max(firsts[r] - unread, 0);
      const int read = min(row, firsts[kGroupRows - 1] + taps - 1);
      Four<Real> weights;
#pragma unroll
      for (int r = 0; r < kGroupRows; r++) {
        const unsigned tap = row - firsts[r];
        weights.values[r] = tap < taps ? weightsOf<Real>(job.y, ys[r])[tap] * kFirstPassGain<T> : 0;
      }
      slotWeights[entry] = weights;
      slotRows[entry] = read;
    }
  }

  template <bool Aligned>
  __device__ void filterDown() const {
    constexpr int kBatch = kSlotBatch<T>;
#pragma unroll 1
    for (int item = threadIdx.x; item < tiling.groups * tiling.chunks; item += blockDim.x) {
      const int group = int((item + 0.5f) * tiling.perChunk), sample = (item - group * tiling.chunks) * kChunkSamples;
      if (begin + sample >= end) continue;
      const std::byte* column = pinned(job.source.data + (begin + sample) * int(sizeof(T)));
      Four<Real> sums[kGroupRows];
#pragma unroll
      for (auto& row : sums) row = {-0.0, -0.0, -0.0, -0.0};
#pragma unroll 1
      for (int slot = 0; slot < tiling.slots; slot += kBatch) {
        const int entry = group * tiling.slots + slot;
        Words<sizeof(T)> chunks[kBatch];
#pragma unroll
        for (int k = 0; k < kBatch; k++) {
          const std::byte* address = column + uint64_t(slotRows[entry + k]) * unsigned(job.source.pitch);
          chunks[k] = Aligned ? loadAligned<sizeof(T)>(address) : loadUnaligned<sizeof(T)>(address);
        }
#pragma unroll
        for (int k = 0; k < kBatch; k++) {
          const Four<Real> weights = slotWeights[entry + k];
#pragma unroll
          for (int i = 0; i < kChunkSamples; i++) {
            const Real value = unpack<T>(chunks[k], i);
#pragma unroll
            for (int r = 0; r < kGroupRows; r++) addTap<T>(sums[r].values[i], weights.values[r], value);
          }
        }
      }
      Real* place = lines + group * tiling.groupSize() + placeInGroup(sample);
#pragma unroll
      for (int r = 0; r < kGroupRows; r++) *reinterpret_cast<Four<Real>*>(place + r * kWarp) = sums[r];
    }
  }

  __device__ void filterAcross(FloatLimits limits) const {
    const int channels = job.source.channels, part = threadIdx.x / unsigned(tiling.columns);
    const int sample = (blockIdx.x - part) * tiling.columns + threadIdx.x, pixel = pixelOf(sample, channels);
    if (pixel >= job.target.width || part >= tiling.parts) return;
    const int first = sample + (job.x.first[pixel] - pixel) * channels - begin;
    const Real* table = weightsOf<Real>(job.x, pixel);
    const int rows = min(tiling.groups * kGroupRows, job.target.height - top);
    const unsigned pitch = unsigned(job.target.pitch);
    auto* column = pinned(reinterpret_cast<std::byte*>(job.target.row<T>(top) + sample));
#pragma unroll 1
    for (unsigned group = part; group * kGroupRows < rows; group += tiling.parts) {
      const Real* source = lines + group * tiling.groupSize();
      Real sums[kGroupRows] = {-0.0, -0.0, -0.0, -0.0};
#pragma unroll 4
      for (int tap = 0; tap < job.x.taps; tap++) {
        const Real weight = __ldg(table + tap) * kSecondPassGain<T>;
        const Real* place = source + placeInGroup(first + tap * channels);
#pragma unroll
        for (int r = 0; r < kGroupRows; r++) addTap<T>(sums[r], weight, place[r * kWarp]);
      }
#pragma unroll
      for (int r = 0; r < kGroupRows; r++) {
        const T result = toSample<T>(sums[r], limits);
        if (const unsigned row = group * kGroupRows + r; row < rows)
          *reinterpret_cast<T*>(column + uint64_t(row) * pitch) = result;
      }
    }
  }
};

template <class T>
__global__ __launch_bounds__(kMostThreads,
                             sizeof(T) == 8 ? 2 : 3) void resampleTile(const __grid_constant__ ResampleJob job,
                                                                       const __grid_constant__ Tiling tiling,
                                                                       FloatLimits limits) {
  const Tile<T> tile(job, tiling);
  tile.listSlots();
  __syncthreads();
  tiling.aligned ? tile.template filterDown<true>() : tile.template filterDown<false>();
  __syncthreads();
  tile.filterAcross(limits);
}

int mostSlots(const ResampleAxis& axis, int size) {
  int most = 0;
  for (int top = 0; top < size; top += kGroupRows) {
    int slots = axis.taps;
    for (int y = top + 1; y < std::min(top + kGroupRows, size); y++)
      slots += std::min(axis.first.host[y] - axis.first.host[y - 1], axis.taps);
    most = std::max(most, slots);
  }
  return most;
}

template <class T>
bool resampleAs(const ResampleJob& job) {
  constexpr int kChunkBytes = kChunkSamples * sizeof(T);
  const int samples = samplesInRow(job.target);
  Tiling tiling{.columns = std::min(kMostColumns, roundUp(samples, kWarp)),
                .groups = kMostGroups,
                .slots = roundUp(mostSlots(job.y, job.target.height), kSlotBatch<T>),
                .lead = misalignment(job.source.data, kChunkBytes) / int(sizeof(T)),
                .aligned = job.source.pitch % alignof(Words<sizeof(T)>) == 0};
  const auto chunks = [&] { return divideUp(widestReach(job, tiling.columns) + kChunkSamples - 1, kChunkSamples); };
  while ((tiling.chunks = chunks()) > kMostChunks && tiling.columns > kWarp) tiling.columns -= kWarp;
  const auto blocks = [&] {
    return dim3(divideUp(samples, tiling.columns), divideUp(job.target.height, tiling.groups * kGroupRows));
  };
  const auto idlesProcessors = [&] {
    return int64_t(blocks().x) * blocks().y < kBlocksPerProcessor * hardware().processors;
  };
  while (tiling.groups > 1 && (Tile<T>::sharedBytes(tiling) > kPlainSharedBytes || idlesProcessors())) tiling.groups--;
  if (Tile<T>::sharedBytes(tiling) > kPlainSharedBytes) return false;

  const int items = tiling.groups * tiling.chunks, rounds = divideUp(items, kMostThreads);
  const int threads = std::max(tiling.columns, roundUp(divideUp(items, rounds), kWarp));
  tiling.perChunk = 1.f / tiling.chunks;
  tiling.parts = threads / tiling.columns;
  launch(resampleTile<T>, {blocks(), dim3(threads), Tile<T>::sharedBytes(tiling)}, job, tiling,
         FloatLimits(job.limits));
  return true;
}

}  // namespace

bool resampleInTiles(const ResampleJob& job) {
  return withType(job.source.type, [&](auto sample) { return resampleAs<decltype(sample)>(job); });
}

}  // namespace ps::cuda
