#pragma once

#include "scan/quantized_projector.hpp"
#include "scan/row_set.hpp"
#include "scan/scan.hpp"
#include "scan/score.hpp"
#include "scan/top_k_buffer.hpp"

namespace iboss {

// Priority sampling: a row's priority is size / uniform, and the `count` highest are selected. If
// the highest unselected priority is t, a row's inclusion probability is min(1, size / t).
struct PrioritySampling {
  std::int64_t count = 0;
  std::uint64_t seed = 0;
  // size = slope * (the score, or its square root) + offset
  bool use_square_root = false;
  double slope = 1, offset = 0;
};

// Finds the rows with the highest scores, a priority sample by score, or both. It skips rows of
// zero weight. Where the score has a matrix, upper bounds reject most rows, and only the survivors
// are projected. The results are the same as without the bounds.
class RankingScan final : public Scan {
 public:
  RankingScan() = default;
  RankingScan(Score score, std::int64_t top_count, TieOrder tie_order, PrioritySampling sampling,
              RowSet excluded);

  int column_count() const override { return score_.column_count(); }
  double row_cost() const override { return score_.row_cost(); }
  std::unique_ptr<Scan> clone_empty() const override;
  void update(Block& block) override;
  void finish() override { insert_survivors(); }
  void merge(Scan& other) override;
  void append_candidate_rows(RowIndices& rows) const override {
    top_.append_rows(rows);
    sample_.append_rows(rows);
  }
  void serialize(Archive& archive) override {
    archive(score_, sampling_, excluded_, top_, sample_);
  }

  // Leaves out of the top rows those with a lower score. Call it before a pass.
  void set_min_top_score(double score) { top_.raise_threshold({score}); }

  // In descending order of score and of priority, respectively.
  const std::vector<Entry>& get_top_entries() { return top_.sort_top_entries(); }
  const std::vector<Entry>& get_sampled_entries() { return sample_.sort_top_entries(); }

 private:
  struct Survivor {
    std::int64_t row;
    double factor, uniform;
  };

  void compute_priorities(int row_count, const double* scores, double* uniforms) const;
  void insert_entry(TopKBuffer& buffer, Entry entry) const;
  void insert_rows(TopKBuffer& buffer, Block& block, const double* values) const;
  bool prepare_bounds(const Block& block);
  int find_survivors(const Block& block, const double* bounds, const double* uniforms,
                     int* rows) const;
  bool screen_rows(const Block& block, const double* uniforms);
  void insert_survivors();

  Score score_;
  PrioritySampling sampling_;
  RowSet excluded_;
  TopKBuffer top_, sample_;
  Projector::Workspace workspace_;

  std::shared_ptr<const QuantizedProjector> bounds_;
  QuantizedProjector::Workspace bounds_workspace_;
  int unscreened_block_count_ = 0;  // that remain before the bounds are tried again
  std::vector<Survivor> survivors_;
  Buffer<double> survivor_tile_;
};

}  // namespace iboss
