// The kernels behind verdicts. They run on the CPU only, and give the same result on every processor and thread count.
#pragma once
#include "core/plane.h"

namespace ps::checks {

// What a map of changes, a u8 plane of the picture's size, says of each pixel.
enum Change : uint8_t { kSame, kChanged, kAntialiased, kImperceptible, kShifted, kChangeKinds };

// Marks as changed the pixels over each sample that differs. NaN equals NaN.
struct MarkJob {
  Plane actual, reference;  // One size, type and channel count
  int wanted;               // A bit for each channel to compare
  int across, down;         // Pixels of the picture per sample
  bool clear;               // The map holds nothing yet
  Plane mask;               // Optional, u8, of the map's size; pixels count where it is not 0
  Plane map;
};

// Two pictures as a display gets them, and their map of changes.
struct SeenPair {
  Plane actual, reference;  // Grey, grey and alpha, RGB or RGBA, of the map's size
  Limits range;             // Black and white
  bool premultiplied;
  Plane map;
};

// Excuses changed pixels that nobody would see, and those that only smooth an edge differently.
struct PerceiveJob : SeenPair {
  double threshold;
  bool antialiasing;
};

enum RegionColumn { kLeft, kTop, kWidth, kHeight, kPixels, kRegionColumns };

// Marks as shifted the imperceptible pixels of each sizeable area that moved in one direction. An area is made of
// touching 8x8 cells whose mean colour moved visibly, and most of whose pixels went the same way.
struct ShiftsJob : SeenPair {
  double visible;       // A distance, like the threshold
  int64_t leastPixels;  // Of a sizeable area, in solid blocks of 4x4
  Plane mask;           // Optional, as it was for marking
  Plane count;          // The number of areas
  Plane areas;          // A row for each of the largest: RegionColumns, and the mean move of R, G, B and alpha
};

// Groups changed and shifted pixels that lie in touching 8x8 cells.
struct RegionsJob {
  Plane map;
  Plane counts;   // The pixels of each Change, and then the number of regions
  Plane regions;  // A row for each of the largest, as far as there are any
};

// Wang and others' SSIM under an 11x11 Gaussian of sigma 1.5, with population variances, over whole windows.
struct SsimJob {
  Channel actual, reference;
  Limits range;
  Plane mask;    // Optional. Samples outside it count as equal, and windows centred there are left out
  Plane totals;  // The sum over windows, and their number
};

// Indices into a palette: shades of the backdrop, the same again for outside the mask, and three kinds of change.
// Few shades keep the backdrop legible, and its file small and quick to write.
constexpr uint8_t kShades = 8, kChangedColour = 2 * kShades, kAntialiasedColour = kChangedColour + 1, kShiftedColour = kChangedColour + 2;

struct PaintJob {
  Channel backdrop;
  Limits range;
  Plane map, mask;
  Plane target;
};

void markChanges(const MarkJob& job);
void perceive(const PerceiveJob& job);
void findShifts(const ShiftsJob& job);
void findRegions(const RegionsJob& job);
void ssim(const SsimJob& job);
void paintChanges(const PaintJob& job);

}  // namespace ps::checks
