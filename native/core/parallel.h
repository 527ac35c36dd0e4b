// One pool of threads, shared by all jobs that run at once. The calling thread works too.
// Between two tasks, a thread turns to more urgent work, and cancelled work stops by throwing.
#pragma once
#include <cstddef>
#include <functional>

namespace ps {

void setThreadCount(int count);
int threadCount();

// Runs `task(i)` for each i below `count`. After an exception it starts no more, and rethrows that.
void parallelFor(int count, const std::function<void(int)>& task);

// Splits rows into bands that are worth waking a thread for, and that last some milliseconds at most.
// `rowCost` is roughly the bytes that a row moves.
void parallelRows(int rows, size_t rowCost, const std::function<void(int begin, int end)>& band);

// For a loop that may run long inside one task, or outside any. It costs a few nanoseconds.
void stopIfCancelled();

}  // namespace ps
