appId: org.planescope.Planescope
copyright: Copyright (c) 2027 the Planescope authors
directories:
  output: release
  buildResources: assets

# The bundles hold every dependency, and the addon uses Node-API, so nothing is installed or rebuilt.
files:
  - "!node_modules"
  - out
  - assets
  - build/Release/planescope.node
  - build/Release/*.so*
asarUnpack:
  - build/Release/*
npmRebuild: false
electronLanguages: [en-GB, en-US]

extraFiles:
  - { from: scripts/package/planescope, to: planescope }
  - { from: docs, to: docs }
  - { from: LICENSE, to: licences/planescope.txt }
  - { from: build/Release/licences.txt, to: licences/addon.txt }
  - { from: out/main/licences.md, to: licences/main.md }
  - { from: out/renderer/licences.md, to: licences/window.md }

electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
  grantFileProtocolExtraPrivileges: false

fileAssociations:
  - { ext: planescope, name: Planescope workspace, mimeType: application/x-planescope-workspace }
  - { ext: npy, name: NumPy array, mimeType: application/x-npy }
  - { ext: pfm, name: Portable float map, mimeType: image/x-pfm }
  - { ext: y4m, name: YUV4MPEG2 video, mimeType: video/x-yuv4mpeg }
  - { ext: yuv, name: Raw video, mimeType: video/x-raw-yuv }

linux:
  target: [tar.gz, AppImage, deb]
  executableName: planescope-window
  executableArgs: ["%F"]
  syncDesktopName: true
  icon: assets/icon
  category: Graphics
  synopsis: See what is really in your image buffers
  maintainer: The Planescope authors
  mimeTypes:
    - image/png
    - image/jpeg
    - image/tiff
    - image/webp
    - image/bmp
    - image/avif
    - image/heif
    - image/jxl
    - image/gif
    - image/qoi
    - image/ktx2
    - image/dpx
    - image/vnd.radiance
    - image/x-dds
    - image/x-tga
    - image/x-adobe-dng
    - image/x-exr
    - image/x-portable-anymap
    - image/x-portable-bitmap
    - image/x-portable-graymap
    - image/x-portable-pixmap

deb:
  depends: [libgtk-3-0t64 | libgtk-3-0, libasound2t64 | libasound2, libnss3, libgbm1, libx11-xcb1, ffmpeg]
  fpm: [scripts/package/planescope=/usr/bin/planescope]

# A deb must name a home page.
extraMetadata:
  homepage: file:///opt/Planescope/docs
publish: null
