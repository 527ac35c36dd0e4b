// One pool of threads, shared by all jobs that run at once. The calling thread works too.
#pragma once
#include <cstddef>
#include <functional>

namespace ps {

void setThreadCount(int count);
int threadCount();

// Runs `task(i)` for each i below `count`, and rethrows the first exception.
void parallelFor(int count, const std::function<void(int)>& task);

// Splits rows into bands that are worth waking a thread for. `rowCost` is roughly the bytes that a row moves.
void parallelRows(int rows, size_t rowCost, const std::function<void(int begin, int end)>& band);

}  // namespace ps
