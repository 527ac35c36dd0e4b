// What an ICC profile says of colours, by Little CMS.
#pragma once
#include "core/plane.h"

namespace ps::codecs {

// The XYZ under D50 of `side` evenly spaced values on each of the profile's 1, 3 or 4 axes, the first varying fastest.
// The intent is relative colorimetric, with black point compensation. It throws Damaged if the profile cannot say.
struct ProfileJob {
  Table<uint8_t> profile;
  int axes, side;
  Plane target;  // Three f32 channels; a row for each run of the first axis
};

void sampleProfile(const ProfileJob& job);

}  // namespace ps::codecs
