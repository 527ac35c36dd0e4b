// Ties queued work to its promise, and to the life of the JavaScript thread that asked for it.
#include <condition_variable>
#include <memory>
#include <mutex>
#include <unordered_set>

#include "binding/addon.h"
#include "binding/faults.h"
#include "binding/fields.h"
#include "core/fault.h"
#include "core/parallel.h"
#include "core/queue.h"

namespace ps::binding {
namespace {

// app/runtime/scheduler.ts numbers its calls, so that it can hurry or cancel them later.
struct Ticket {
  double number = 0;
  Priority priority = Priority::normal;
};
thread_local Ticket ticketInHand;

class Loop;

struct Task : Work {
  Task(Napi::Env env, std::function<Result()> work) : deferred(env), work(std::move(work)) {}

  void run() noexcept override {
    try {
      stopIfCancelled();
      result = work();
    } catch (...) {
      failure = std::current_exception();
    }
  }

  void ended() noexcept override;

  void settle(Napi::Env env) {
    work = {};  // Lets go of its memory before JavaScript carries on
    try {
      if (cancelled) throw Cancelled();
      if (failure) std::rethrow_exception(failure);
      deferred.Resolve(result ? result(env) : env.Undefined());
    } catch (...) {
      deferred.Reject(errorOf(env, std::current_exception()).Value());
    }
  }

  Napi::Promise::Deferred deferred;
  std::function<Result()> work;
  Result result;
  std::exception_ptr failure;
  double ticket = ticketInHand.number;
  Loop* loop = nullptr;
};

// The tasks of the main thread or of one worker.
class Loop {
 public:
  static Loop& of(Napi::Env env) {
    if (!env.GetInstanceData<Loop>()) env.SetInstanceData(new Loop(env));
    return *env.GetInstanceData<Loop>();
  }

  void start(Task* task) {
    if (tasks_.empty()) returns_.Ref(env_);
    tasks_.insert(task);
    task->loop = this;
    {
      const std::lock_guard lock(mutex_);
      unfinished_++;
    }
    queue::add(*task);
  }

  // From any thread.
  void giveBack(Task* task) {
    const std::lock_guard lock(mutex_);
    if (!stopping_) returns_.NonBlockingCall(task);
    if (--unfinished_ == 0) allFinished_.notify_all();
  }

  template <class Visit>
  void eachWith(double ticket, Visit visit) {
    for (Task* task : tasks_)
      if (task->ticket == ticket) visit(*task);
  }

 private:
  // process.exit runs no cleanup hook. But a thread's own objects go before any library's, which tasks may be using.
  struct OnThisThread : std::unordered_set<Loop*> {
    ~OnThisThread() {
      for (Loop* loop : *this) loop->stop();
      finishFreeing();
    }
  };
  static inline thread_local OnThisThread loops_;

  static void settle(Napi::Env env, Napi::Function, Loop* loop, Task* finished) {
    if (env == nullptr || !loop->tasks_.erase(finished)) return;
    const std::unique_ptr<Task> task(finished);
    if (loop->tasks_.empty()) loop->returns_.Unref(env);
    try {
      task->settle(env);
    } catch (const Napi::Error&) {
      // The thread is ending, and nobody is left to tell.
    }
  }
  using Returns = Napi::TypedThreadSafeFunction<Loop, Task, settle>;

  // Hooks run last to first, so this one still has `returns_`, and the buffers that downloads are filling.
  explicit Loop(Napi::Env env) : env_(env), returns_(Returns::New(env, "planescope", 0, 1, this)) {
    returns_.Unref(env);
    loops_.insert(this);
    env.AddCleanupHook([this] {
      loops_.erase(this);
      stop();
      for (Task* task : std::exchange(tasks_, {})) delete task;
    });
  }

  void stop() {
    std::unique_lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    for (Task* task : tasks_) queue::cancel(*task);
    lock.lock();
    allFinished_.wait(lock, [&] { return unfinished_ == 0; });
  }

  Napi::Env env_;
  Returns returns_;
  std::unordered_set<Task*> tasks_;  // Owned, until they are settled
  std::mutex mutex_;
  std::condition_variable allFinished_;
  int unfinished_ = 0;
  bool stopping_ = false;
};

void Task::ended() noexcept { loop->giveBack(this); }

Ticket ticketOf(const Napi::CallbackInfo& info) {
  Uses none;
  return {Fields(info[0], none).number(), Priority(Fields(info[1], none).choice({"screen", "normal", "background"}))};
}

const Export withTicket("withTicket", [](const Napi::CallbackInfo& info) {
  struct Restore {
    Ticket outer;
    ~Restore() { ticketInHand = outer; }
  } const restore{std::exchange(ticketInHand, ticketOf(info))};
  return info[2].As<Napi::Function>().Call({});
});

const Export setPriority("setPriority", [](const Napi::CallbackInfo& info) {
  const Ticket ticket = ticketOf(info);
  Loop::of(info.Env()).eachWith(ticket.number, [&](Task& task) { queue::setPriority(task, ticket.priority); });
  return info.Env().Undefined();
});

const Export cancel("cancel", [](const Napi::CallbackInfo& info) {
  Loop::of(info.Env()).eachWith(info[0].ToNumber(), queue::cancel);
  return info.Env().Undefined();
});

}  // namespace

Napi::Value inBackground(Napi::Env env, std::function<Result()> work, Side side) {
  auto task = std::make_unique<Task>(env, std::move(work));
  task->side = side;
  task->priority = ticketInHand.priority;
  const Napi::Promise promise = task->deferred.Promise();
  Loop::of(env).start(task.release());
  return promise;
}

Napi::Value atOnce(Napi::Env env, std::function<Result()> work) {
  // A loop of such calls must still let the event loop turn now and then, or no finaliser would ever run.
  thread_local unsigned calls = 0;
  if (++calls % 32 == 0) return inBackground(env, std::move(work));
  Task task(env, std::move(work));
  task.run();
  task.settle(env);
  return task.deferred.Promise();
}

}  // namespace ps::binding
