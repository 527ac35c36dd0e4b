#include <ImfChannelList.h>
#include <ImfFrameBuffer.h>
#include <ImfHeader.h>
#include <ImfIO.h>
#include <ImfInputPart.h>
#include <ImfMultiPartInputFile.h>
#include <ImfPartType.h>
#include <ImfStandardAttributes.h>
#include <ImfThreading.h>

#include <Iex.h>
#include <sstream>

#include "codecs/decoded.h"
#include "codecs/exr_library.h"

namespace ps::codecs {
namespace {

constexpr size_t kMaxChannels = 1024;

struct Input : Imf::IStream, ExrStream {
  explicit Input(File file) : IStream(""), ExrStream{file} {}
  bool read(char* target, int bytes) override {
    advance(bytes, [&] {
      if (bytes < 0 || position > INT64_MAX || file.readSome(target, bytes, position) < size_t(bytes)) throw Damaged(kCutShort);
    });
    return true;
  }
  uint64_t tellg() override { return position; }
  void seekg(uint64_t to) override { position = to; }
};

template <class... Values>
std::string spaced(Values... values) {
  std::ostringstream text;
  ((text << ' ' << values), ...);
  return text.str().substr(1);
}

Facts factsOf(const Imf::Header& header) {
  static const char* const kCompressions[] = {"none", "RLE", "ZIPS", "ZIP", "PIZ", "PXR24", "B44", "B44A", "DWAA", "DWAB"};
  const auto corners = [](const Imath::Box2i& box) { return spaced(box.min.x, box.min.y, "to", box.max.x, box.max.y); };
  Facts facts = {{"dataWindow", corners(header.dataWindow())}, {"displayWindow", corners(header.displayWindow())}};
  facts["compression"] = size_t(header.compression()) < std::size(kCompressions) ? kCompressions[header.compression()] : "other";
  if (Imf::hasChromaticities(header)) {
    const Imf::Chromaticities& c = Imf::chromaticities(header);
    facts["chromaticities"] = spaced(c.white.x, c.white.y, c.red.x, c.red.y, c.green.x, c.green.y, c.blue.x, c.blue.y);
  }
  return facts;
}

Decoded decodePart(Imf::MultiPartInputFile& file, int index) {
  const Imf::Header& header = file.header(index);
  if (header.hasType() && Imf::isDeepData(header.type())) throw Unsupported("it holds deep data");
  const Imath::Box2i window = header.dataWindow();
  const int64_t width = int64_t{window.max.x} - window.min.x + 1, height = int64_t{window.max.y} - window.min.y + 1;
  checkSize(width, height);
  if (!file.partComplete(index)) throw Damaged(kCutShort);

  Decoded decoded{{}, factsOf(header)};
  decoded.facts.insert({{"width", double(width)}, {"height", double(height)}});
  Imf::FrameBuffer buffer;
  for (auto item = header.channels().begin(); item != header.channels().end(); ++item) {
    if (decoded.parts.size() == kMaxChannels) throw Unsupported("it has over 1024 channels");
    const Imf::Channel& channel = item.channel();
    Rows& rows = decoded.parts.emplace_back(width / channel.xSampling * 4, height / channel.ySampling);
    rows.facts = {{"name", item.name()},
                  {"word", channel.type == Imf::UINT ? "u32" : channel.type == Imf::HALF ? "f16" : "f32"},
                  {"across", double(channel.xSampling)},
                  {"down", double(channel.ySampling)}};
    buffer.insert(item.name(), Imf::Slice::Make(channel.type == Imf::UINT ? Imf::UINT : Imf::FLOAT, rows.data, window, 4,
                                                rows.pitch, channel.xSampling, channel.ySampling));
  }
  if (decoded.parts.empty()) throw Damaged("it has no channels");
  Imf::InputPart part(file, index);
  part.setFrameBuffer(buffer);
  part.readPixels(window.min.y, window.max.y);
  return decoded;
}

}  // namespace

Decoded decodeExr(File source, int frame) {
  configureExr();
  Input input(source);
  try {
    Imf::MultiPartInputFile file(input, Imf::globalThreadCount(), false);
    Decoded decoded = frame < file.parts() ? decodePart(file, frame) : Decoded{};
    decoded.facts["parts"] = double(file.parts());
    return decoded;
  } catch (const Iex::BaseExc& error) {
    if (input.fault) std::rethrow_exception(input.fault);
    // Messages start with a sentence about the stream's name, which is empty.
    const std::string message = error.what();
    const size_t name = message.rfind("\"\". ");
    throw Damaged(name == std::string::npos ? message : message.substr(name + 4));
  } catch (const std::logic_error& error) {
    throw Damaged(error.what());
  }
}

}  // namespace ps::codecs
