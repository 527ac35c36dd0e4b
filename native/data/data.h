// Kernels for samples that are no colours: measurements with gaps, labels, vectors and distance fields.
#pragma once
#include <algorithm>

#include "core/jobs.h"

namespace ps::data {

// The mean of each block's samples that are not `invalid`, or `invalid` if all are.
struct ValidMeanJob : PeakJob {
  double invalid;
};
void validMean(const ValidMeanJob& job);

// A copy with NaN for each `invalid`.
struct BlankJob {
  Channel source, target;  // The target is f32 or f64
  double invalid;
};
void blank(const BlankJob& job);

// One channel holds ids. Three hold 8-bit colours, each of which is a label: red + 256 green + 65536 blue.
// Each row of the target gets a finite label and its pixels, least label first, and spare rows get 0 pixels.
// Counting ends when there are more labels than rows.
struct CountLabelsJob {
  int count;
  Channel channels[3];
  Plane target;  // f64, 2 wide
};
void countLabels(const CountLabelsJob& job);

// One channel, or three whose median is the field, as in a multi-channel distance field.
struct Field {
  int count;
  Channel channels[3];
  double edge;  // The value at the edge of the shape

  int width() const { return channels[0].width; }
  int height() const { return channels[0].height; }
  double at(int x, int y) const {
    const double first = load(channels[0], x, y);
    return (count == 1 ? first : median(first, load(channels[1], x, y), load(channels[2], x, y))) - edge;
  }
  static double median(double a, double b, double c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); }
};

// The exact distance to the field's contour: the line through the places where it crosses its edge value, found
// linearly between neighbouring samples. It has the field's sign, and is infinite if there is no contour.
struct ContourDistanceJob {
  Field field;
  Plane target;  // f32
  Plane beyond;  // u8: 1 where the nearest place is one at which the contour leaves the picture
};
void contourDistance(const ContourDistanceJob& job);

// The columns of FieldErrorJob::totals, which are in pixels. A pixel is judged unless it is not finite, is `beyond`,
// or is at a limit as it should be.
enum FieldErrorColumn { kJudged, kErrorsSum, kErrorsSquares, kWorstError, kWorstX, kWorstY, kFieldErrorColumns };

// A field should be `scale` times the distance away from its edge value, but within the limits.
struct FieldErrorJob {
  Field field;
  Plane distances, beyond;  // Of ContourDistanceJob
  double scale;
  Limits limits;
  bool givesExact;  // The target gets the value that each sample should have, and else its error in pixels
  Plane target;     // f32
  Plane totals;
};
void fieldError(const FieldErrorJob& job);

// The length of the field's gradient, by central differences, times `gain`.
struct GradientJob {
  Field field;
  double gain;
  Plane target;  // f32
};
void gradient(const GradientJob& job);

// Bilinear fetches from the field, and a smoothstep over one target pixel at each border between colours.
struct ShadeJob {
  Field field;
  double gain;    // From values to texels, positive inside
  double factor;  // Target pixels per texel
  int left, top;  // Where the target starts in the whole result
  bool nearest;
  double outline, glow;      // In texels
  Table<uint32_t> colours;   // Background, glow, outline and fill
  Plane target;              // u8 RGB
};
void shade(const ShadeJob& job);

// The rest paint a pane's u8 RGBA, as RenderJob does.

// Paints over the pixels whose sample is `invalid`.
struct PaintInvalidJob {
  RenderLayer layer;
  double invalid;
  uint32_t invalidColour;
  Plane target;
};
void paintInvalid(const PaintInvalidJob& job);

// Labels are as for CountLabelsJob. Ids go round the palette.
struct PaintLabelsJob {
  int count;
  RenderLayer layers[3];
  Table<uint32_t> palette;
  double invalid;  // NaN for none
  uint32_t backgroundColour, invalidColour;
  bool outlines;
  bool clear;  // For laying over a picture: label 0 and `invalid` are transparent, and the rest has this opacity
  int opacity;
  Plane target;
};
void paintLabels(const PaintLabelsJob& job);

// The direction picks a colour of the wheel, which fades to white as the length goes from `longest` to 0.
struct PaintVectorsJob {
  RenderLayer across, down;
  Table<uint32_t> wheel;  // A whole turn, from +x towards +y
  double longest;
  double invalid;  // NaN for none
  uint32_t invalidColour;
  int arrowSpacing;  // 0 for no arrows
  int arrowLeft, arrowTop;  // Where a square of the arrows' grid starts
  Plane target;
};
void paintVectors(const PaintVectorsJob& job);

}  // namespace ps::data
