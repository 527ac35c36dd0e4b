#include <algorithm>
#include <csetjmp>
#include <cstdio>
#include <cstdlib>

#include "codecs/encoders.h"
#include "core/parallel.h"

#include <jpeglib.h>

namespace ps::codecs {
namespace {

struct Writer : jpeg_compress_struct {
  jpeg_error_mgr errors;
  jpeg_destination_mgr output;
  std::jmp_buf escape;
  File file;
  size_t written = 0;
  std::vector<uint8_t> buffer = std::vector<uint8_t>(1 << 18);

  explicit Writer(File target) : jpeg_compress_struct{}, file(target) {
    err = jpeg_std_error(&errors);
    errors.error_exit = [](j_common_ptr info) { std::longjmp(of(j_compress_ptr(info)).escape, 1); };
    output.init_destination = [](j_compress_ptr info) { of(info).flush(0); };
    output.empty_output_buffer = [](j_compress_ptr info) -> boolean { return of(info).flush(of(info).buffer.size()), TRUE; };
    output.term_destination = [](j_compress_ptr info) { of(info).flush(of(info).buffer.size() - info->dest->free_in_buffer); };
  }
  ~Writer() { jpeg_destroy_compress(this); }
  static Writer& of(j_compress_ptr info) { return *static_cast<Writer*>(info); }

  // No exception may pass through the library, so a failure waits for the end.
  std::exception_ptr failure;
  void flush(size_t bytes) noexcept {
    try {
      if (!failure) file.write(buffer.data(), bytes, written);
    } catch (...) {
      failure = std::current_exception();
    }
    written += bytes;
    output.next_output_byte = buffer.data();
    output.free_in_buffer = buffer.size();
  }

  // The library leaves `calls` by a long jump, so they must hold nothing that needs destroying.
  template <class Calls>
  void run(Calls calls) {
    if (setjmp(escape) == 0) return calls();
    char message[JMSG_LENGTH_MAX];
    errors.format_message(j_common_ptr(this), message);
    throw std::runtime_error(message);
  }
};

void start(Writer& writer, const JpegImage& image, bool isPlanar) {
  const Plane& first = image.planes[0];
  jpeg_create_compress(&writer);
  writer.dest = &writer.output;
  writer.image_width = first.width;
  writer.image_height = first.height;
  writer.input_components = isPlanar ? 3 : first.channels;
  writer.in_color_space = isPlanar ? JCS_YCbCr : first.channels == 3 ? JCS_RGB : JCS_GRAYSCALE;
  jpeg_set_defaults(&writer);
  jpeg_set_quality(&writer, image.quality, TRUE);
  writer.comp_info[0].h_samp_factor = image.across;
  writer.comp_info[0].v_samp_factor = image.down;
  writer.raw_data_in = isPlanar;
  jpeg_start_compress(&writer, TRUE);
  if (!image.exif.empty()) jpeg_write_marker(&writer, JPEG_APP0 + 1, image.exif.data(), image.exif.size());
  if (!image.profile.empty()) jpeg_write_icc_profile(&writer, image.profile.data(), image.profile.size());
}

// The library takes whole blocks, so the last column and row are repeated in `scratch`.
void writePlanes(Writer& writer, const JpegImage& image, uint8_t* scratch) {
  JSAMPROW rows[3][MAX_SAMP_FACTOR * DCTSIZE];
  JSAMPARRAY components[] = {rows[0], rows[1], rows[2]};
  for (int group = 0; writer.next_scanline < writer.image_height; group++) {
    stopIfCancelled();
    uint8_t* next = scratch;
    for (int c = 0; c < 3; c++) {
      const Plane& plane = image.planes[c];
      const int count = writer.comp_info[c].v_samp_factor * DCTSIZE, width = writer.comp_info[c].width_in_blocks * DCTSIZE;
      for (int y = 0; y < count; y++, next += width) {
        const uint8_t* row = plane.row<uint8_t>(std::min(group * count + y, plane.height - 1));
        std::fill(std::copy_n(row, plane.width, next), next + width, row[plane.width - 1]);
        rows[c][y] = next;
      }
    }
    jpeg_write_raw_data(&writer, components, image.down * DCTSIZE);
  }
}

void writeRows(Writer& writer, const Plane& plane) {
  for (int y = 0; y < plane.height; y++) {
    stopIfCancelled();
    JSAMPROW row = plane.row<uint8_t>(y);
    jpeg_write_scanlines(&writer, &row, 1);
  }
}

}  // namespace

void encodeJpeg(File file, const JpegImage& image) {
  const bool isPlanar = image.planes.size() == 3;
  std::vector<uint8_t> scratch(isPlanar * (image.planes[0].width + DCTSIZE) * (image.down + 2) * DCTSIZE);
  Writer writer(file);
  writer.run([&] {
    start(writer, image, isPlanar);
    isPlanar ? writePlanes(writer, image, scratch.data()) : writeRows(writer, image.planes[0]);
    jpeg_finish_compress(&writer);
  });
  if (writer.failure) std::rethrow_exception(writer.failure);
}

}  // namespace ps::codecs
