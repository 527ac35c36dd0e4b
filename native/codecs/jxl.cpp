#include "codecs/jxl.h"

#include <dlfcn.h>
#include <jxl/decode.h>

#include <atomic>

#include "core/parallel.h"

#define JXL(name) reinterpret_cast<decltype(&JxlDecoder##name)>(symbol("JxlDecoder" #name))
// Before 0.9, the questions about colour took a pixel format that they did not use.
#ifdef PS_JXL_BEFORE_0_9
#define ABOUT(decoder) decoder, nullptr
#else
#define ABOUT(decoder) decoder
#endif

namespace ps::codecs {
namespace {

void* symbol(const char* name) {
  static void* const library = dlopen(PS_JXL_LIBRARY, RTLD_NOW | RTLD_LOCAL);
  if (!library) throw Unsupported("JPEG XL needs " PS_JXL_LIBRARY ", which is not installed");
  return dlsym(library, name);
}

void check(JxlDecoderStatus status) {
  stopIfCancelled();
  if (status == JXL_DEC_NEED_MORE_INPUT) throw Damaged(kCutShort);
  if (status == JXL_DEC_ERROR) throw Damaged("its compressed data are corrupt");
}

JxlParallelRetCode onOurThreads(void*, void* work, JxlParallelRunInit start, JxlParallelRunFunction run, uint32_t begin, uint32_t end) {
  const int threads = threadCount();
  if (const auto status = start(work, threads)) return status;
  std::atomic<uint32_t> next = begin;
  try {
    parallelFor(threads, [&](int thread) {
      for (uint32_t task; (task = next++) < end; stopIfCancelled()) run(work, task, thread);
    });
  } catch (...) {
    return JXL_PARALLEL_RET_RUNNER_ERROR;
  }
  return 0;
}

struct Decoder {
  Decoder(File source, int events, size_t spare = 0) : file(source), handle(JXL(Create)(nullptr)) {
    if (!handle) throw std::bad_alloc();
    JXL(SubscribeEvents)(handle, events);
    JXL(SetParallelRunner)(handle, onOurThreads, nullptr);
    JXL(SetKeepOrientation)(handle, JXL_TRUE);
    JXL(SetRenderSpotcolors)(handle, JXL_FALSE);
    file.data()[file.size] = 0;
    JXL(SetInput)(handle, file.data(), file.size + spare);
  }
  ~Decoder() { JXL(Destroy)(handle); }

  JxlDecoderStatus next() {
    const JxlDecoderStatus status = JXL(ProcessInput)(handle);
    check(status);
    return status;
  }
  JxlBasicInfo header() {
    JxlBasicInfo info;
    check(JXL(GetBasicInfo)(handle, &info));
    checkSize(info.xsize, info.ysize);
    return info;
  }

  const WholeFile file;
  JxlDecoder* const handle;
};

void readChannels(Decoder& decoder, Survey& survey) {
  const JxlBasicInfo info = decoder.header();
  survey.facts = {{"width", double(info.xsize)},
                  {"height", double(info.ysize)},
                  {"colours", double(info.num_color_channels)},
                  {"bits", double(info.bits_per_sample)},
                  {"isFloat", double(info.exponent_bits_per_sample > 0)},
                  {"isXyb", double(!info.uses_original_profile)},
                  {"premultiplied", double(info.alpha_premultiplied)},
                  {"orientation", double(info.orientation)}};
  for (uint32_t index = 0; index < info.num_extra_channels; index++) {
    JxlExtraChannelInfo channel;
    check(JXL(GetExtraChannelInfo)(decoder.handle, index, &channel));
    std::string name(channel.name_length + 1, '\0');
    check(JXL(GetExtraChannelName)(decoder.handle, index, name.data(), name.size()));
    survey.items.push_back({{"kind", double(channel.type)},
                            {"name", std::string(name.c_str())},
                            {"bits", double(channel.bits_per_sample)},
                            {"isFloat", double(channel.exponent_bits_per_sample > 0)}});
  }
}

// Those of the samples that decoding gives.
void readColours(JxlDecoder* decoder, Facts& facts) {
  JxlColorEncoding colours;
  facts["hadProfile"] = double(JXL(GetColorAsEncodedProfile)(ABOUT(decoder), JXL_COLOR_PROFILE_TARGET_ORIGINAL, &colours) != JXL_DEC_SUCCESS);
  if (JXL(GetColorAsEncodedProfile)(ABOUT(decoder), JXL_COLOR_PROFILE_TARGET_DATA, &colours) == JXL_DEC_SUCCESS) {
    facts["transfer"] = double(colours.transfer_function);
    if (colours.transfer_function == JXL_TRANSFER_FUNCTION_GAMMA) facts["gamma"] = colours.gamma;
    if (colours.color_space != JXL_COLOR_SPACE_RGB) return;
    Numbers primaries;
    for (const double* xy : {colours.primaries_red_xy, colours.primaries_green_xy, colours.primaries_blue_xy, colours.white_point_xy})
      primaries.insert(primaries.end(), xy, xy + 2);
    facts["primaries"] = primaries;
  } else if (size_t bytes; JXL(GetICCProfileSize)(ABOUT(decoder), JXL_COLOR_PROFILE_TARGET_DATA, &bytes) == JXL_DEC_SUCCESS) {
    Bytes profile(bytes);
    check(JXL(GetColorAsICCProfile)(ABOUT(decoder), JXL_COLOR_PROFILE_TARGET_DATA, profile.data(), bytes));
    facts["icc"] = profile;
  }
}

}  // namespace

Survey surveyJxl(File file) {
  // The library passes over a frame's data only if pictures are asked for, and decodes those layers that it would merge.
  // It does not say whether what it passed over was all there, so it is given one byte more, which it must leave.
  Decoder decoder(file, JXL_DEC_BASIC_INFO | JXL_DEC_COLOR_ENCODING | JXL_DEC_FRAME | JXL_DEC_FULL_IMAGE, 1);
  JXL(SetCoalescing)(decoder.handle, JXL_FALSE);
  Survey survey;
  double frames = 0;
  for (JxlDecoderStatus event; (event = decoder.next()) != JXL_DEC_SUCCESS;) {
    if (event == JXL_DEC_BASIC_INFO) readChannels(decoder, survey);
    if (event == JXL_DEC_COLOR_ENCODING) readColours(decoder.handle, survey.facts);
    if (event == JXL_DEC_NEED_IMAGE_OUT_BUFFER) check(JXL(SkipCurrentFrame)(decoder.handle));
    if (event == JXL_DEC_FRAME) {
      JxlFrameHeader frame;
      check(JXL(GetFrameHeader)(decoder.handle, &frame));
      frames += frame.duration > 0 || frame.is_last;
    }
  }
  const size_t end = decoder.file.size + 1 - JXL(ReleaseInput)(decoder.handle);
  if (end > decoder.file.size) throw Damaged(kCutShort);
  survey.facts["frames"] = frames;
  survey.facts["end"] = double(end);
  return survey;
}

Decoded decodeJxl(File file, JxlRequest request) {
  Decoder decoder(file, JXL_DEC_FULL_IMAGE);
  JXL(SkipFrames)(decoder.handle, request.frame);
  if (decoder.next() != JXL_DEC_NEED_IMAGE_OUT_BUFFER) throw Damaged(kCutShort);
  const JxlBasicInfo info = decoder.header();
  const auto type = request.type == SampleType::u8 ? JXL_TYPE_UINT8 : request.type == SampleType::u16 ? JXL_TYPE_UINT16 : JXL_TYPE_FLOAT;
  const JxlPixelFormat format{uint32_t(request.channels), type, JXL_NATIVE_ENDIAN, 0};
  const size_t channelBytes = size_t{info.xsize} * sizeOf(request.type);
  const Rows colours(channelBytes * request.channels, info.ysize);
  check(JXL(SetImageOutBuffer)(decoder.handle, &format, colours.data, colours.memory->bytes()));
  const Rows wanted = request.extra < 0 ? colours : Rows(channelBytes, info.ysize);
  if (request.extra >= 0) check(JXL(SetExtraChannelBuffer)(decoder.handle, &format, wanted.data, wanted.memory->bytes(), request.extra));
  if (decoder.next() != JXL_DEC_FULL_IMAGE) throw Damaged(kCutShort);
  return {{wanted}, {}};
}

}  // namespace ps::codecs
