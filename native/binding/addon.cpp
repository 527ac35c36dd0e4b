#include "binding/addon.h"

#include <map>
#include <memory>
#include <string>

#include "core/device.h"

namespace ps::binding {
namespace {

std::map<std::string, Function>& exported() {
  static std::map<std::string, Function> functions;
  return functions;
}

class Task : public Napi::AsyncWorker {
 public:
  Task(Napi::Env env, std::function<Result()> work) : AsyncWorker(env), deferred(env), work_(std::move(work)) {}
  Napi::Promise::Deferred deferred;

  void runAtOnce() {
    Execute();
    if (failure_.empty()) OnOK();
    else OnError(Napi::Error::New(Env(), failure_));
  }

 private:
  void Execute() override {
    try {
      result_ = work_();
    } catch (const DeviceError& error) {
      fail("DEVICE", error.what());
    } catch (const std::bad_alloc&) {
      fail("MEMORY", "there is not enough memory");
    } catch (const std::exception& error) {
      fail("FAILED", error.what());
    }
  }

  void fail(const char* code, const char* message) {
    code_ = code;
    SetError(failure_ = *message ? message : code);
  }

  // Dropping the work first lets go of its memory before JavaScript carries on.
  void OnOK() override {
    work_ = {};
    try {
      deferred.Resolve(result_ ? result_(Env()) : Env().Undefined());
    } catch (const Napi::Error& error) {
      OnError(error);
    }
  }

  void OnError(const Napi::Error& error) override {
    work_ = {};
    error.Value().Set("code", code_);
    deferred.Reject(error.Value());
  }

  std::function<Result()> work_;
  Result result_;
  std::string failure_;
  const char* code_ = "FAILED";
};

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (const auto& [name, function] : exported()) exports.Set(name, Napi::Function::New(env, function, name));
  return exports;
}

}  // namespace

Export::Export(const char* name, Function function) { exported()[name] = function; }

Napi::Value inBackground(Napi::Env env, std::function<Result()> work, bool slight) {
  // A loop of slight calls must still let the event loop turn now and then, or no finaliser would ever run.
  thread_local unsigned slightCalls = 0;
  auto* task = new Task(env, std::move(work));
  const Napi::Promise promise = task->deferred.Promise();
  if (slight && ++slightCalls % 32) std::unique_ptr<Task>(task)->runAtOnce();
  else task->Queue();
  return promise;
}

NODE_API_MODULE(planescope, initialise)

}  // namespace ps::binding
