#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>
#include <ImfStandardAttributes.h>

#include "codecs/encoders.h"
#include "codecs/exr_library.h"

namespace ps::codecs {
namespace {

struct Output : Imf::OStream, ExrStream {
  explicit Output(File file) : OStream(""), ExrStream{file} {}
  void write(const char* source, int bytes) override {
    advance(bytes, [&] { file.write(source, bytes, position); });
  }
  uint64_t tellp() override { return position; }
  void seekp(uint64_t to) override { position = to; }
};

Imath::Box2i boxOf(ExrWindow window) { return {{window.x, window.y}, {window.x + window.width - 1, window.y + window.height - 1}}; }

}  // namespace

void encodeExr(File target, const ExrImage& image) {
  configureExr();
  Imf::Header header(boxOf(image.display), boxOf(image.data));
  if (image.primaries) {
    const auto& p = *image.primaries;
    Imf::addChromaticities(header, Imf::Chromaticities({p[0], p[1]}, {p[2], p[3]}, {p[4], p[5]}, {p[6], p[7]}));
  }
  Imf::FrameBuffer buffer;
  for (const auto& [name, samples] : image.channels) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice::Make(Imf::FLOAT, samples.data, header.dataWindow(), samples.channels * sizeof(float), samples.pitch));
  }
  Output output(target);
  try {
    Imf::OutputFile file(output, header);
    file.setFrameBuffer(buffer);
    file.writePixels(image.data.height);
  } catch (const Iex::BaseExc&) {
    if (!output.fault) throw;
  }
  // The file's destructor writes its index, and hides any failure.
  if (output.fault) std::rethrow_exception(output.fault);
}

}  // namespace ps::codecs
