#!/bin/sh
# test/formats/fuzz/native.sh SECONDS [FILE...]   from the project's root
set -e
mkdir -p build
c++ -std=c++20 -O1 -fsanitize=address,undefined -fno-sanitize-recover=all -Inative -o build/fuzz-codecs \
  test/formats/fuzz/native.cpp native/codecs/*.cpp native/core/memory.cpp native/core/parallel.cpp native/core/no_device.cpp \
  -DPS_JXL_LIBRARY='"libjxl.so"' $(pkg-config --atleast-version=0.9 libjxl || echo -DPS_JXL_BEFORE_0_9) -lgif \
  $(pkg-config --cflags --libs libhwy libdeflate libjpeg libtiff-4 libwebp libzstd lcms2 OpenEXR)
ASAN_OPTIONS=allocator_may_return_null=1 exec build/fuzz-codecs "$@"
