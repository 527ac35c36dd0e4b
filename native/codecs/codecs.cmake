pkg_check_modules(CODECS REQUIRED IMPORTED_TARGET libdeflate libjpeg libtiff-4 libwebp OpenEXR lcms2)
target_link_libraries(planescope PRIVATE PkgConfig::CODECS)
