// Resizes planes that follow one another in a file. zimg has no threads, so each of ours gets a band of rows.
#include <zimg++.hpp>

#include <vector>

#include "harness.h"

namespace {

const std::map<std::string, zimg_pixel_type_e> kTypes = {
    {"u8", ZIMG_PIXEL_BYTE}, {"u16", ZIMG_PIXEL_WORD}, {"f32", ZIMG_PIXEL_FLOAT}};
const std::map<std::string, zimg_resample_filter_e> kFilters = {
    {"linear", ZIMG_RESIZE_BILINEAR}, {"cubic", ZIMG_RESIZE_BICUBIC}, {"lanczos", ZIMG_RESIZE_LANCZOS}};

struct Planes {
  zimgxx::zimage_format format;
  size_t rowBytes, pitch, rows;
  char* data;

  Planes(const Arguments& arguments, const char* width, const char* height) {
    format.width = arguments.whole(width), format.height = arguments.whole(height);
    format.pixel_type = kTypes.at(arguments.text("type"));
    format.pixel_range = ZIMG_RANGE_FULL;
    rowBytes = format.width * std::stoi(arguments.text("type").substr(1)) / 8;
    pitch = (rowBytes + 63) / 64 * 64, rows = format.height * arguments.whole("channels");
    data = allocate(pitch * rows);
  }

  template <class Buffer>
  Buffer from(size_t row) const {
    Buffer buffer;
    buffer.plane[0] = {data + row * pitch, ptrdiff_t(pitch), ZIMG_BUFFER_MAX};
    return buffer;
  }
};

struct Band {
  unsigned top;
  zimgxx::FilterGraph graph;
  char* scratch;
};

Band bandOf(const Arguments& arguments, const Planes& source, const Planes& target, unsigned top, unsigned bottom) {
  zimgxx::zfilter_graph_builder_params how;
  how.resample_filter = kFilters.at(arguments.text("filter"));
  if (how.resample_filter == ZIMG_RESIZE_BICUBIC) how.filter_param_a = 0, how.filter_param_b = 0.5;
  if (how.resample_filter == ZIMG_RESIZE_LANCZOS) how.filter_param_a = 4;
  how.cpu_type = arguments.text("instructions") == "AVX3" ? ZIMG_CPU_AUTO_64B : ZIMG_CPU_AUTO;
  zimgxx::zimage_format from = source.format, to = target.format;
  const double shift = arguments.number("shift"), scale = double(from.height) / to.height;
  from.active_region = {-shift, top * scale - shift, double(from.width), (bottom - top) * scale};
  to.height = bottom - top;
  zimgxx::FilterGraph graph = zimgxx::FilterGraph::build(from, to, &how);
  char* scratch = allocate(graph.get_tmp_size());
  return {top, std::move(graph), scratch};
}

}  // namespace

int main(int count, char** words) {
  const Arguments arguments(count, words);
  const Planes source(arguments, "width", "height"), target(arguments, "targetWidth", "targetHeight");
  std::ifstream input(arguments.text("input"), std::ios::binary);
  for (size_t row = 0; row < source.rows; row++) input.read(source.data + row * source.pitch, source.rowBytes);

  const int threads = arguments.whole("threads"), channels = arguments.whole("channels"), height = target.format.height;
  std::vector<Band> bands;
  for (int i = 0; i < threads; i++)
    bands.push_back(bandOf(arguments, source, target, height * i / threads, height * (i + 1) / threads));
  printFastest(arguments, [&] {
#pragma omp parallel for num_threads(threads)
    for (const Band& band : bands)
      for (int c = 0; c < channels; c++)
        band.graph.process(source.from<zimgxx::zimage_buffer_const>(c * source.format.height),
                           target.from<zimgxx::zimage_buffer>(c * height + band.top), band.scratch);
  });

  std::ofstream output(arguments.text("output"), std::ios::binary);
  for (size_t row = 0; row < target.rows; row++) output.write(target.data + row * target.pitch, target.rowBytes);
}
