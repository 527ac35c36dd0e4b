// The formats that code runs of pixels. None states its length, so a survey walks the runs to find their `end`.
#pragma once
#include "codecs/decoded.h"

namespace ps::codecs {

struct RunShape {
  int width, height, pixelBytes;
  size_t pixels() const { return size_t(width) * height; }
};

// `file` starts at the first run. The pixels come as they are stored.
Survey surveyTga(File file, RunShape shape);
Decoded decodeTga(File file, RunShape shape);

// `file` starts at the first row. Each pixel becomes three floats.
Survey surveyRadiance(File file, RunShape shape);
Decoded decodeRadiance(File file, RunShape shape);

// `file` starts at the header.
Survey surveyQoi(File file, RunShape shape);
Decoded decodeQoi(File file, RunShape shape);

// `file` is one frame, from its image descriptor on. It gives palette indices, with the rows in order.
Decoded decodeGif(File file, RunShape shape);

inline Survey endingAt(size_t end) { return {{{"end", double(end)}}, {}}; }

}  // namespace ps::codecs
