// Reads a JavaScript object into a job, checking that every view lies inside its memory.
#pragma once
#include <napi.h>

#include <initializer_list>
#include <memory>
#include <stdexcept>
#include <vector>

#include "core/memory.h"
#include "core/plane.h"

namespace ps::binding {

inline void require(bool condition, const char* message) {
  if (!condition) throw std::invalid_argument(message);
}

inline bool sameSize(const Plane& a, const Plane& b) { return a.width == b.width && a.height == b.height; }

// The memory that a job uses, and the pointers in the job that wait for its address.
class Uses {
 public:
  struct Use {
    std::shared_ptr<Memory> memory;
    size_t offset;
    Access access;
    void* pointer;
  };
  std::vector<Use> list;

  // Moves the memory to `side` and fills in the pointers. It may copy, so it belongs on a worker thread.
  void bind(Side side) const;
  // Whether it is all on the host, and so little that handing it to a worker would take longer than the work.
  bool isSmall() const;
};

// Views are read in place, since `uses` remembers their addresses: they must not move before Uses::bind.
class Fields {
 public:
  Fields(Napi::Value value, Uses& uses) : value_(value), uses_(uses) {}

  Fields operator[](const char* key) const;
  Fields at(int index) const;
  bool present() const { return !value_.IsUndefined(); }
  int length(int least, int most) const;

  double number() const;
  int64_t integer(int64_t least, int64_t most) const;
  bool flag() const;
  std::string text() const;
  int choice(std::initializer_list<const char*> names) const;
  Limits limits() const;
  // Limits that lie within `type`, if that is an integer type.
  Limits limitsFor(SampleType type) const;
  void matrix(double (&rows)[3][4]) const;

  void plane(Plane& plane, Access access) const;
  void plane(Plane& plane, Access access, SampleType type, int channels) const;
  // A plane with an `index`.
  void channel(Channel& channel, Access access) const;
  // A plane of f64 figures, of exactly this size.
  void totals(Plane& plane, int columns, int rows = 1) const;

  // Where in its memory the view that was read last starts.
  size_t lastOffset() const { return uses_.list.back().offset; }

  // A table of `size` numbers.
  template <class T>
  void table(Table<T>& table, size_t size) const {
    table.host = reinterpret_cast<const T*>(tableBytes(&table.data, size * sizeof(T)));
    table.size = size;
  }
  // A table of `size` indices, each from `least` to `most`.
  void indices(Table<int32_t>& table, size_t size, int least, int most) const;

 private:
  const std::byte* tableBytes(void* pointer, size_t bytes) const;

  Napi::Value value_;
  Uses& uses_;
  const char* key_ = "argument";
  void expect(bool condition, const char* what) const;
};

}  // namespace ps::binding
