#include "binding/addon.h"

#include <map>
#include <memory>
#include <string>

#include "binding/faults.h"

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
    OnOK();
  }

 private:
  void Execute() override {
    try {
      result_ = work_();
    } catch (...) {
      result_ = [exception = std::current_exception()](Napi::Env) -> Napi::Value { std::rethrow_exception(exception); };
    }
  }

  // Dropping the work first lets go of its memory before JavaScript carries on.
  void OnOK() override {
    work_ = {};
    try {
      deferred.Resolve(result_ ? result_(Env()) : Env().Undefined());
    } catch (...) {
      deferred.Reject(errorOf(Env(), std::current_exception()).Value());
    }
  }

  std::function<Result()> work_;
  Result result_;
};

Napi::Value call(const Napi::CallbackInfo& info) {
  try {
    return (*static_cast<Function*>(info.Data()))(info);
  } catch (...) {
    throw errorOf(info.Env(), std::current_exception());
  }
}

Napi::Object initialise(Napi::Env env, Napi::Object exports) {
  for (auto& [name, function] : exported()) exports.Set(name, Napi::Function::New(env, call, name, &function));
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
