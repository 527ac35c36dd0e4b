#include "core/parallel.h"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>
#include <vector>

#include "core/fault.h"
#include "core/work.h"

namespace ps {
namespace {

using namespace std::chrono_literals;

// Work that gives way still runs a band this often, so that it can let go of whatever the urgent work may wait for.
constexpr auto kLongestPause = 200ms;

std::atomic<int> wantedThreads = 1;
// Null on a JavaScript thread, whose work is too small to stop or to delay.
thread_local Work* current = nullptr;

struct Batch {
  const std::function<void(int)>& task;
  Work* work;
  int count, next = 0, running = 0;
  std::exception_ptr failure{};

  Priority priority() const { return work ? work->priority.load() : Priority::screen; }
};

// Waking a sleeping thread takes longer than a band of a small job, so a thread stays awake for a moment first.
template <class Ready>
void await(std::condition_variable& change, std::unique_lock<std::mutex>& lock, Ready ready) {
  const auto until = std::chrono::steady_clock::now() + 100us;
  while (!ready() && std::chrono::steady_clock::now() < until) {
    lock.unlock();
    std::this_thread::yield();
    while (!lock.try_lock()) std::this_thread::yield();
  }
  change.wait(lock, ready);
}

struct Workers {
  std::mutex mutex;
  std::condition_variable workArrived, workDone;
  std::list<Batch*> open;
  std::vector<Work*> onHost;
  int started = 0;

  // Whether one more thread on this batch would take no core from more urgent work.
  bool hasTurn(const Batch& batch) const {
    int busy = 0;
    bool outranked = false;
    for (const Work* other : onHost) {
      const bool better = other->priority < batch.priority();
      busy += std::max(other->threads, int(better));
      outranked |= better;
    }
    return !outranked || busy < threadCount() || batch.work->cancelled;
  }

  Batch* nextToHelp() const {
    const auto urgent = std::ranges::min_element(open, {}, &Batch::priority);
    return urgent != open.end() && hasTurn(**urgent) ? *urgent : nullptr;
  }

  void runOne(Batch& batch, std::unique_lock<std::mutex>& lock) {
    const int index = batch.next++;
    if (batch.next == batch.count) open.remove(&batch);
    batch.running++;
    lock.unlock();
    std::exception_ptr failure;
    try {
      stopIfCancelled();
      batch.task(index);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (failure && !batch.failure) {
      batch.failure = failure;
      batch.next = batch.count;
      open.remove(&batch);
    }
    if (--batch.running == 0 && batch.next == batch.count) workDone.notify_all();
  }

  void giveWay(const Batch& batch, std::unique_lock<std::mutex>& lock) {
    if (!current) return;
    current->threads--;
    workDone.wait_for(lock, kLongestPause, [&] { return batch.next == batch.count || hasTurn(batch); });
    current->threads++;
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex);
    for (;;) {
      Batch* batch = nullptr;
      await(workArrived, lock, [&] { return (batch = nextToHelp()); });
      current = batch->work;
      if (current) current->threads++;
      runOne(*batch, lock);
      if (current) current->threads--;
    }
  }

  void reconsider() {
    if (!open.empty()) workArrived.notify_all();
    workDone.notify_all();
  }
};

Workers& theWorkers() {
  static Workers& workers = *new Workers;  // Never destroyed, as its threads never end
  return workers;
}

}  // namespace

void setThreadCount(int count) { wantedThreads = count; }
int threadCount() { return wantedThreads; }

void stopIfCancelled() {
  if (current && current->cancelled) throw Cancelled();
}

void runInBands(Work& work) {
  Workers& workers = theWorkers();
  std::unique_lock lock(workers.mutex);
  if (work.side == Side::host) workers.onHost.push_back(&work);
  work.threads = 1;
  current = &work;
  lock.unlock();
  work.run();
  lock.lock();
  current = nullptr;
  std::erase(workers.onHost, &work);
  workers.reconsider();
}

void reconsiderBands() {
  Workers& workers = theWorkers();
  const std::lock_guard lock(workers.mutex);
  workers.reconsider();
}

void parallelFor(int count, const std::function<void(int)>& task) {
  if (count <= 0) return;
  if (count == 1) return stopIfCancelled(), task(0);
  Workers& workers = theWorkers();
  Batch batch{task, current, count};
  std::unique_lock lock(workers.mutex);
  if (threadCount() > 1) {
    for (; workers.started < std::min(count, threadCount()) - 1; workers.started++)
      std::thread([&workers] { workers.serve(); }).detach();
    workers.open.push_back(&batch);
    workers.workArrived.notify_all();
  }
  while (workers.giveWay(batch, lock), batch.next < count) workers.runOne(batch, lock);
  await(workers.workDone, lock, [&] { return batch.running == 0; });
  if (batch.failure) std::rethrow_exception(batch.failure);
}

void parallelRows(int rows, size_t rowCost, const std::function<void(int, int)>& band) {
  constexpr size_t kLeastBandCost = 256 << 10, kMostBandCost = 16 << 20;
  const size_t cost = rows * rowCost, toShare = threadCount() == 1 ? 1 : 4 * threadCount();
  const size_t bands = std::min<size_t>(rows, std::max(std::min(cost / kLeastBandCost + 1, toShare), cost / kMostBandCost));
  parallelFor(int(bands), [&](int i) { band(int(size_t(rows) * i / bands), int(size_t(rows) * (i + 1) / bands)); });
}

}  // namespace ps
