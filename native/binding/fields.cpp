#include "binding/fields.h"

#include <algorithm>
#include <cstring>
#include <limits>

#include "binding/handles.h"
#include "core/parallel.h"

namespace ps::binding {

void Uses::bind(Side side) const {
  if (side == Side::device) {
    std::vector<Memory*> memories;
    for (const Use& use : list) memories.push_back(use.memory.get());
    Memory::reserveOnDevice(memories);
  }
  for (const Use& use : list) {
    const std::byte* address = use.memory->on(side, use.access) + use.offset;
    std::memcpy(use.pointer, &address, sizeof address);
  }
  stopIfCancelled();
}

bool Uses::isSmall() const {
  constexpr size_t kSmallBytes = 448 << 10;
  std::vector<Memory*> distinct;
  size_t bytes = 0;
  for (const Use& use : list) {
    if (std::find(distinct.begin(), distinct.end(), use.memory.get()) != distinct.end()) continue;
    distinct.push_back(use.memory.get());
    bytes += use.memory->bytes();
    if (bytes > kSmallBytes || use.memory->onlyOnDevice()) return false;
  }
  return true;
}

void Fields::expect(bool condition, const char* what) const {
  if (!condition) throw std::invalid_argument(std::string(key_) + " must be " + what);
}

Fields Fields::operator[](const char* key) const {
  expect(value_.IsObject(), "an object");
  Fields field(value_.As<Napi::Object>().Get(key), uses_);
  field.key_ = key;
  return field;
}

Fields Fields::at(int index) const {
  expect(value_.IsArray(), "an array");
  Fields item(value_.As<Napi::Array>().Get(uint32_t(index)), uses_);
  item.key_ = key_;
  return item;
}

int Fields::length(int least, int most) const { return int((*this)["length"].integer(least, most)); }

double Fields::number() const {
  expect(value_.IsNumber(), "a number");
  return value_.As<Napi::Number>();
}

int64_t Fields::integer(int64_t least, int64_t most) const {
  const double value = number();
  expect(value >= double(least) && value <= double(most) && value == std::floor(value), "a whole number in range");
  return int64_t(value);
}

bool Fields::flag() const {
  expect(value_.IsBoolean(), "true or false");
  return value_.As<Napi::Boolean>();
}

std::string Fields::text() const {
  expect(value_.IsString(), "a string");
  return value_.As<Napi::String>();
}

int Fields::choice(std::initializer_list<const char*> names) const {
  const auto found = std::find(names.begin(), names.end(), text());
  expect(found != names.end(), "a known name");
  return int(found - names.begin());
}

Limits Fields::limits() const { return {at(0).number(), at(1).number()}; }

Limits Fields::limitsFor(SampleType type) const {
  const Limits given = limits();
  withType(type, [&](auto sample) {
    using Type = std::numeric_limits<decltype(sample)>;
    for (const double limit : {given.low, given.high})
      expect(!Type::is_integer || (limit >= Type::lowest() && limit <= Type::max()), "within the sample type");
  });
  return given;
}

void Fields::matrix(double (&rows)[3][4]) const {
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 4; column++) rows[row][column] = at(row).at(column).number();
}

void Fields::plane(Plane& plane, Access access) const {
  const Fields& self = *this;
  auto memory = memoryOf(self["memory"].value_);
  const auto bytes = int64_t(memory->bytes());
  plane.type = SampleType(self["type"].choice({"u8", "i8", "u16", "i16", "f32", "f64"}));
  plane.channels = self["channels"].length(1, 4);
  plane.width = int(self["width"].integer(1, kMaxSide));
  plane.height = int(self["height"].integer(1, kMaxSide));
  expect(int64_t(plane.width) * plane.height <= kMaxPixels, "within the pixel limit");
  plane.pitch = self["pitch"].integer(plane.rowBytes(), INT32_MAX);
  const size_t offset = self["offset"].integer(0, bytes);
  expect((offset | plane.pitch) % sizeOf(plane.type) == 0, "aligned to its samples");
  expect(offset + (plane.height - 1) * plane.pitch + plane.rowBytes() <= size_t(bytes), "inside its memory");
  uses_.list.push_back({std::move(memory), offset, access, &plane.data});
}

void Fields::plane(Plane& plane, Access access, SampleType type, int channels) const {
  this->plane(plane, access);
  expect(plane.type == type && plane.channels == channels, "of the kernel's sample type and channel count");
}

void Fields::channel(Channel& channel, Access access) const {
  plane(channel, access);
  const size_t use = uses_.list.size() - 1;
  uses_.list[use].offset += (*this)["index"].integer(0, channel.channels - 1) * sizeOf(channel.type);
}

void Fields::totals(Plane& plane, int columns, int rows) const {
  this->plane(plane, Access::write, SampleType::f64, 1);
  expect(plane.width == columns && plane.height == rows, "of the size that the kernel fills");
}

const std::byte* Fields::tableBytes(void* pointer, size_t bytes) const {
  const auto memory = memoryOf(value_, Content::table);
  expect(memory->bytes() == bytes, "a table of the right length");
  uses_.list.push_back({memory, 0, Access::read, pointer});
  return memory->on(Side::host, Access::read);
}

void Fields::indices(Table<int32_t>& table, size_t size, int least, int most) const {
  this->table(table, size);
  const auto inRange = [&](int32_t index) { return index >= least && index <= most; };
  expect(std::all_of(table.host, table.host + size, inRange), "indices inside the source");
}

}  // namespace ps::binding
