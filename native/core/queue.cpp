#include "core/queue.h"

#include <algorithm>
#include <condition_variable>
#include <list>
#include <mutex>
#include <thread>

#include "core/parallel.h"

namespace ps::queue {
namespace {

// Some work waits for a disk or the GPU, so a few run at once even on one core.
constexpr int kLeastAtOnce = 4;

struct Queue {
  std::mutex mutex;
  std::condition_variable workStarted;
  std::list<Work*> waiting, running, unclaimed;
  size_t idleThreads = 0;

  bool mayStart(Side side, Priority priority) const {
    int peers = 0, betters = 0;
    for (const Work* other : running) {
      if (other->side != side) continue;
      peers += other->priority == priority;
      betters += other->priority < priority;
    }
    // Beside more urgent work, only an idle core may be taken. The GPU has one stream, and so none to spare.
    const int cores = side == Side::host ? threadCount() : 1;
    return peers + betters < (betters ? cores : std::max(cores, kLeastAtOnce));
  }

  void startWhatMay() noexcept {
    for (const Priority priority : {Priority::screen, Priority::normal, Priority::background})
      for (const Side side : {Side::host, Side::device})
        while (mayStart(side, priority)) {
          const auto next = std::ranges::find_if(waiting, [&](Work* work) { return work->priority == priority && work->side == side; });
          if (next == waiting.end()) break;
          running.push_back(*next);
          unclaimed.splice(unclaimed.end(), waiting, next);
          if (unclaimed.size() <= idleThreads) workStarted.notify_one();
          else idleThreads++, std::thread([this] { serve(); }).detach();
        }
  }

  [[noreturn]] void serve() {
    for (;;) {
      std::unique_lock lock(mutex);
      workStarted.wait(lock, [&] { return !unclaimed.empty(); });
      Work& work = *unclaimed.front();
      unclaimed.pop_front();
      idleThreads--;
      lock.unlock();
      runInBands(work);
      lock.lock();
      running.remove(&work);
      idleThreads++;
      work.ended();
      startWhatMay();
    }
  }
};

Queue& theQueue() {
  static Queue& queue = *new Queue;  // Never destroyed, as its threads never end
  return queue;
}

}  // namespace

void add(Work& work) {
  Queue& queue = theQueue();
  const std::lock_guard lock(queue.mutex);
  queue.waiting.push_back(&work);
  queue.startWhatMay();
}

void setPriority(Work& work, Priority priority) {
  Queue& queue = theQueue();
  const std::lock_guard lock(queue.mutex);
  work.priority = priority;
  queue.startWhatMay();
  reconsiderBands();
}

void cancel(Work& work) {
  Queue& queue = theQueue();
  work.cancelled = true;
  std::unique_lock lock(queue.mutex);
  const bool wasWaiting = queue.waiting.remove(&work);
  lock.unlock();
  if (wasWaiting) work.ended();
  else reconsiderBands();
}

}  // namespace ps::queue
