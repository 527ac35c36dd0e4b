// Resamples a tile per block: down the columns from the source into shared memory, then along the rows from there.
// Target rows go in groups of four, whose taps mostly overlap, so a source row is loaded and unpacked once for all four.
#include "cuda/resample.cuh"

namespace ps::cuda {
namespace {

constexpr int kGroupRows = 4, kChunkSamples = 4, kMaxThreads = 320;
// Stands for any number of taps, whose weights then do not stay in registers.
constexpr int kAnyTaps = 0;

struct Tiling {
  int columns;  // Target samples across; whole warps
  int groups;
  int chunks;  // The most that any tile reads across
  int slots;   // The most source rows that any group reads
  int lead;    // Samples by which the source starts past a chunk's alignment
  bool aligned;
  float perChunk;
  int parts;  // Threads that share a column

  PS_SHARED int groupSize() const { return roundUp(chunks * kChunkSamples, kWarp) * kGroupRows; }
  PS_SHARED int chunkStart(int sample) const { return sample - (sample + lead) % unsigned(kChunkSamples); }
};

template <class Real>
struct alignas(16) Four {
  Real values[4];
};

// A group's lines are interleaved in pieces of one warp, which puts them at constant offsets from each other.
__device__ inline int placeInGroup(unsigned sample) { return sample / kWarp * kWarp * kGroupRows + sample % kWarp; }

// Unsigned samples need no conversion: their bits are a subnormal float, 2^-149 of their value, and the weights undo that.
template <class T>
constexpr RealFor<T> kDownGain = std::is_unsigned_v<T> ? 0x1p100 : 1;
template <class T>
constexpr RealFor<T> kAcrossGain = std::is_unsigned_v<T> ? 0x1p49 : 1;

template <class T>
__device__ RealFor<T> unpack(const Words<sizeof(T)>& chunk, int index) {
  if constexpr (std::is_same_v<T, uint8_t>) return __uint_as_float(__byte_perm(chunk[0], 0, 0x4440 + index));
  else if constexpr (std::is_same_v<T, uint16_t>) return __uint_as_float(chunk.template sample<T>(index));
  else return chunk.template sample<T>(index);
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
    const int channels = job.source.channels, left = blockIdx.x * tiling.columns;
    top = blockIdx.y * tiling.groups * kGroupRows;
    begin = tiling.chunkStart(job.x.first[pixelOf(left, channels)] * channels);
    end = (job.x.first[min(pixelOf(left + tiling.columns - 1, channels), job.target.width - 1)] + job.x.taps) * channels;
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
      for (int r = 0; r < kGroupRows; r++) firsts[r] = job.y.first[ys[r] = min(top + group * kGroupRows + r, job.target.height - 1)];
      int row = firsts[0] + entry - group * tiling.slots;
#pragma unroll
      for (int r = 1; r < kGroupRows; r++)
        if (const int unread = firsts[r - 1] + taps; row >= unread) row += max(firsts[r] - unread, 0);
      const int read = min(row, firsts[kGroupRows - 1] + taps - 1);
      Four<Real> weights;
#pragma unroll
      for (int r = 0; r < kGroupRows; r++) {
        const unsigned tap = row - firsts[r];
        weights.values[r] = tap < taps ? weightsOf<Real>(job.y, ys[r])[tap] * kDownGain<T> : 0;
      }
      slotWeights[entry] = weights;
      slotRows[entry] = read;
    }
  }

  template <bool Aligned>
  __device__ void filterDown() const {
    // Loads that are in flight together.
    constexpr int kBatch = sizeof(T) == 8 || !Aligned ? 3 : sizeof(T) == 4 ? 5 : 6;
#pragma unroll 1
    for (int item = threadIdx.x; item < tiling.groups * tiling.chunks; item += blockDim.x) {
      const int group = int((item + 0.5f) * tiling.perChunk), sample = (item - group * tiling.chunks) * kChunkSamples;
      if (begin + sample >= end) continue;
      const auto* column = reinterpret_cast<const std::byte*>(job.source.row<T>(0) + begin + sample);
      Four<Real> sums[kGroupRows];
#pragma unroll
      for (auto& row : sums) row = {-0.0, -0.0, -0.0, -0.0};
#pragma unroll 1
      for (int slot = 0; slot < tiling.slots; slot += kBatch) {
        const int entry = group * tiling.slots + slot, remaining = tiling.slots - slot;
        Words<sizeof(T)> chunks[kBatch];
#pragma unroll
        for (int k = 0; k < kBatch; k++)
          if (k < remaining) {
            const std::byte* address = column + uint64_t(slotRows[entry + k]) * unsigned(job.source.pitch);
            chunks[k] = Aligned ? loadAligned<sizeof(T)>(address) : loadUnaligned<sizeof(T)>(address);
          }
#pragma unroll
        for (int k = 0; k < kBatch; k++) {
          if (k >= remaining) break;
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

  template <int Taps>
  __device__ void filterAcross(FloatLimits limits) const {
    const int channels = job.source.channels, part = threadIdx.x / unsigned(tiling.columns);
    const int sample = (blockIdx.x - part) * tiling.columns + threadIdx.x, pixel = pixelOf(sample, channels);
    if (pixel >= job.target.width || part >= tiling.parts) return;
    const int first = sample + (job.x.first[pixel] - pixel) * channels - begin;
    const Real* table = weightsOf<Real>(job.x, pixel);
    Real weights[std::max(Taps, 1)];
    int places[std::max(Taps, 1)];
#pragma unroll
    for (int tap = 0; tap < Taps; tap++) {
      weights[tap] = tap < job.x.taps ? table[tap] * kAcrossGain<T> : 0;
      places[tap] = placeInGroup(first + min(tap, job.x.taps - 1) * channels);
    }
    const int rows = min(tiling.groups * kGroupRows, job.target.height - top);
    const unsigned pitch = unsigned(job.target.pitch);
    auto* column = reinterpret_cast<std::byte*>(job.target.row<T>(top) + sample);
#pragma unroll 1
    for (unsigned group = part; group * kGroupRows < rows; group += tiling.parts) {
      const Real* source = lines + group * tiling.groupSize();
      Real sums[kGroupRows] = {-0.0, -0.0, -0.0, -0.0};
      const auto add = [&](Real weight, int place) {
#pragma unroll
        for (int r = 0; r < kGroupRows; r++) addTap<T>(sums[r], weight, source[place + r * kWarp]);
      };
      if constexpr (Taps == kAnyTaps) {
#pragma unroll 4
        for (int tap = 0; tap < job.x.taps; tap++) add(__ldg(table + tap) * kAcrossGain<T>, placeInGroup(first + tap * channels));
      }
#pragma unroll
      for (int tap = 0; tap < Taps; tap++) add(weights[tap], places[tap]);
#pragma unroll
      for (int r = 0; r < kGroupRows; r++) {
        const T result = toSample<T>(sums[r], limits);
        if (const unsigned row = group * kGroupRows + r; row < rows) *reinterpret_cast<T*>(column + uint64_t(row) * pitch) = result;
      }
    }
  }
};

template <class T>
__global__ __launch_bounds__(kMaxThreads, sizeof(T) == 8 ? 2 : 3) void resampleTile(const __grid_constant__ ResampleJob job, const __grid_constant__ Tiling tiling, FloatLimits limits) {
  const Tile<T> tile(job, tiling);
  tile.listSlots();
  __syncthreads();
  tiling.aligned ? tile.template filterDown<true>() : tile.template filterDown<false>();
  __syncthreads();
  if (job.x.taps <= 2) tile.template filterAcross<2>(limits);
  else if (job.x.taps <= 4) tile.template filterAcross<4>(limits);
  else if (job.x.taps <= 6) tile.template filterAcross<6>(limits);
  else if (job.x.taps > 8 && job.x.taps <= 12) tile.template filterAcross<12>(limits);
  else tile.template filterAcross<kAnyTaps>(limits);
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

int mostChunks(const ResampleJob& job, const Tiling& tiling) {
  const int channels = job.source.channels, samples = samplesInRow(job.target);
  int most = 0;
  for (int left = 0; left < samples; left += tiling.columns) {
    const int last = std::min(left + tiling.columns, samples) - 1;
    const int begin = tiling.chunkStart(job.x.first.host[left / channels] * channels);
    most = std::max(most, (job.x.first.host[last / channels] + job.x.taps) * channels - begin);
  }
  return divideUp(most, kChunkSamples);
}

template <class T>
bool resampleAs(const ResampleJob& job) {
  constexpr int kChunkBytes = kChunkSamples * sizeof(T);
  const int samples = samplesInRow(job.target);
  Tiling tiling{.columns = std::min(256, roundUp(samples, kWarp)),
                .groups = 8,
                .slots = mostSlots(job.y, job.target.height),
                .lead = misalignment(job.source.data, kChunkBytes) / int(sizeof(T)),
                .aligned = job.source.pitch % alignof(Words<sizeof(T)>) == 0};
  while ((tiling.chunks = mostChunks(job, tiling)) > 80 && tiling.columns > kWarp) tiling.columns -= kWarp;
  const auto blocks = [&] { return dim3(divideUp(samples, tiling.columns), divideUp(job.target.height, tiling.groups * kGroupRows)); };
  const auto idlesProcessors = [&] { return int64_t(blocks().x) * blocks().y < 4 * hardware().processors; };
  while (tiling.groups > 1 && (Tile<T>::sharedBytes(tiling) > kPlainSharedBytes || idlesProcessors())) tiling.groups--;
  if (Tile<T>::sharedBytes(tiling) > kPlainSharedBytes) return false;

  const int items = tiling.groups * tiling.chunks, rounds = divideUp(items, kMaxThreads);
  const int threads = std::max(tiling.columns, roundUp(divideUp(items, rounds), kWarp));
  tiling.perChunk = 1.f / tiling.chunks;
  tiling.parts = threads / tiling.columns;
  launch(resampleTile<T>, {blocks(), dim3(threads), Tile<T>::sharedBytes(tiling)}, job, tiling, FloatLimits(job.limits));
  return true;
}

}  // namespace

bool resampleInTiles(const ResampleJob& job) {
  return withType(job.source.type, [&](auto sample) { return resampleAs<decltype(sample)>(job); });
}

}  // namespace ps::cuda
