// JPEG XL. Its library is large, so it is loaded with the first such file.
#pragma once
#include "codecs/decoded.h"

namespace ps::codecs {

// An item for each extra channel.
Survey surveyJxl(File file);

struct JxlRequest {
  int frame, channels;
  SampleType type;
  // With one, the result is that extra channel alone.
  int extra = -1;
};
// Integers fill their type, whatever the file's depth.
Decoded decodeJxl(File file, JxlRequest request);

}  // namespace ps::codecs
