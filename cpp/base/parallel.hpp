// The parallel loop. No other code depends on OpenMP.
#pragma once

#include <cstdint>
#include <functional>

namespace iboss {

bool has_openmp();

// OpenMP's thread count for the calling thread, which honors OMP_NUM_THREADS and threadpoolctl.
int get_openmp_thread_count();

struct Workers {
  int count;
  bool is_short_task;  // shorter than a scheduler time slice

  operator int() const { return count; }
};

// Chooses between 1 and thread_count workers for `work` elementary operations.
Workers plan_workers(double work, int thread_count);

// Runs task(0) ... task(workers.count - 1). After all have ended, rethrows the exception of the
// lowest worker index, so the error does not depend on timing.
void parallel_for(Workers workers, const std::function<void(int)>& task);

// A worker's contiguous part of [0, count), with boundaries at multiples of grain_size.
struct IndexRange {
  std::int64_t begin, end;
};
IndexRange get_worker_range(std::int64_t count, int worker, int worker_count, int grain_size = 1);

// Long loops call check_interrupt from any thread. It throws Interrupted once `hook` has returned
// true. The hook runs at most every 50 ms, and only on the thread that entered the core.
void check_interrupt();
void set_interrupt_hook(bool (*hook)());

}  // namespace iboss
