#pragma once
#include <atomic>

#include "core/pool.h"

namespace ps {

// The most urgent first.
enum class Priority { screen, normal, background };

// A kernel, codec call or download, as core/queue.h and core/parallel.h see it.
struct Work {
  virtual ~Work() = default;
  virtual void run() noexcept {}
  // The last call, also for work that was cancelled before it ran. It may destroy the work.
  virtual void ended() noexcept {}

  Side side = Side::host;
  std::atomic<Priority> priority = Priority::normal;
  std::atomic<bool> cancelled = false;
  int threads = 0;  // Those that are running it, under the lock of core/parallel.cpp
};

// Runs it on this thread, so that its bands have its priority and stop when it is cancelled.
void runInBands(Work& work);
// Wakes the threads that wait between bands, after a change of priority or a cancellation.
void reconsiderBands();

}  // namespace ps
