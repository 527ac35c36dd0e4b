// Gives each component as stored: not upsampled, and not converted.
#include <csetjmp>
#include <cstdio>
#include <cstring>

#include "codecs/jpeg_markers.h"
#include "core/parallel.h"

#include <jpeglib.h>
// jerror.h needs the configuration that jpeglib.h brings.
#include <jerror.h>

namespace ps::codecs {
namespace {

// Each scan walks the whole image, so a small file with thousands would hang us. Real files have about ten.
constexpr int kMaxScans = 100;

struct Reader : jpeg_decompress_struct {
  jpeg_error_mgr errors;
  jpeg_progress_mgr monitor;
  std::jmp_buf escape;

  Reader() : jpeg_decompress_struct{} {
    err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr info) { std::longjmp(of(info).escape, 1); };
    // After most warnings the library would invent pixels.
    errors.emit_message = [](j_common_ptr info, int level) {
      const int code = info->err->msg_code;
      const bool harmless = code == JWRN_JFIF_MAJOR || code == JWRN_BOGUS_ICC || code == JWRN_NOT_SEQUENTIAL ||
                            (code == JWRN_EXTRANEOUS_DATA && of(info).input_scan_number == 0);
      if (level < 0 && !harmless) info->err->error_exit(info);
    };
    monitor.progress_monitor = [](j_common_ptr info) {
      if (of(info).input_scan_number > kMaxScans) info->err->error_exit(info);
    };
  }
  ~Reader() { jpeg_destroy_decompress(this); }
  static Reader& of(j_common_ptr info) { return *static_cast<Reader*>(reinterpret_cast<j_decompress_ptr>(info)); }

  // The library leaves `calls` by a long jump, so they must hold nothing that needs destroying.
  template <class Calls>
  void run(Calls calls) {
    if (setjmp(escape) == 0) return calls();
    if (input_scan_number > kMaxScans) throw Unsupported("it has over " + std::to_string(kMaxScans) + " scans");
    if (errors.msg_code == JWRN_JPEG_EOF) throw Damaged(kCutShort);
    if (errors.msg_code == JERR_OUT_OF_MEMORY) throw std::bad_alloc();
    if (errors.msg_code == JERR_BAD_PRECISION)
      throw Unsupported("it is a " + std::to_string(data_precision) + "-bit JPEG, and only 8-bit ones are supported");
    char message[JMSG_LENGTH_MAX];
    errors.format_message(reinterpret_cast<j_common_ptr>(this), message);
    if (errors.msg_code == JERR_SOF_UNSUPPORTED || errors.msg_code == JERR_NO_BACKING_STORE) throw Unsupported(message);
    throw Damaged(message);
  }
};

const char* modelOf(J_COLOR_SPACE space) {
  switch (space) {
    case JCS_GRAYSCALE: return "grey";
    case JCS_RGB: return "rgb";
    case JCS_YCbCr: return "ycbcr";
    case JCS_CMYK: return "cmyk";
    case JCS_YCCK: return "ycck";
    default: return "unknown";
  }
}

void readMarkers(const Reader& reader, Facts& facts) {
  constexpr size_t kExifPrefix = 6, kIccPrefix = 14;
  Bytes profile;
  for (auto* marker = reader.marker_list; marker; marker = marker->next) {
    const uint8_t *data = marker->data, *end = data + marker->data_length;
    if (marker->data_length > kExifPrefix && !std::memcmp(data, "Exif", 5))
      facts.try_emplace("exif", Bytes(data + kExifPrefix, end));
    if (marker->data_length > kIccPrefix && !std::memcmp(data, "ICC_PROFILE", 12))
      profile.insert(profile.end(), data + kIccPrefix, end);
  }
  if (!profile.empty()) facts["icc"] = profile;
}

void readHeader(Reader& reader, const WholeFile& file) {
  reader.run([&] {
    jpeg_create_decompress(&reader);
    reader.progress = &reader.monitor;
    jpeg_mem_src(&reader, file.data(), file.size);
    jpeg_save_markers(&reader, JPEG_APP0 + 1, 0xffff);
    jpeg_save_markers(&reader, JPEG_APP0 + 2, 0xffff);
    jpeg_read_header(&reader, TRUE);
  });
  checkSize(reader.image_width, reader.image_height);
  if (reader.num_components > 4) throw Unsupported("it has over 4 components");
}

size_t pitchOf(const jpeg_component_info& component) { return component.width_in_blocks * DCTSIZE; }

}  // namespace

Survey surveyJpeg(File file) {
  const JpegExtent extent = walkJpeg(file);
  const WholeFile header(file.part(0, extent.headerEnd));
  Reader reader;
  readHeader(reader, header);
  Survey survey;
  survey.facts = {{"width", double(reader.image_width)},
                  {"height", double(reader.image_height)},
                  {"model", modelOf(reader.jpeg_color_space)},
                  {"progressive", double(reader.progressive_mode)},
                  {"manyScans", double(reader.progressive_mode || reader.comps_in_scan < reader.num_components)},
                  {"end", double(extent.end)},
                  {"embedded", extent.embedded}};
  if (extent.index) survey.facts["index"] = double(extent.index);
  readMarkers(reader, survey.facts);
  size_t blocks = 0;
  for (int c = 0; c < reader.num_components; c++) {
    const jpeg_component_info& component = reader.comp_info[c];
    blocks += size_t{component.width_in_blocks} * component.height_in_blocks;
    survey.items.push_back({{"across", double(reader.max_h_samp_factor) / component.h_samp_factor},
                            {"down", double(reader.max_v_samp_factor) / component.v_samp_factor},
                            {"pitch", double(pitchOf(component))}});
  }
  // Huffman coding spends a bit on each block at the least.
  if (!reader.arith_code && blocks / 8 > extent.end - extent.headerEnd) throw Damaged(kCutShort);
  return survey;
}

Decoded decodeJpeg(File source) {
  const WholeFile file(source);
  Reader reader;
  readHeader(reader, file);

  Decoded decoded;
  const int groupRows = reader.max_v_samp_factor * DCTSIZE;
  const size_t groups = (reader.image_height + groupRows - 1) / groupRows;
  for (int c = 0; c < reader.num_components; c++)
    decoded.parts.emplace_back(pitchOf(reader.comp_info[c]), groups * reader.comp_info[c].v_samp_factor * DCTSIZE);

  bool everyComponentCame = true;
  reader.run([&] {
    reader.raw_data_out = TRUE;
    reader.out_color_space = reader.jpeg_color_space;
    jpeg_start_decompress(&reader);
    JSAMPROW rows[4][MAX_SAMP_FACTOR * DCTSIZE];
    JSAMPARRAY components[] = {rows[0], rows[1], rows[2], rows[3]};
    for (size_t group = 0; group < groups; group++) {
      stopIfCancelled();
      for (int c = 0; c < reader.num_components; c++) {
        const int count = reader.comp_info[c].v_samp_factor * DCTSIZE;
        for (int y = 0; y < count; y++) rows[c][y] = decoded.parts[c].row(group * count + y);
        everyComponentCame &= reader.comp_info[c].quant_table != nullptr;
      }
      jpeg_read_raw_data(&reader, components, groupRows);
    }
  });
  if (!everyComponentCame) throw Damaged("one of its components has no scan");
  return decoded;
}

}  // namespace ps::codecs
