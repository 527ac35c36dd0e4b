// Every norm of every channel in one pass over both images.
#include "cuda/norms_tallies.cuh"

namespace ps::cuda {
namespace {

template <class T, int Channels>
struct Chunk {
  static constexpr int kPixels = kChunkPixels<T>, kWords = 4 * Channels, kMaskWords = divideUp(kPixels, 4);
  Words<kWords> actual, reference;
  Words<kMaskWords> mask;
  int x, y;

  __device__ void load(const NormsJob& job, const Walk& walk) {
    x = walk.x * kPixels, y = walk.y;
    if (y >= job.actual.height) return;
    const T *actuals = job.actual.row<T>(y) + x * Channels, *references = job.reference.row<T>(y) + x * Channels;
    if (misalignment(actuals, 16) | misalignment(references, 16))
      actual = loadUnaligned<kWords>(actuals), reference = loadUnaligned<kWords>(references);
    else actual = loadAligned<kWords>(actuals), reference = loadAligned<kWords>(references);
    if (job.mask.present()) mask = loadWords<kMaskWords>(job.mask.row<uint8_t>(y) + x);
  }

  // Makes the pixels outside the row or the mask 0 in both images, where they add to no figure, and counts the others.
  __device__ int clearUncounted(const NormsJob& job) {
    const int inRow = min(job.actual.width - x, kPixels);
    if (inRow == kPixels && !job.mask.present()) return kPixels;
    Words<kMaskWords> kept;
    int count = 0;
#pragma unroll
    for (int i = 0; i < kMaskWords; i++) {
      const uint32_t flags = __funnelshift_lc(0x01010101, 0, 8 * max(inRow - 4 * i, 0)) & (job.mask.present() ? nonZeroBytes(mask[i]) : ~0u);
      count += __popc(flags);
      kept[i] = flags * 255;
    }
#pragma unroll
    for (int word = 0; word < kWords; word++) {
      const auto pixel = [&](int byte) { return (4 * word + byte) / (Channels * int(sizeof(T))); };
      const uint32_t bytes = __byte_perm(kept[pixel(0) / 4], 0, pixel(0) % 4 | pixel(1) % 4 << 4 | pixel(2) % 4 << 8 | pixel(3) % 4 << 12);
      actual[word] &= bytes, reference[word] &= bytes;
    }
    return count;
  }
};

template <class T, int Channels>
__global__ __launch_bounds__(kReduceThreads) void normsKernel(const __grid_constant__ NormsJob job, Figure* partials) {
  Tally<T> tallies[Channels];
  uint32_t counted = 0;
  Walk walk(divideUp(job.actual.width, kChunkPixels<T>));
  Chunk<T, Channels> next;
  next.load(job, walk);
  while (next.y < job.actual.height) {
    Chunk<T, Channels> chunk = next;
    walk.advance();
    next.load(job, walk);  // In flight during the arithmetic
    counted += chunk.clearUncounted(job);
#pragma unroll
    for (int c = 0; c < Channels; c++) tallies[c].add(chunk.actual, chunk.reference, c, uint32_t(chunk.y) * job.actual.width + chunk.x);
  }

  Figure figures[Channels][kTallyColumns];
#pragma unroll
  for (int c = 0; c < Channels; c++) tallies[c].list(figures[c]), figures[c][kCounted] = counted;
  const auto isReal = [](int column) { return std::is_floating_point_v<T> && column < kCounted; };
  const auto foldOf = [&](int column) {
    if (column == kWorstPlace) return Fold::tieBreak;
    if (column == kErrorMax || column == kReferenceMax || column == kWorstRank) return Fold::greatest;
    return isReal(column) ? Fold::realSum : Fold::sum;
  };
  reduce(figures, partials, foldOf, [&](int channel, int column, Figure total) {
    double* totals = job.totals.row<double>(channel);
    if (column == kWorstPlace) totals[kWorstIndex] = ~uint32_t(total);
    else if (column != kWorstRank) totals[column] = isReal(column) ? realOf(total) : double(total);
  });
}

template <class T, int Channels>
void normsOf(const NormsJob& job) {
  const int64_t chunks = int64_t(divideUp(job.actual.width, kChunkPixels<T>)) * job.actual.height;
  const int blocks = reducingBlocks<normsKernel<T, Channels>>(chunks);
  const Block partials(Side::device, sizeof(Figure) * Channels * kTallyColumns * blocks);
  launch(normsKernel<T, Channels>, {dim3(blocks), dim3(kReduceThreads)}, job, partials.as<Figure>());
}

}  // namespace

void norms(const NormsJob& job) {
  withType(job.actual.type, [&](auto sample) {
    using T = decltype(sample);
    const auto byChannels = {normsOf<T, 1>, normsOf<T, 2>, normsOf<T, 3>, normsOf<T, 4>};
    byChannels.begin()[job.actual.channels - 1](job);
  });
}

}  // namespace ps::cuda
