#pragma once
#include "binding/addon.h"
#include "binding/fields.h"
#include "core/jobs.h"

namespace ps::binding {

// Each fills its job from JavaScript, and throws unless the job is safe to run.
#define PS_DECLARE_READER(name, Job) void read(const Fields& fields, Job& job);
PS_KERNELS(PS_DECLARE_READER)

// A job at a fixed address, with the memory that it uses.
template <class Job>
struct Prepared {
  Job job{};
  Uses uses;
};

template <class Job>
std::shared_ptr<Prepared<Job>> prepare(Napi::Value value, void (*reader)(const Fields&, Job&)) {
  auto prepared = std::make_shared<Prepared<Job>>();
  reader(Fields(value, prepared->uses), prepared->job);
  return prepared;
}

}  // namespace ps::binding
