// Exports the loops between planes and stored layouts, checking that every word lies inside its memory.
#include <cstring>

#include "binding/addon.h"
#include "binding/fields.h"
#include "binding/handles.h"
#include "codecs/packing.h"
#include "core/parallel.h"

namespace ps::binding {
namespace {

using namespace codecs;

constexpr int kMaxPlanes = 65535, kMaxSlots = 8;
constexpr int64_t kMaxStride = int64_t{1} << 40;

struct PackingJob {
  Uses uses;
  std::shared_ptr<Memory> memory;
  std::vector<StoredPlane> planes;
};

void readField(const Fields& given, Field& field, Access access) {
  given["samples"].channel(field.channel, access);
  field.word = Word(given["word"].choice({"u8", "i8", "u16", "i16", "f32", "f64", "f16", "u32", "i32", "u64", "i64", "bf16"}));
  field.bigEndian = given["bigEndian"].flag();
  field.step = given["step"].integer(1, kMaxStride);
  field.bits = int(given["bits"].integer(0, 16));
  field.depth = int(given["depth"].integer(field.bits, 16));
  field.padding = uint32_t(given["padding"].integer(0, UINT32_MAX));
  field.slots.resize(given["slots"].length(1, kMaxSlots));
  for (int i = 0; Slot& slot : field.slots) {
    const Fields item = given["slots"].at(i++);
    slot = {item["byte"].integer(0, kMaxStride), int(item["shift"].integer(0, 31)), -1};
    // Lying no later than the word, it is inside the memory whenever that is.
    if (item["top"].present()) slot.top = item["top"].integer(0, slot.byte + 1);
    require((slot.top < 0) == (field.slots[0].top < 0), "all slots or none have a top byte");
  }
  const SampleType type = field.channel.type;
  require(field.slots[0].top < 0 || (field.bits > 8 && field.word == Word::u16 && type == SampleType::u16), "top bytes need words");
  if (field.bits) {
    require(field.word == Word::u8 || field.word == Word::u16 || field.word == Word::u32, "bit fields need unsigned words");
    require(type == SampleType::u8 || type == SampleType::u16, "bit fields need unsigned samples");
  } else {
    const auto widened = field.word == Word::f16 || field.word == Word::bf16 ? SampleType::f32 : SampleType::f64;
    require(type == (field.word < Word::f16 ? SampleType(field.word) : widened), "the samples must suit the word");
  }
}

void checkInside(const StoredPlane& plane, const Field& field, int64_t bytes) {
  const int64_t lastRow = (field.channel.height - 1) * plane.pitch, period = field.slots.size();
  require(plane.offset + std::min<int64_t>(lastRow, 0) >= 0, "the rows must start inside their memory");
  for (int64_t first = 0; first < std::min<int64_t>(period, field.channel.width); first++) {
    const int64_t lastWord = field.slots[first].byte + (field.channel.width - 1 - first) / period * field.step;
    require(plane.offset + std::max<int64_t>(lastRow, 0) + lastWord + kWordBytes[int(field.word)] <= bytes,
            "the rows must end inside their memory");
  }
}

std::shared_ptr<PackingJob> readJob(Napi::Value value, Access samples) {
  const auto job = std::make_shared<PackingJob>();
  const Fields planes = Fields(value, job->uses)["planes"];
  job->memory = memoryOf(value.As<Napi::Object>().Get("memory"));
  job->planes.resize(planes.length(1, kMaxPlanes));
  for (int p = 0; StoredPlane& plane : job->planes) {
    const Fields given = planes.at(p++);
    plane.offset = given["offset"].integer(0, kMaxStride);
    plane.pitch = given["pitch"].integer(-kMaxStride, kMaxStride);
    plane.fields.resize(given["fields"].length(1, 4));
    for (int f = 0; Field& field : plane.fields) {
      readField(given["fields"].at(f++), field, samples);
      require(sameSize(field.channel, plane.fields[0].channel), "the fields of a plane need one size");
      checkInside(plane, field, job->memory->bytes());
    }
  }
  return job;
}

template <bool packs>
Napi::Value move(const Napi::CallbackInfo& info) {
  return inBackground(info.Env(), [job = readJob(info[0], packs ? Access::read : Access::write)]() -> Result {
    job->uses.bind(Side::host);
    std::byte* stored = job->memory->on(Side::host, packs ? Access::write : Access::read);
    if (packs) {
      constexpr size_t kPiece = 2 << 20;
      const size_t bytes = job->memory->bytes();
      parallelFor(int((bytes + kPiece - 1) / kPiece),
                  [&](int i) { std::memset(stored + i * kPiece, 0, std::min(kPiece, bytes - i * kPiece)); });
    }
    Findings all;
    if (packs)
      for (const StoredPlane& plane : job->planes) all.inexact |= pack(stored, plane).inexact;
    else all = unpack(stored, job->planes);
    return [all](Napi::Env env) {
      auto findings = Napi::Object::New(env);
      findings["paddingSet"] = all.paddingSet;
      findings["inexact"] = all.inexact;
      return findings;
    };
  });
}

const Export unpacker("unpack", move<false>);
const Export packer("pack", move<true>);

struct ExpandJob {
  Uses uses;
  Channel source;
  Plane target;
  Table<uint8_t> palette;
  int entries = 0, key[3] = {};
};

const Export paletteLookUp("lookUp", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<ExpandJob>();
  const Fields given(info[0], job->uses);
  given["indices"].channel(job->source, Access::read);
  given["target"].plane(job->target, Access::write);
  require(job->source.type == SampleType::u8 && sizeOf(job->target.type) <= 2, "a palette maps bytes to integers");
  require(sameSize(job->source, job->target), "the indices and the target need one size");
  job->entries = int(given["entries"].integer(1, 256));
  given["palette"].table(job->palette, job->entries * job->target.rowBytes() / job->target.width);
  return inBackground(info.Env(), [job]() -> Result {
    job->uses.bind(Side::host);
    const bool valid = lookUp(job->source, job->palette.data, job->entries, job->target);
    return [valid](Napi::Env env) { return Napi::Boolean::New(env, valid); };
  });
});

const Export colourKey("keyToAlpha", [](const Napi::CallbackInfo& info) {
  const auto job = std::make_shared<ExpandJob>();
  const Fields given(info[0], job->uses);
  Plane& source = job->source;
  given["source"].plane(source, Access::read);
  given["target"].plane(job->target, Access::write, source.type, source.channels + 1);
  require(source.type == SampleType::u8 || source.type == SampleType::u16, "a colour key needs unsigned samples");
  require(sameSize(source, job->target), "the source and the target need one size");
  for (int c = 0; c < source.channels; c++) job->key[c] = int(given["key"].at(c).integer(0, UINT16_MAX));
  return inBackground(info.Env(), [job]() -> Result {
    job->uses.bind(Side::host);
    keyToAlpha(job->source, job->key, job->target);
    return {};
  });
});

}  // namespace
}  // namespace ps::binding
