// Selects the extreme rows of every column: exactly, and nearly always with one scan.
//
// A tail's rows lie among its best (own quota + all earlier quotas) rows. Most tails need far
// fewer, so the first scan is shallower. Its depths and thresholds affect only speed, since a tail
// with fewer candidates than its quota is scanned again.
#pragma once

#include <optional>
#include <vector>

#include "scan/extreme_rows.hpp"

namespace iboss {

// The rows that the tails of the non-constant columns take.
struct TailQuota {
  std::int64_t row_count = 0;
  bool is_per_tail = false;  // otherwise it is divided equally, and the first tails round up

  std::int64_t get_share(int tail, int tail_count) const {
    return is_per_tail ? row_count : row_count / tail_count + (tail < row_count % tail_count);
  }
};

struct TailOptions {
  int column_count = 0;
  TailQuota quota;
  TieOrder order;
  bool exclusive = true;             // a tail skips the rows of earlier tails
  bool is_rescan_cheap = false;      // otherwise a scan without a preview has the full depths
  std::int64_t max_total_depth = 0;  // bounds the memory of a scan, at the cost of more scans
};

// Call make_scan, update the scan with all rows, and call take_rows, until is_finished.
class TailSearch {
 public:
  TailSearch() = default;
  TailSearch(TailOptions options, RowIndices excluded, std::optional<TailTransform> transform = {});

  ExtremeRowsScan make_scan() const;
  // Returns a first scan whose depths and thresholds are estimated from a sample of the rows.
  ExtremeRowsScan make_scan(const TableView& preview, double sample_fraction,
                            int thread_count) const;
  // Selects the rows of the tails up to the first exhausted one.
  void take_rows(const ExtremeRowsScan& scan);
  // Runs every step on tables that have all the rows. Returns their usable row count.
  std::int64_t search_tables(TableViews tables, int thread_count);

  bool is_finished() const { return is_finished_; }
  // Tail by tail, most extreme first.
  const RowIndices& rows() const { return rows_; }

  void serialize(Archive& archive) {
    archive(options_, excluded_, transform_, quotas_, rows_, is_finished_);
  }

 private:
  using Depths = std::vector<std::int64_t>;

  int tail_count() const { return 2 * options_.column_count; }
  std::int64_t compute_depth_limit(std::int64_t quota) const;
  template <class TargetGetter>
  Depths compute_first_depths(int varying_count, TargetGetter get_target) const;
  Depths compute_rescan_depths() const;
  ExtremeRowsScan make_scan(const Depths& depths, std::span<const std::int64_t> excluded) const;

  TailOptions options_;
  RowIndices excluded_;
  std::optional<TailTransform> transform_;
  std::vector<std::int64_t> quotas_;  // of the unfinished tails; empty until a scan has run
  RowIndices rows_;
  bool is_finished_ = false;
};

}  // namespace iboss
