// The registry of kernels. Every kernel runs through `compute.run(name, job)`, and app/runtime/jobs.ts types its job.
#pragma once
#include <type_traits>

#include "binding/fields.h"

namespace ps::binding {

// A job that has been read and checked. It stays at one address, since `uses` points into it.
struct ReadyJob {
  virtual ~ReadyJob() = default;
  // Binds its memory and runs it. On the device that only enqueues it.
  virtual void run(Side side) = 0;

  Uses uses;
  bool hasCuda = false;
};

std::shared_ptr<ReadyJob> readJob(const std::string& kernel, Napi::Value job);

// A static one of these adds a kernel. `read` fills the job from JavaScript, and throws unless it is safe to run.
// A kernel without `cuda` runs on the CPU whatever the backend. One that finds no memory is run again, so it takes its
// scratch memory before it changes a plane that it also reads.
class Kernel {
 public:
  template <class Job>
  using Body = void (*)(const Job&);

  template <class Job>
  Kernel(const char* name, std::type_identity_t<void (*)(const Fields&, Job&)> read, Body<Job> cpu,
         std::type_identity_t<Body<Job>> cuda = nullptr) {
    struct Ready : ReadyJob {
      void run(Side side) override {
        uses.bind(side);
        (side == Side::host ? cpu : cuda)(job);
      }
      Job job{};
      Body<Job> cpu, cuda;
    };
    add(name, [=](Napi::Value value) {
      const auto ready = std::make_shared<Ready>();
      ready->cpu = cpu, ready->cuda = cuda, ready->hasCuda = cuda != nullptr;
      read(Fields(value, ready->uses), ready->job);
      return ready;
    });
  }

  using Reader = std::function<std::shared_ptr<ReadyJob>(Napi::Value)>;

 private:
  static void add(const char* name, Reader reader);
};

}  // namespace ps::binding
