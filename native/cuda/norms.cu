// Every norm of every channel in one pass over both images.
#include "cuda/norms_tallies.cuh"

namespace ps::cuda {
namespace {

template <class T, int Channels>
struct PendingChunk {
  using Loaded = Chunk<T, Channels>;
  static constexpr int kPixels = Loaded::kPixels, kWords = Loaded::kWords, kMaskWords = divideUp(kPixels, 4);
  PendingWords<kWords> actual, reference;
  Words<kMaskWords> mask;
  int x, y;

  __device__ void load(const NormsJob& job, const Walk& walk) {
    x = walk.x * kPixels, y = walk.y;
    if (y >= job.actual.height) return;
    actual.load(job.actual.row<T>(y) + x * Channels), reference.load(job.reference.row<T>(y) + x * Channels);
    if (job.mask.present()) mask = loadWords<kMaskWords>(job.mask.row<uint8_t>(y) + x);
  }

  // Pixels outside the row or the mask become 0 in both images, where they add to no figure. Gives the count of the
  // others.
  __device__ int finish(const NormsJob& job, Loaded& chunk) const {
    chunk = {actual.words(), reference.words(), uint32_t(y) * job.actual.width + x};
    const int inRow = min(job.actual.width - x, kPixels);
    if (inRow == kPixels && !job.mask.present()) return kPixels;
    Words<kMaskWords> kept;
    int count = 0;
#pragma unroll
    for (int i = 0; i < kMaskWords; i++) {
      const uint32_t flags = __funnelshift_lc(0x01010101, 0, 8 * max(inRow - 4 * i, 0)) &
                             (job.mask.present() ? nonZeroBytes(mask[i]) : ~0u);
      count += __popc(flags);
      kept[i] = flags * 255;
    }
#pragma unroll
    for (int word = 0; word < kWords; word++) {
      const auto pixel = [&](int byte) { return (4 * word + byte) / (Channels * int(sizeof(T))); };
      const uint32_t bytes =
          __byte_perm(kept[pixel(0) / 4], 0, pixel(0) % 4 | pixel(1) % 4 << 4 | pixel(2) % 4 << 8 | pixel(3) % 4 << 12);
      chunk.actual[word] &= bytes, chunk.reference[word] &= bytes;
    }
    return count;
  }
};

template <class T, int Channels>
__global__ __launch_bounds__(kReduceThreads) void normsKernel(const __grid_constant__ NormsJob job, Figure* partials) {
  Tally<T> tallies[Channels];
  uint32_t counted = 0;
  Walk walk(divideUp(job.actual.width, Chunk<T, Channels>::kPixels));
  PendingChunk<T, Channels> next;
  next.load(job, walk);
  while (next.y < job.actual.height) {
    Chunk<T, Channels> chunk;
    counted += next.finish(job, chunk);
    walk.advance();
    next.load(job, walk);  // In flight during the arithmetic
#pragma unroll
    for (int c = 0; c < Channels; c++) tallies[c].add(chunk, c);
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
  const int64_t chunks = int64_t(divideUp(job.actual.width, Chunk<T, Channels>::kPixels)) * job.actual.height;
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
