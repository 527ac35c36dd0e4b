pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libjpeg libtiff-4 libwebp libzstd OpenEXR lcms2)
find_package(GIF 5 REQUIRED)
target_link_libraries(planescope PRIVATE PkgConfig::CODECS GIF::GIF ${CMAKE_DL_LIBS})

# libjxl is not linked, but loaded on first use. Its name has its version without the patch number.
pkg_check_modules(JXL REQUIRED libjxl>=0.7)
string(REGEX MATCH "^0\\.[0-9]+|^[0-9]+" JXL_ABI ${JXL_VERSION})
set_source_files_properties(codecs/jxl.cpp PROPERTIES INCLUDE_DIRECTORIES "${JXL_INCLUDE_DIRS}"
  COMPILE_DEFINITIONS "PS_JXL_LIBRARY=\"libjxl.so.${JXL_ABI}\";$<$<VERSION_LESS:${JXL_VERSION},0.9>:PS_JXL_BEFORE_0_9>")
