#include "core/parallel.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

namespace ps {
namespace {

struct Batch {
  const std::function<void(int)>& task;
  int count, next = 0, running = 0;
  std::exception_ptr failure{};
};

// Waking a sleeping thread takes longer than a band of a small job, so a thread stays awake for a moment first.
template <class Ready>
void await(std::condition_variable& change, std::unique_lock<std::mutex>& lock, Ready ready) {
  const auto until = std::chrono::steady_clock::now() + std::chrono::microseconds(100);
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
  int started = 0;

  void runOne(Batch& batch, std::unique_lock<std::mutex>& lock) {
    const int index = batch.next++;
    if (batch.next == batch.count) open.remove(&batch);
    batch.running++;
    lock.unlock();
    std::exception_ptr failure;
    try {
      batch.task(index);
    } catch (...) {
      failure = std::current_exception();
    }
    lock.lock();
    if (!batch.failure) batch.failure = failure;
    if (--batch.running == 0 && batch.next == batch.count) workDone.notify_all();
  }

  [[noreturn]] void serve() {
    std::unique_lock lock(mutex);
    for (;;) {
      await(workArrived, lock, [&] { return !open.empty(); });
      runOne(*open.front(), lock);
    }
  }
};

std::atomic<int> wantedThreads = 1;

}  // namespace

void setThreadCount(int count) { wantedThreads = count; }
int threadCount() { return wantedThreads; }

void parallelFor(int count, const std::function<void(int)>& task) {
  if (count <= 1 || threadCount() == 1) {
    for (int i = 0; i < count; i++) task(i);
    return;
  }
  static Workers& workers = *new Workers;  // Never destroyed, as its threads never end
  Batch batch{task, count};
  std::unique_lock lock(workers.mutex);
  for (; workers.started < std::min(count, threadCount()) - 1; workers.started++)
    std::thread([] { workers.serve(); }).detach();
  workers.open.push_back(&batch);
  workers.workArrived.notify_all();
  while (batch.next < count) workers.runOne(batch, lock);
  await(workers.workDone, lock, [&] { return batch.running == 0; });
  if (batch.failure) std::rethrow_exception(batch.failure);
}

void parallelRows(int rows, size_t rowCost, const std::function<void(int, int)>& band) {
  constexpr size_t kLeastBandCost = 256 << 10;
  const size_t most = std::min(rows, threadCount() == 1 ? 1 : 4 * threadCount());
  const size_t bands = std::min(rows * rowCost / kLeastBandCost + 1, most);
  parallelFor(int(bands), [&](int i) { band(int(size_t(rows) * i / bands), int(size_t(rows) * (i + 1) / bands)); });
}

}  // namespace ps
