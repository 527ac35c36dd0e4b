// What each kernel is given. binding/ checks every size, so kernels check none.
// A job only writes its targets; figures, too, go into a small f64 plane.
#pragma once
#include "core/plane.h"

namespace ps {

enum class Combination { sum, threshold, difference, absoluteDifference };

// Sample by sample: fills, copies, converts, mixes, thresholds and subtracts. See core/combine.h.
struct CombineJob {
  Combination combination;
  int count;
  Channel sources[3];
  double gains[3];
  double offset;
  Channel target;
  Limits limits;
};

// Target sample i is the sum over t < taps of weights[i * taps + t] * source[first[i] + t].
// `first` never decreases and every tap lies inside the source: edges are already folded into the weights.
struct ResampleAxis {
  int taps;
  Table<int32_t> first;
  Table<float> weights;          // For every type but f64
  Table<double> preciseWeights;  // For f64
};

// Both planes have one type and channel count. Nothing is rounded to that type between the two passes.
// A tap of weight 0 is not read, so a NaN spreads only to samples that depend on it, and one tap of 1 copies exactly.
struct ResampleJob {
  Plane source, target;
  ResampleAxis x, y;
  Limits limits;
};

// A GPU's bilinear fetch, whose rounded weights are not separable. See core/texture.h.
struct TextureJob {
  Plane source, target;          // f32, of one size
  Table<int32_t> columns, rows;  // Source positions in 256ths; those outside are clamped
};

struct ChromaAxis {
  int factor;    // Luma samples per chroma sample, 1 to 4
  bool cosited;  // Chroma lies on the first of its luma samples, not in their middle
};

// Chroma planes have ceil(size / factor) samples. See core/colour.h.
struct ColourJob {
  Channel rgb[3], ycbcr[3];
  double matrix[3][4];  // Rows give the target's channels; the last column is the offset
  ChromaAxis x, y;
  Limits limits;
  int nppRecipe;  // 0, or the arithmetic of core/npp_colour.h
};
struct ToYcbcrJob : ColourJob {};
struct ToRgbJob : ColourJob {
  bool bilinear;
};

// A pixel is inside where its sample is at least the threshold, or the opposite when inverted.
struct ThresholdedChannel {
  Channel source;
  double threshold;
  bool invert;
  PS_SHARED bool inside(double sample) const { return (sample >= threshold) != invert; }
};

// target = sign * (sqrt(T(d2)) - 0.5) in the target's type T, where d2 is the exact squared distance to the nearest
// pixel of the other side; infinity if there is none.
struct DistanceJob {
  ThresholdedChannel thresholded;
  int insideSign, outsideSign;
  Plane target;   // f32 or f64
  Plane nearest;  // Optional, u16 x and y of that pixel; 65535 if there is none
};

// Finds the edge within each grey pixel. See core/subpixel.h.
struct EdgesJob {
  ThresholdedChannel thresholded;
  double low, high;  // The samples that mean no coverage and full coverage
  Plane target;      // i16: normal x, normal y, offset
};

// Replaces the magnitudes of a distance field by distances to those edges.
struct RefineJob {
  Plane edges, nearest, target;
};

// The columns of NormsJob::totals. Integer sums are exact until their one conversion to f64.
// Equal samples, NaN against NaN included, have no error. A pair with a non-finite member stays out of every sum and
// maximum; if it is unequal it counts in `differing` and `nonFinite`, and ranks as infinite for `worstIndex`.
enum NormsColumn {
  kErrorMax, kErrorSum, kErrorSquares,
  kReferenceMax, kReferenceSum, kReferenceSquares,  // Of magnitudes
  kCounted,                                         // Pixels under the mask
  kDiffering, kNonFinite,
  kWorstIndex,  // y * width + x of the first greatest error; any value if nothing differs
  kNormsColumns
};

struct NormsJob {
  Plane actual, reference;  // One size, type and channel count
  Plane mask;               // Optional, u8; pixels count where it is not 0
  Plane totals;             // A row per channel
};

// totals: the least and greatest finite samples; +infinity and -infinity if there are none.
struct RangeJob {
  Channel source;
  Plane totals;
};

// The columns of StatisticsJob::totals. Sums are of finite (sample - origin), which keeps the variance accurate.
enum StatisticsColumn { kSum, kSquares, kNan, kInfinite, kBelow, kAbove, kStatisticsColumns };

struct StatisticsJob {
  Channel source;
  double origin, binsPerUnit;
  Limits legal;     // Finite samples outside count as below or above
  Plane histogram;  // One row of at most kMaxBins counts of finite samples
  Plane totals;
  static constexpr int kMaxBins = 1024;
  PS_SHARED int bin(double sample) const {
    return int(clamp((sample - origin) * binsPerUnit, 0.0, histogram.width - 1.0));
  }
};

// Target sample (x, y) is the one of greatest magnitude in columns [left[x], right[x]) and rows [top[y], bottom[y]).
struct PeakJob {
  Channel source, target;  // One type
  Table<int32_t> left, right, top, bottom;
};

// Screen pixel (x, y) shows source sample (columns[x], rows[y]).
struct RenderLayer {
  Channel source;
  Table<int32_t> columns, rows;
  Limits legal;  // Samples outside are flagged
};

// A curve is a table of the floats from 2 ^ kCurveLeast to 2 ^ kCurveMost that have only kCurveBits of mantissa.
constexpr int kCurveLeast = -24, kCurveMost = 8, kCurveBits = 9;
constexpr int kCurveSize = ((kCurveMost - kCurveLeast) << kCurveBits) + 1;

enum class Tone { clip, shoulder, reinhard, aces, neutral };

// From samples to sRGB, in the order of these fields. See core/light.h.
struct Light {
  float signal[3][4];  // From samples to 0..1
  RenderLayer black;   // Optional: a fourth ink, which is the grid's last axis
  float blackLine[2];  // The gain and offset from its samples to 0..1
  Table<float> grid;  // Optional: another signal at each node, with the first axis varying fastest
  int gridSide;
  Table<float> decode;  // Optional: the curve to linear light
  Table<float> gains;   // Optional: the curve from a pixel's luminance to its gain
  float gamut[3][3];    // To sRGB's primaries, exposure included
  Tone tone;
  Table<float> encode;  // sRGB's curve
};

// Only the CPU has this one.
struct ToneJob {
  RenderLayer layers[3];
  Light light;
  int count;  // 1 or 3
  Channel targets[3];
  Limits limits;
};

// See core/render.h.
struct RenderJob {
  int count;  // 1 or 3
  RenderLayer layers[3];
  RenderLayer alpha;  // Optional
  double opaque;
  bool premultiplied;
  double matrix[3][4];      // From samples to 0..1
  Light light;              // Takes the matrix's place, if it has an encoding curve
  Table<uint32_t> palette;  // RGBA for 0..1. With three layers, each takes its own byte
  bool flagNonFinite, contour;
  double isoSpacing;  // 0 for no iso-lines
  int written[4];     // Left, top, right and bottom on the screen; the rest is hatched
  Plane target;       // u8 RGBA
};

#define PS_KERNELS(X)           \
  X(combine, CombineJob)        \
  X(resample, ResampleJob)      \
  X(texture, TextureJob)        \
  X(toYcbcr, ToYcbcrJob)        \
  X(toRgb, ToRgbJob)            \
  X(distance, DistanceJob)      \
  X(edges, EdgesJob)            \
  X(refine, RefineJob)          \
  X(norms, NormsJob)            \
  X(range, RangeJob)            \
  X(statistics, StatisticsJob)  \
  X(peak, PeakJob)              \
  X(render, RenderJob)

#define PS_DECLARE_KERNEL(name, Job) void name(const Job& job);
namespace cpu {
PS_KERNELS(PS_DECLARE_KERNEL)
PS_DECLARE_KERNEL(tone, ToneJob)
}
// These only enqueue work on the default stream, from any thread.
namespace cuda {
PS_KERNELS(PS_DECLARE_KERNEL)
}

}  // namespace ps
