cmake_minimum_required(VERSION 3.22)
project(planescope LANGUAGES CXX)

# Set-up decides this, after trying nvcc. Here, ON without a working nvcc is an error.
option(PLANESCOPE_CUDA "Build the CUDA backend" ON)
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)

find_package(Threads REQUIRED)
find_package(PkgConfig REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

file(GLOB SOURCES CONFIGURE_DEPENDS core/*.cpp cpu/*.cpp checks/*.cpp data/*.cpp sheets/*.cpp codecs/*.cpp binding/*.cpp)
add_library(planescope MODULE ${SOURCES})
set_target_properties(planescope PROPERTIES
  PREFIX "" SUFFIX ".node" LIBRARY_OUTPUT_DIRECTORY "${CMAKE_BINARY_DIR}/Release" BUILD_RPATH "$ORIGIN")

set(PACKAGES "${CMAKE_CURRENT_SOURCE_DIR}/../node_modules")
target_include_directories(planescope PRIVATE .)
target_include_directories(planescope SYSTEM PRIVATE ${PACKAGES}/node-addon-api ${PACKAGES}/node-api-headers/include)
target_compile_definitions(planescope PRIVATE
  NAPI_VERSION=8 NODE_ADDON_API_CPP_EXCEPTIONS_ALL NAPI_CPP_EXCEPTIONS NODE_API_NO_EXTERNAL_BUFFERS_ALLOWED
  NODE_API_SWALLOW_UNTHROWABLE_EXCEPTIONS)
# Only an explicit fma() fuses, so that every processor and both backends round alike.
target_compile_options(planescope PRIVATE
  $<$<COMPILE_LANGUAGE:CXX>:-Wall -Wextra -ffp-contract=off -fno-math-errno -fno-trapping-math>)
# Otherwise GCC puts the table look-ups of core/light.h under branches, and then makes no vectors of them.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  set_source_files_properties(cpu/render.cpp cpu/tone.cpp PROPERTIES COMPILE_OPTIONS -fno-tree-pre)
endif()
# Electron carries its own copies of some codec libraries; ours must not meet them.
target_link_options(planescope PRIVATE -Wl,--exclude-libs,ALL -Wl,-Bsymbolic -Wl,--as-needed -Wl,--disable-new-dtags)
# Node.js unloads an addon with the last worker that loaded it, but our threads stay.
target_link_options(planescope PRIVATE -Wl,-z,nodelete)
target_link_libraries(planescope PRIVATE PkgConfig::HIGHWAY Threads::Threads)

include(codecs/codecs.cmake)

if(PLANESCOPE_CUDA)
  include(cuda/cuda.cmake)
endif()
