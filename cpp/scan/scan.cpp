#include "scan/scan.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/parallel.hpp"

namespace iboss {

namespace {

std::int64_t count_pass_rows(TableViews tables) {
  std::int64_t row_count = 0;
  for (const TableView* table : tables) row_count += table->pass_row_count();
  return row_count;
}

double compute_row_cost(std::span<Scan* const> scans, int column_count) {
  double cost = column_count;
  for (const Scan* scan : scans) {
    require(scan, "scans must not contain None");
    if (scan->column_count() > 0)
      require_size("axis 1 of the table", column_count, scan->column_count());
    cost += scan->row_cost();
  }
  return cost;
}

// One set of scans per worker. Worker 0 updates the originals, and the others update empty clones.
class WorkerScans {
 public:
  WorkerScans(std::span<Scan* const> scans, int worker_count) : scans_(scans) {
    for (int worker = 1; worker < worker_count; ++worker) {
      for (const Scan* scan : scans) clones_.push_back(scan->clone_empty());
    }
  }

  void update(Block& block, int worker) {
    for (std::size_t index = 0; index < scans_.size(); ++index)
      get_scan(worker, index).update(block);
  }
  void finish(int worker) {
    for (std::size_t index = 0; index < scans_.size(); ++index) get_scan(worker, index).finish();
  }
  void merge() {
    for (std::size_t index = 0; index < clones_.size(); ++index) {
      check_interrupt();
      scans_[index % scans_.size()]->merge(*clones_[index]);
    }
  }

 private:
  Scan& get_scan(int worker, std::size_t index) {
    return worker ? *clones_[(worker - 1) * scans_.size() + index] : *scans_[index];
  }

  std::span<Scan* const> scans_;
  std::vector<std::unique_ptr<Scan>> clones_;
};

// Iterates over the table in segments that stay in the cache while every job reads its rows.
void run_interleaved_jobs(const TableView& table, std::span<const SubsetJob> jobs,
                          int thread_count) {
  double row_count = 0, work = 0;
  for (const auto& [offsets, scans] : jobs) {
    row_count += double(offsets.size());
    work += double(offsets.size()) * compute_row_cost(scans, table.column_count());
  }
  const double rows_per_segment =
      std::max(65536.0 / table.column_count(), 128.0 * double(jobs.size()));
  const auto segment_length =
      std::int64_t(double(table.row_count) * std::min(rows_per_segment / row_count, 1.0));
  const Workers workers = plan_workers(work, thread_count);
  std::vector<WorkerScans> job_scans;
  for (const SubsetJob& job : jobs) job_scans.emplace_back(job.scans, workers);

  parallel_for(workers, [&](int worker) {
    TableView view = table;
    view.subset.emplace();
    const MemoryLayout layout(view);
    Block block(view, layout, AccessMode::tiled);
    const auto [begin, end] = get_worker_range(table.row_count, worker, workers);
    for (std::int64_t start = begin; start < end; start += segment_length) {
      for (std::size_t index = 0; index < jobs.size(); ++index) {
        const auto& offsets = jobs[index].offsets;
        view.subset.emplace(
            std::ranges::lower_bound(offsets, start),
            std::ranges::lower_bound(offsets, std::min(start + segment_length, end)));
        for (std::int64_t row = 0; row < view.pass_row_count(); row += block.row_count()) {
          check_interrupt();
          block.move_to(row, view.pass_row_count());
          if (block.usable_count() > 0) job_scans[index].update(block, worker);
        }
      }
    }
    for (WorkerScans& worker_scans : job_scans) worker_scans.finish(worker);
  });
  for (WorkerScans& worker_scans : job_scans) worker_scans.merge();
}

}  // namespace

std::int64_t for_each_block(TableViews tables, AccessMode access_mode, Workers workers,
                            const std::function<void(Block&, int)>& visit,
                            const std::function<void(int)>& finish) {
  std::atomic<std::int64_t> total_usable_count = 0;
  parallel_for(workers, [&](int worker) {
    auto [begin, end] = get_worker_range(count_pass_rows(tables), worker, workers, row_group_size);
    std::int64_t usable_count = 0;
    for (const TableView* table : tables) {
      const std::int64_t first = std::max<std::int64_t>(begin, 0);
      const std::int64_t last = std::min(end, table->pass_row_count());
      begin -= table->pass_row_count();
      end -= table->pass_row_count();
      if (first >= last) continue;
      const MemoryLayout layout(*table);
      Block block(
          *table, layout,
          usable_count && access_mode != AccessMode::tiled ? AccessMode::in_place : access_mode);
      for (std::int64_t row = first; row < last; row += block.row_count()) {
        check_interrupt();
        block.move_to(row, last);
        if (access_mode != AccessMode::tiled || block.usable_count() > 0) visit(block, worker);
        usable_count += block.usable_count();
      }
    }
    if (finish) finish(worker);
    total_usable_count += usable_count;
  });
  return total_usable_count;
}

std::int64_t run_pass(TableViews tables, std::span<Scan* const> scans, int thread_count) {
  if (tables.empty()) return 0;
  const int column_count = tables.front()->column_count();
  AccessMode access_mode = AccessMode::in_place;
  const Workers workers = plan_workers(
      compute_row_cost(scans, column_count) * double(count_pass_rows(tables)), thread_count);
  for (const Scan* scan : scans) access_mode = std::max(access_mode, scan->access_mode());

  WorkerScans worker_scans(scans, workers);
  const std::int64_t usable_count = for_each_block(
      tables, access_mode, workers,
      [&](Block& block, int worker) { worker_scans.update(block, worker); },
      [&](int worker) { worker_scans.finish(worker); });
  worker_scans.merge();
  return usable_count;
}

void run_subset_pass(const TableView& table, std::span<const SubsetJob> jobs, int thread_count) {
  constexpr std::size_t max_concurrent_jobs = 64;  // each worker clones their scans
  for (std::size_t index = 0; index < jobs.size(); index += max_concurrent_jobs) {
    run_interleaved_jobs(table,
                         jobs.subspan(index, std::min(max_concurrent_jobs, jobs.size() - index)),
                         thread_count);
  }
}

}  // namespace iboss
