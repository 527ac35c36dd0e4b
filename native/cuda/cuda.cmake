set(ARCHITECTURES ${CMAKE_CUDA_ARCHITECTURES} $ENV{CUDAARCHS})
# For CMake's own trial of nvcc. Left unset, nvcc's default would go into the cache and pass for a choice.
set(CMAKE_CUDA_ARCHITECTURES 75)
enable_language(CUDA)
# Debian 12 has CMake 3.25.1, one release short of knowing this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

# A cubin also runs on later GPUs of its own major version; the PTX serves all that follow.
if(NOT ARCHITECTURES)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE KNOWN)
  foreach(ARCHITECTURE 75 80 90 100 120)
    if(KNOWN MATCHES "sm_${ARCHITECTURE}")
      list(APPEND ARCHITECTURES ${ARCHITECTURE}-real)
    endif()
  endforeach()
  list(APPEND ARCHITECTURES 75-virtual)
endif()
list(REMOVE_DUPLICATES ARCHITECTURES)

# A target of its own, so that the kernels can be compiled without the rest.
file(GLOB CUDA_SOURCES CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cu)
add_library(cuda_kernels OBJECT ${CUDA_SOURCES})
set_target_properties(cuda_kernels PROPERTIES
  CUDA_ARCHITECTURES "${ARCHITECTURES}" CUDA_STANDARD 20 CUDA_VISIBILITY_PRESET hidden)
target_include_directories(cuda_kernels PRIVATE ${PROJECT_SOURCE_DIR})
target_compile_definitions(cuda_kernels PUBLIC PLANESCOPE_CUDA)
target_compile_options(cuda_kernels PRIVATE --fmad=false --expt-relaxed-constexpr --threads=0 -Xfatbin=-compress-all)

target_link_libraries(planescope PRIVATE cuda_kernels)
set_target_properties(planescope PROPERTIES CUDA_RUNTIME_LIBRARY Static)
