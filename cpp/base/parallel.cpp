#include "base/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <exception>
#include <vector>

#include "base/errors.hpp"

#ifdef _OPENMP
#include <omp.h>
#endif
#if defined(_OPENMP) && !defined(_WIN32)
#include <pthread.h>
#endif

namespace iboss {
namespace {

using Clock = std::chrono::steady_clock;
constexpr auto poll_interval = std::chrono::milliseconds(50);
constexpr double work_per_worker = 1e5, max_short_task_work = 2e7;

bool (*interrupt_hook)() = nullptr;

struct ThreadState {
  std::atomic<bool>* interrupted = nullptr;  // shared by the workers of a parallel_for
  bool is_pool_thread = false;
  Clock::time_point next_poll;
};
thread_local ThreadState this_thread;

// When the cores are oversubscribed, each loop waits a time slice for its last thread, and short
// tasks take many times longer than on one thread. After such a wait, they run serially until this
// time.
std::atomic<Clock::time_point> serial_until{};

void record_wait(Clock::duration wait) {
  using namespace std::chrono_literals;
  if (wait > 1ms) serial_until = Clock::now() + std::min<Clock::duration>(25 * wait, 500ms);
}

// A thread pool does not survive fork(), and the child would deadlock on it.
bool is_pool_invalid = false;
#if defined(_OPENMP) && !defined(_WIN32)
#ifdef KMP_VERSION_MAJOR
// LLVM's runtime creates a new pool unless KMP_INIT_AT_FORK is set, as scikit-learn does on import.
[[maybe_unused]] const int fork_handler =
    pthread_atfork(nullptr, nullptr, [] { is_pool_invalid = std::getenv("KMP_INIT_AT_FORK"); });
#else
[[maybe_unused]] const int fork_handler =
    pthread_atfork([] { omp_pause_resource_all(omp_pause_soft); }, nullptr, nullptr);
#endif
#endif

}  // namespace

#ifdef _OPENMP
bool has_openmp() { return true; }
int get_openmp_thread_count() { return std::min(omp_get_max_threads(), omp_get_thread_limit()); }
#else
bool has_openmp() { return false; }
int get_openmp_thread_count() { return 1; }
#endif

Workers plan_workers(double work, int thread_count) {
  return {int(std::clamp(work / work_per_worker, 1.0, double(std::max(thread_count, 1)))),
          work < max_short_task_work};
}

IndexRange get_worker_range(std::int64_t count, int worker, int worker_count, int grain_size) {
  const std::int64_t grain_count = (count + grain_size - 1) / grain_size;
  const auto get_boundary = [&](int index) {
    return std::min(count, (grain_count / worker_count * index +
                            grain_count % worker_count * index / worker_count) *
                               grain_size);
  };
  return {get_boundary(worker), get_boundary(worker + 1)};
}

void set_interrupt_hook(bool (*hook)()) { interrupt_hook = hook; }

void check_interrupt() {
  ThreadState& state = this_thread;
  if (state.interrupted && state.interrupted->load(std::memory_order_relaxed)) throw Interrupted{};
  if (state.is_pool_thread || !interrupt_hook) return;
  const auto now = Clock::now();
  if (now < state.next_poll) return;
  state.next_poll = now + poll_interval;
  if (!interrupt_hook()) return;
  if (state.interrupted) *state.interrupted = true;
  throw Interrupted{};
}

void parallel_for(Workers workers, const std::function<void(int)>& task) {
  if (workers == 1) return task(0);
  const auto start = Clock::now();
  if (is_pool_invalid || (workers.is_short_task && start < serial_until.load())) {
    // The index ranges are the same, so the result does not depend on the system load.
    for (int worker = 0; worker < workers; ++worker) task(worker);
    return;
  }
  std::atomic<Clock::rep> busy_ticks = 0;
  std::vector<std::exception_ptr> errors(workers);
  std::atomic<bool> interrupted = false;
  const ThreadState* caller = &this_thread;
#ifdef _OPENMP
#pragma omp parallel for num_threads(workers.count) schedule(static, 1)
#endif
  for (int worker = 0; worker < workers.count; ++worker) {
    const auto worker_start = Clock::now();
    const ThreadState saved_state = this_thread;
    this_thread.interrupted = &interrupted;
    this_thread.is_pool_thread = &this_thread != caller;
    try {
      task(worker);
    } catch (...) {
      errors[worker] = std::current_exception();
    }
    this_thread.interrupted = saved_state.interrupted;
    this_thread.is_pool_thread = saved_state.is_pool_thread;
    busy_ticks += (Clock::now() - worker_start).count();
  }
  record_wait(Clock::now() - start - Clock::duration(busy_ticks));
  if (interrupted) throw Interrupted{};
  for (const auto& error : errors) {
    if (error) std::rethrow_exception(error);
  }
}

}  // namespace iboss
