// Plain loops for the kernels that have no vectorised form yet.
#include <algorithm>
#include <vector>

#include "core/colour.h"
#include "core/combine.h"
#include "core/npp_colour.h"
#include "core/parallel.h"
#include "core/render.h"
#include "core/subpixel.h"
#include "core/texture.h"

namespace ps::cpu {

template <class Pixel>
static void eachPixel(const Plane& plane, Pixel pixel) {
  parallelRows(plane.height, size_t(plane.width) * 32, [&](int begin, int end) {
    for (int y = begin; y < end; y++)
      for (int x = 0; x < plane.width; x++) pixel(x, y);
  });
}

void combine(const CombineJob& job) { eachPixel(job.target, [&](int x, int y) { combinePixel(job, x, y); }); }
void texture(const TextureJob& job) { eachPixel(job.target, [&](int x, int y) { texturePixel(job, x, y); }); }
void peak(const PeakJob& job) { eachPixel(job.target, [&](int x, int y) { peakPixel(job, x, y); }); }
void render(const RenderJob& job) { eachPixel(job.target, [&](int x, int y) { renderPixel(job, x, y); }); }
void edges(const EdgesJob& job) { eachPixel(job.target, [&](int x, int y) { edgesPixel(job, x, y); }); }
void refine(const RefineJob& job) { eachPixel(job.target, [&](int x, int y) { refinePixel(job, x, y); }); }

void toYcbcr(const ToYcbcrJob& job) {
  eachPixel(job.ycbcr[1], [&](int x, int y) {
    job.nppRecipe ? nppToYcbcrBlock(job, x, y) : isEightBit(job) ? toYcbcrBlock<float>(job, x, y) : toYcbcrBlock<double>(job, x, y);
  });
}

void toRgb(const ToRgbJob& job) {
  eachPixel(job.rgb[0], [&](int x, int y) {
    job.nppRecipe ? nppToRgbPixel(job, x, y) : isEightBit(job) ? toRgbPixel<float>(job, x, y) : toRgbPixel<double>(job, x, y);
  });
}

void resample(const ResampleJob& job) {
  const auto weight = [&](const ResampleAxis& axis, size_t i) { return axis.weights.size ? axis.weights[i] : axis.preciseWeights[i]; };
  withType(job.source.type, [&](auto sample) {
    using T = decltype(sample);
    const int channels = job.source.channels;
    parallelRows(job.target.height, job.source.rowBytes() * job.y.taps, [&](int begin, int end) {
      std::vector<double> line(size_t(job.source.width) * channels);
      for (int y = begin; y < end; y++) {
        std::fill(line.begin(), line.end(), -0.0);
        for (int t = 0; t < job.y.taps; t++)
          if (const double w = weight(job.y, size_t(y) * job.y.taps + t))
            for (size_t i = 0; i < line.size(); i++) line[i] += w * job.source.row<T>(job.y.first[y] + t)[i];
        for (int x = 0; x < job.target.width; x++)
          for (int c = 0; c < channels; c++) {
            double sum = -0.0;
            for (int t = 0; t < job.x.taps; t++)
              if (const double w = weight(job.x, size_t(x) * job.x.taps + t)) sum += w * line[(job.x.first[x] + t) * channels + c];
            job.target.row<T>(y)[x * channels + c] = quantise<T>(sum, job.limits);
          }
      }
    });
  });
}

void distance(const DistanceJob& job) {
  const int width = job.target.width, height = job.target.height;
  const auto inside = [&](int x, int y) { return job.sides.inside(load(job.sides.source, x, y)); };
  std::vector<int> other(size_t(width) * height, -1);
  parallelFor(width, [&](int x) {
    for (int y = 1, last = -1; y < height; y++) other[size_t(y) * width + x] = last = inside(x, y) != inside(x, y - 1) ? y - 1 : last;
    for (int y = height - 2, last = -1; y >= 0; y--) {
      if (inside(x, y) != inside(x, y + 1)) last = y + 1;
      int& best = other[size_t(y) * width + x];
      if (last >= 0 && (best < 0 || last - y < y - best)) best = last;
    }
  });
  eachPixel(job.target, [&](int x, int y) {
    const bool own = inside(x, y);
    double best = INFINITY;
    int siteX = kMaxSide, siteY = kMaxSide;
    for (int d = 0; d < width && double(d) * d < best; d++)
      for (const int column : {x - d, x + d}) {
        if (column < 0 || column >= width) continue;
        const int row = inside(column, y) != own ? y : other[size_t(y) * width + column];
        const double squared = double(d) * d + double(row - y) * (row - y);
        if (row >= 0 && squared < best) best = squared, siteX = column, siteY = row;
      }
    const int sign = own ? job.insideSign : job.outsideSign;
    if (job.target.type == SampleType::f32) job.target.row<float>(y)[x] = sign * (std::sqrt(float(best)) - 0.5f);
    else job.target.row<double>(y)[x] = sign * (std::sqrt(best) - 0.5);
    if (job.nearest.present()) job.nearest.row<uint16_t>(y)[2 * x] = siteX, job.nearest.row<uint16_t>(y)[2 * x + 1] = siteY;
  });
}

void norms(const NormsJob& job) {
  parallelFor(job.actual.channels, [&](int c) {
    Channel actual{job.actual}, reference{job.reference};
    actual.data += c * sizeOf(actual.type), reference.data += c * sizeOf(actual.type);
    long double totals[kNormsColumns] = {};
    double worst = 0;
    for (int y = 0; y < actual.height; y++)
      for (int x = 0; x < actual.width; x++) {
        if (job.mask.present() && !job.mask.row<uint8_t>(y)[x]) continue;
        const double a = load(actual, x, y), b = load(reference, x, y), error = std::fabs(errorOf(a, b));
        const bool finite = std::isfinite(a) && std::isfinite(b);
        totals[kCounted]++, totals[kDiffering] += error != 0, totals[kNonFinite] += !finite && error != 0;
        const double rank = error != error ? INFINITY : error;
        if (rank > worst) worst = rank, totals[kWorstIndex] = double(y) * actual.width + x;
        if (!finite) continue;
        totals[kErrorMax] = std::max<long double>(totals[kErrorMax], error), totals[kErrorSum] += error, totals[kErrorSquares] += error * error;
        totals[kReferenceMax] = std::max<long double>(totals[kReferenceMax], std::fabs(b));
        totals[kReferenceSum] += std::fabs(b), totals[kReferenceSquares] += b * b;
      }
    std::copy_n(totals, kNormsColumns, job.totals.row<double>(c));
  });
}

void range(const RangeJob& job) {
  double low = INFINITY, high = -INFINITY;
  for (int y = 0; y < job.source.height; y++)
    for (int x = 0; x < job.source.width; x++)
      if (const double sample = load(job.source, x, y); std::isfinite(sample)) low = std::min(low, sample), high = std::max(high, sample);
  job.totals.row<double>(0)[0] = low, job.totals.row<double>(0)[1] = high;
}

void statistics(const StatisticsJob& job) {
  double *totals = job.totals.row<double>(0), *histogram = job.histogram.row<double>(0);
  std::fill_n(totals, kStatisticsColumns, 0), std::fill_n(histogram, job.histogram.width, 0);
  for (int y = 0; y < job.source.height; y++)
    for (int x = 0; x < job.source.width; x++) {
      const double sample = load(job.source, x, y), shifted = sample - job.origin;
      if (!std::isfinite(sample)) {
        totals[sample != sample ? kNan : kInfinite]++;
        continue;
      }
      totals[kSum] += shifted, totals[kSquares] += shifted * shifted, histogram[job.bin(sample)]++;
      totals[kBelow] += sample < job.legal.low, totals[kAbove] += sample > job.legal.high;
    }
}

}  // namespace ps::cpu
