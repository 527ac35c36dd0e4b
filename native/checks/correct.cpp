#include "checks/correct.h"

#include <algorithm>
#include <cstring>
#include <limits>
#include <vector>

#include "core/parallel.h"

namespace ps::checks {
namespace {

template <class Row>
void eachRow(const Plane& plane, Row&& row) {
  parallelRows(plane.height, 2 * plane.rowBytes(), [&](int begin, int end) {
    for (int y = begin; y < end; y++) row(y);
  });
}

template <class T, int kChannels>
void reverseRow(const T* source, T* target, int width) {
  for (int x = 0; x < width; x++)
    std::memcpy(target + x * kChannels, source + (width - 1 - x) * kChannels, sizeof(T) * kChannels);
}

double unsignedCurve(const CurveJob& job, double x) {
  constexpr double m1 = 2610.0 / 16384, m2 = 2523.0 / 32, c1 = 107.0 / 128, c2 = 2413.0 / 128, c3 = 2392.0 / 128;
  constexpr double a = 0.17883277, b = 0.28466892, c = 0.55991073;
  switch (job.form) {
    case CurveJob::Form::fromPq: {
      const double root = std::pow(std::min(x, 1.0), 1 / m2);
      return std::pow(std::max(root - c1, 0.0) / (c2 - c3 * root), 1 / m1) / job.scale;
    }
    case CurveJob::Form::toPq: {
      const double power = std::pow(std::min(x * job.scale, 1.0), m1);
      return std::pow((c1 + c2 * power) / (1 + c3 * power), m2);
    }
    case CurveJob::Form::fromHlg: return (x <= 0.5 ? x * x / 3 : (std::exp((x - c) / a) + b) / 12) / job.scale;
    case CurveJob::Form::toHlg: return x *= job.scale, x <= 1.0 / 12 ? std::sqrt(3 * x) : a * std::log(12 * x - b) + c;
    default: return x < job.knee ? job.slope * x : std::pow(job.scale * x + job.lift, job.power) * job.gain + job.offset;
  }
}

double curved(const CurveJob& job, double sample) {
  const double signedX = (sample - job.black) / job.swing;
  return job.black + job.swing * std::copysign(unsignedCurve(job, std::fabs(signedX)), signedX);
}

// Takes copies, since a store of bytes could otherwise change the job as far as the compiler knows.
template <class T, class Map>
void mapSamples(const Channel& source, const Channel& target, Map map) {
  eachRow(target, [&](int y) {
    const Channel from = source, to = target;
    const Map local = map;
    for (int x = 0; x < to.width; x++) to.at<T>(x, y) = local(from.at<T>(x, y), x, y);
  });
}

}  // namespace

void flip(const FlipJob& job) {
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    constexpr void (*reversers[])(const T*, T*, int) = {reverseRow<T, 1>, reverseRow<T, 2>, reverseRow<T, 3>,
                                                        reverseRow<T, 4>};
    eachRow(job.target, [&](int y) {
      const T* source = job.source.row<T>(job.vertical ? job.source.height - 1 - y : y);
      if (job.horizontal) reversers[job.source.channels - 1](source, job.target.row<T>(y), job.source.width);
      else std::memcpy(job.target.row<T>(y), source, job.source.rowBytes());
    });
  });
}

void shear(const ShearJob& job) {
  const int64_t width = job.source.width, rowBytes = job.source.rowBytes();
  eachRow(job.target, [&](int y) {
    const int64_t first = (-int64_t(y) * job.slope % width + width) % width;
    const std::byte* row = job.source.row<std::byte>(y);
    std::rotate_copy(row, row + first * (rowBytes / width), row + rowBytes, job.target.row<std::byte>(y));
  });
}

void curve(const CurveJob& job) {
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    if constexpr (std::is_integral_v<T>) {
      constexpr int kLeast = std::numeric_limits<T>::min();
      std::vector<T> table(size_t{1} << 8 * sizeof(T));
      if (table.size() < size_t(job.source.width) * job.source.height) {
        for (size_t i = 0; i < table.size(); i++) table[i] = quantise<T>(curved(job, int(i) + kLeast), job.limits);
        return mapSamples<T>(job.source, job.target, [codes = table.data()](T code, int, int) { return codes[code - kLeast]; });
      }
    }
    mapSamples<T>(job.source, job.target, [&](T value, int, int) { return quantise<T>(curved(job, value), job.limits); });
  });
}

void premultiply(const PremultiplyJob& job) {
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    mapSamples<T>(job.source, job.target, [alpha = job.alpha, share = 1 / job.opaque, limits = job.limits, undo = job.undo](T value, int x, int y) {
      const double cover = alpha.at<T>(x, y) * share;
      return quantise<T>(!undo ? value * cover : cover == 0 ? double(value) : value / cover, limits);
    });
  });
}

}  // namespace ps::checks
