#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfIO.h>
#include <ImfOutputFile.h>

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

}  // namespace

void encodeExr(File target, const std::vector<NamedChannel>& channels) {
  configureExr();
  const Channel& first = channels[0].samples;
  Imf::Header header(first.width, first.height);
  Imf::FrameBuffer buffer;
  for (const auto& [name, samples] : channels) {
    header.channels().insert(name, Imf::Channel(Imf::FLOAT));
    buffer.insert(name, Imf::Slice(Imf::FLOAT, reinterpret_cast<char*>(samples.data), samples.channels * sizeof(float), samples.pitch));
  }
  Output output(target);
  try {
    Imf::OutputFile file(output, header);
    file.setFrameBuffer(buffer);
    file.writePixels(first.height);
  } catch (const Iex::BaseExc&) {
    if (!output.fault) throw;
  }
  // The file's destructor writes its index, and hides any failure.
  if (output.fault) std::rethrow_exception(output.fault);
}

}  // namespace ps::codecs
