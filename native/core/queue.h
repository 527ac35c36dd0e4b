// Starts each piece of work on a thread of its own, the most urgent first. Nothing waits for less urgent work.
// libuv's pool would not do: it serves in order of arrival, on four threads that file operations need too.
#pragma once
#include "core/work.h"

namespace ps::queue {

// The work must live until its `ended`.
void add(Work& work);
void setPriority(Work& work, Priority priority);
// Waiting work ends at once, and running work before its next band.
void cancel(Work& work);

}  // namespace ps::queue
