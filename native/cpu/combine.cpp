#include "core/combine.h"

#include "cpu/targets.h"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "cpu/combine.cpp"
#include <hwy/foreach_target.h>

#include "cpu/rows-inl.h"

HWY_BEFORE_NAMESPACE();
namespace ps::cpu::HWY_NAMESPACE {
namespace {

bool limitsCoverType(const CombineJob& job) {
  return withType(job.target.type, [&](auto sample) {
    using Range = std::numeric_limits<decltype(sample)>;
    return !Range::is_integer || (job.limits.low <= Range::lowest() && job.limits.high >= Range::max());
  });
}

bool keepsType(const CombineJob& job) {
  return std::all_of(job.sources, job.sources + job.count,
                     [&](const Channel& source) { return source.type == job.target.type; });
}

// Whether every value on the way is a whole number that f32 holds, so that f32 gives the bits of f64.
bool isExactInSingle(const CombineJob& job) {
  const auto small = [](double value, double most) { return std::fabs(value) <= most && value == std::trunc(value); };
  for (int i = 0; i < job.count; i++)
    if (isFloat(job.sources[i].type) || !small(job.gains[i], sizeOf(job.sources[i].type) == 1 ? 4096 : 16)) return false;
  return !isFloat(job.target.type) && small(job.offset, 1 << 20) && small(job.limits.low, 1 << 20) &&
         small(job.limits.high, 1 << 20);
}

void fill(const CombineJob& job) {
  Buffer<double> samples;
  CombineJob one = job;
  one.target = {{reinterpret_cast<std::byte*>(samples.samples), 0, 1, 1, 1, job.target.type}};
  combinePixel(one, 0, 0);
  const int size = sizeOf(job.target.type);
  for (int i = size; i < std::min(job.target.width, Piece::kMost) * size; i++)
    one.target.data[i] = one.target.data[i - size];
  eachPiece(job.target, size, [&](Piece piece) { scatter(samples.samples, job.target, piece); });
}

void copy(const CombineJob& job) {
  eachPiece(job.target, 2 * sizeOf(job.target.type), [&](Piece piece) {
    Buffer<double> buffer;
    scatter(gather(job.sources[0], piece, buffer.samples), job.target, piece);
  });
}

template <class T>
void subtractUnsigned(const CombineJob& job) {
  eachPiece(job.target, 3 * sizeof(T), [&](Piece piece) {
    Buffer<T> buffers[3];
    const T *actual = gather(job.sources[0], piece, buffers[0]), *reference = gather(job.sources[1], piece, buffers[1]);
    for (int i = 0; i < piece.count; i += kLanes<T>)
      storeVector(distanceBetween(loadVector(actual + i), loadVector(reference + i)), buffers[2] + i);
    scatter(buffers[2].samples, job.target, piece);
  });
}

// combineSamples, one operation at a time.
template <class Real>
void compute(const CombineJob& job, Piece piece) {
  const int count = piece.count;
  Buffer<Real> result, other;
  readSamples<Real>(job.sources[0], piece, result);
  if (job.combination >= Combination::difference) {
    readSamples<Real>(job.sources[1], piece, other);
    for (int i = 0; i < count; i++) result[i] = errorOf(result[i], other[i]);
    if (job.combination == Combination::absoluteDifference)
      for (int i = 0; i < count; i++) result[i] = std::fabs(result[i]);
  } else {
    if (const Real gain = Real(job.gains[0]); gain != 1)
      for (int i = 0; i < count; i++) result[i] *= gain;
    for (int source = 1; source < job.count; source++) {
      readSamples<Real>(job.sources[source], piece, other);
      const Real gain = Real(job.gains[source]);
      for (int i = 0; i < count; i++) result[i] += gain * other[i];
    }
    if (const Real offset = Real(job.offset); offset != 0)
      for (int i = 0; i < count; i++) result[i] += offset;
    const Real low = Real(job.limits.low), high = Real(job.limits.high);
    if (job.combination == Combination::threshold)
      for (int i = 0; i < count; i++) result[i] = result[i] >= 0 ? high : low;
  }
  const auto [low, high] = std::minmax(job.limits.low, job.limits.high);
  writeSamples<Real>(result, {low, high}, job.target, piece);
}

void combineAny(const CombineJob& job) {
  if constexpr (kPortable) return eachPixel(job.target, [&](int x, int y) { combinePixel(job, x, y); });
  if (job.count == 0) return fill(job);
  if (keepsType(job) && limitsCoverType(job)) {
    if (job.combination == Combination::sum && job.count == 1 && job.gains[0] == 1 && job.offset == 0) return copy(job);
    if (job.combination == Combination::absoluteDifference) {
      if (job.target.type == SampleType::u8) return subtractUnsigned<uint8_t>(job);
      if (job.target.type == SampleType::u16) return subtractUnsigned<uint16_t>(job);
    }
  }
  const auto each = isExactInSingle(job) ? compute<float> : compute<double>;
  eachPiece(job.target, 4 * (job.count + 1), [&](Piece piece) { each(job, piece); });
}

}  // namespace

PS_TARGET_KERNEL(combine, CombineJob, combineAny)

}  // namespace ps::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace ps::cpu {
PS_DISPATCH_KERNEL(combine, CombineJob)
}
#endif
