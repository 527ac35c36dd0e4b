// Exports pipes, so that what a child process writes goes straight into a plane's memory.
#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include "binding/codecs.h"
#include "binding/handles.h"
#include "core/parallel.h"

namespace ps::binding {
namespace {

// The most that Linux grants by default. A larger pipe wakes each side less often.
constexpr int kPipeBytes = 1 << 20;
// After this long without data, the thread goes back to other work.
constexpr int kWaitMilliseconds = 5;

const Export pipeMaker("makePipe", [](const Napi::CallbackInfo& info) -> Napi::Value {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC)) throw SystemFault(errno);
  fcntl(ends[0], F_SETPIPE_SZ, kPipeBytes);
  auto pipe = Napi::Object::New(info.Env());
  pipe["reading"] = ends[0];
  pipe["writing"] = ends[1];
  return pipe;
});

// In a worker thread, Node.js warns of closing a descriptor that it did not open.
const Export pipeCloser("closePipe", [](const Napi::CallbackInfo& info) -> Napi::Value {
  Uses none;
  close(fileOf(Fields(info[0], none)).descriptor);
  return info.Env().Undefined();
});

const Export pipeReader("readPipe", [](const Napi::CallbackInfo& info) {
  Uses none;
  const Fields job(info[0], none);
  const auto memory = memoryOf(info[0].As<Napi::Object>().Get("memory"));
  const size_t wanted = job["bytes"].integer(1, memory->bytes()), start = job["filled"].integer(0, wanted);
  return inBackground(info.Env(), [=, descriptor = fileOf(job).descriptor]() -> Result {
    std::byte* target = memory->on(Side::host, Access::write);
    size_t filled = start;
    bool ended = false;
    for (pollfd waiting{descriptor, POLLIN, 0}; filled < wanted && !ended && poll(&waiting, 1, kWaitMilliseconds) > 0;) {
      const ssize_t count = read(descriptor, target + filled, wanted - filled);
      if (count < 0 && errno != EINTR) throw SystemFault(errno);
      if (count > 0) filled += count;
      ended = count == 0;
      stopIfCancelled();
    }
    return [=](Napi::Env env) {
      auto progress = Napi::Object::New(env);
      progress["filled"] = double(filled);
      progress["ended"] = ended;
      return progress;
    };
  });
});

}  // namespace
}  // namespace ps::binding
