// Finds the most extreme rows of every column. Tail 2j has the lowest values of column j, and tail
// 2j + 1 the highest.
//
// Each tail is a TopKBuffer, so it always stores a prefix of the column's sorted order. select_rows
// is therefore exact for any depths and initial thresholds, up to the first exhausted tail (one
// with fewer candidates than its quota), where it stops. The first tail with a depth is never
// exhausted by a quota within that depth, so repeated scans make progress.
#pragma once

#include <optional>
#include <vector>

#include "scan/model.hpp"
#include "scan/row_set.hpp"
#include "scan/scan.hpp"
#include "scan/sparse_tails.hpp"
#include "scan/top_k_buffer.hpp"

namespace iboss {

// Adapts the tails to weights or a GLM. Without a band, the tails are those of sqrt(weight *
// information weight) (x - center). With one, only rows with |eta| in it are eligible, and the
// tails are those of x, or of sqrt(weight) (x - center) if the table has weights.
struct TailTransform {
  struct Band {
    double low, high;
  };

  Model model;
  std::optional<Band> band;

  void serialize(Archive& archive) { archive(model, band); }
};

class ExtremeRowsScan final : public Scan {
 public:
  ExtremeRowsScan() = default;
  // `depths` has 2 * column_count values, and 0 disables a tail. Excluded rows and rows of
  // zero weight are skipped. The total of the quotas, if known, saves time on sparse columns.
  ExtremeRowsScan(std::span<const std::int64_t> depths, TieOrder order, RowSet excluded,
                  std::optional<TailTransform> transform,
                  std::optional<std::int64_t> total_quota = {});

  int column_count() const override { return int(tails_.size() / 2); }
  AccessMode access_mode() const override;
  std::unique_ptr<Scan> clone_empty() const override;
  void update(Block& block) override;
  void merge(Scan& other) override;
  void append_candidate_rows(RowIndices& rows) const override {
    for (const TopKBuffer& tail : tails_) tail.append_rows(rows);
    if (sparse_) sparse_->append_rows(rows);
  }
  void serialize(Archive& archive) override {
    archive(tails_, order_, excluded_, transform_, first_column_, tied_depth_, sparse_);
  }

  // Discards the entries beyond the depth of each tail.
  void prune_tails();
  // Sets each tail's threshold to the entry of rank ranks[tail] in the same tail of sample_scan.
  void initialize_thresholds(ExtremeRowsScan& sample_scan, std::span<const std::int64_t> ranks);
  // For each tail, the mean over its rows of the number of earlier tails that contain the row.
  std::vector<double> compute_tail_overlap();
  // The non-constant columns, or nullopt if an initial threshold left a tail empty.
  std::optional<std::vector<int>> get_varying_columns() const;

  struct TailSelection {
    RowIndices rows;           // tail by tail, most extreme first
    int completed_tail_count;  // the index of the first exhausted tail, if any
  };
  // Selects quotas[tail] rows from each tail in order. With `exclusive`, skips rows already
  // selected.
  TailSelection select_rows(std::span<const std::int64_t> quotas, bool exclusive) const;

 private:
  struct TiedTail {
    int tail;
    double value;
  };

  void refresh_bounds();
  template <class RowFilter>
  void seed_thresholds(Block& block, Tile values, bool is_dense_tile, RowFilter is_eligible);
  void try_insert(int tail, double value, std::int64_t row);
  template <class ValueGetter, class RowFilter>
  void insert_block(Block& block, std::span<const Cell> cells, ValueGetter get_value,
                    RowFilter is_eligible);
  template <class RowFilter>
  void insert_raw_values(Block& block, RowFilter is_eligible);

  std::vector<TopKBuffer> tails_;
  TieOrder order_;
  RowSet excluded_;
  std::optional<TailTransform> transform_;
  int first_column_ = -1;  // that has a depth
  std::int64_t tied_depth_ = 0;
  std::optional<SparseTails> sparse_;

  // Recomputed from the thresholds between blocks.
  bool bounds_are_stale_ = true, has_complete_tail_ = true;
  std::vector<double> low_, high_;
  std::vector<TiedTail> tied_tails_;
  double max_tied_key_ = 0;
  Buffer<double> keys_, scaled_;
};

}  // namespace iboss
