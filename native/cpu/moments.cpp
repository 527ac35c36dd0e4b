#include "cpu/moments.h"

#include <bit>
#include <mutex>
#include <vector>

#include "core/parallel.h"

namespace ps::cpu {
namespace {

constexpr int kFractionBits = 52, kExponents = 2047, kLeastPower = -1074;

template <class Visit>
void eachFinite(const Channel& source, int y, Visit visit) {
  withType(source.type, [&](auto type) {
    for (int x = 0; x < source.width; x++)
      if (const double sample = source.at<decltype(type)>(x, y); std::isfinite(sample)) visit(sample);
  });
}

// Samples of one exponent are added as integers, so nothing is rounded until the large ones have cancelled.
struct ExactSum {
  std::vector<__int128> byExponent = std::vector<__int128>(kExponents);
  int64_t count = 0;

  void add(double sample) {
    const auto bits = std::bit_cast<int64_t>(sample);
    const int exponent = int(bits >> kFractionBits) & kExponents;
    const int64_t one = int64_t(1) << kFractionBits, digits = (bits & (one - 1)) | (exponent ? one : 0);
    byExponent[std::max(exponent - 1, 0)] += bits < 0 ? -digits : digits;
    count++;
  }

  void add(const ExactSum& other) {
    for (int i = 0; i < kExponents; i++) byExponent[i] += other.byExponent[i];
    count += other.count;
  }

  long double mean() const {
    long double total = 0;
    for (int i = kExponents - 1; i >= 0; i--) total += std::ldexp(static_cast<long double>(byExponent[i]), i + kLeastPower);
    return total / count;
  }
};

}  // namespace

void moments(const MomentsJob& job) {
  const Channel& source = job.source;
  const size_t rowCost = size_t(source.width) * 32;
  std::mutex mutex;
  ExactSum sum;
  parallelRows(source.height, rowCost, [&](int begin, int end) {
    ExactSum band;
    for (int y = begin; y < end; y++) eachFinite(source, y, [&](double sample) { band.add(sample); });
    const std::lock_guard lock(mutex);
    sum.add(band);
  });
  // A long double holds the square of any double.
  const long double mean = sum.mean();
  std::vector<long double> rows(source.height);
  parallelRows(source.height, rowCost, [&](int begin, int end) {
    for (int y = begin; y < end; y++) {
      long double squares = 0;
      eachFinite(source, y, [&](double sample) { squares += (sample - mean) * (sample - mean); });
      rows[y] = squares;
    }
  });
  long double squares = 0;
  for (const long double row : rows) squares += row;
  job.totals.row<double>(0)[0] = double(mean);
  job.totals.row<double>(0)[1] = double(std::sqrt(squares / sum.count));
}

}  // namespace ps::cpu
