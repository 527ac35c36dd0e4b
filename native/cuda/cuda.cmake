# A cubin also runs on later GPUs of its own major version; the PTX serves all that follow.
if(NOT CMAKE_CUDA_ARCHITECTURES)
  execute_process(COMMAND ${CMAKE_CUDA_COMPILER} --list-gpu-code OUTPUT_VARIABLE KNOWN)
  foreach(ARCHITECTURE 75 80 90 100 120)
    if(KNOWN MATCHES "sm_${ARCHITECTURE}")
      list(APPEND CMAKE_CUDA_ARCHITECTURES ${ARCHITECTURE}-real)
    endif()
  endforeach()
  list(APPEND CMAKE_CUDA_ARCHITECTURES 75-virtual)
endif()
enable_language(CUDA)
# Debian 12 has CMake 3.25.1, one release short of knowing this flag.
set(CMAKE_CUDA20_STANDARD_COMPILE_OPTION -std=c++20)
set(CMAKE_CUDA20_EXTENSION_COMPILE_OPTION -std=c++20)

file(GLOB CUDA_SOURCES CONFIGURE_DEPENDS ${CMAKE_CURRENT_LIST_DIR}/*.cu)
target_sources(planescope PRIVATE ${CUDA_SOURCES})
set_target_properties(planescope PROPERTIES
  CUDA_ARCHITECTURES "${CMAKE_CUDA_ARCHITECTURES}" CUDA_STANDARD 20 CUDA_RUNTIME_LIBRARY Static
  CUDA_VISIBILITY_PRESET hidden)
target_compile_definitions(planescope PRIVATE PLANESCOPE_CUDA)
target_compile_options(planescope PRIVATE
  $<$<COMPILE_LANGUAGE:CUDA>:--fmad=false --expt-relaxed-constexpr --threads=0 -Xfatbin=-compress-all>)
