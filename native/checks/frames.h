// All that a clip's verdict needs of each frame, for many frames in one call and while each is in the processor's cache.
#pragma once
#include <vector>

#include "core/jobs.h"

namespace ps::checks {

constexpr int kSketchLength = 128;

struct FramesJob {
  struct Part {
    int wanted;        // A bit for each channel to compare
    int across, down;  // Pixels of the picture per sample
    Plane mask;        // Optional, u8, of the plane's size
  };
  struct Pair {
    Plane actual, reference;  // One size, type and channel count
  };
  int width, height;        // Of the picture
  Plane mask;               // Optional, u8, of the picture's size
  std::vector<Part> parts;  // One for each plane
  std::vector<Pair> pairs;  // For each frame, one for each part
  // A row for each frame: the number of pixels that changed, padded to kNormsColumns, and then every channel's norms.
  Plane totals;
  // A row of f32 for each frame: a sketch of the actual's first plane, and one of the reference's. A sketch adds up
  // samples under random signs, so the squared distance of two estimates that of the frames, whichever two they are.
  Plane sketches;
};

void measureFrames(const FramesJob& job);

}  // namespace ps::checks
