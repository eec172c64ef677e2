// The points that may enter a design, and the search for the one that replaces a leaving point.
//
// A batch of leaving points costs two sweeps of the pool: one for them, and one for the points that
// entered. In between, only a small active set has exact variances. For the determinant, the other
// points are rejected by their variances under the removals alone, which are upper bounds.
#pragma once

#include <vector>

#include "select/criterion.hpp"
#include "select/tracked_points.hpp"

namespace iboss {

enum class SwapRule { first, best };

class SwapPool {
 public:
  // `strata` has the code of each of the `rows`, or is empty.
  SwapPool(const Eigen::Ref<const Matrix>& rows, InverseInformation& inverse, SwapRule rule,
           Strata strata, Index max_batch_size, int thread_count);

  Vector get_point(Index slot) const { return pool_.points().map_point(slot); }
  // At the start of the batch.
  double max_variance() const { return max_variance_; }

  // False while only the first slots are searched, since recent swaps needed no others. After a
  // search that fails, reset() makes the pool whole.
  bool is_whole() const { return pool_.size() == pool_.capacity(); }

  // Computes the variances at a new base inverse.
  void reset(const Matrix& inverse_factor);
  // The basis of the inverse must consist of the batch's leaving points.
  void start_batch();
  // Applies the batch's updates to the variances. Call it before the inverse is rebased.
  void finish_batch();

  // Returns the slot of the first or the best point that improves the criterion, or -1.
  Index find_swap_slot(const PointForms& leaving, std::int64_t stratum);
  // Estimates the same for a later point, among the active points outside excluded_slots.
  Index predict_swap_slot(const PointForms& leaving, std::int64_t stratum,
                          std::span<const Index> excluded_slots);
  // Stores the point of the last find_swap_slot, before the inverse is updated.
  void replace_point(Index slot, const PointForms& leaving);

 private:
  TrackedPoints& get_exact_points() { return is_screened_ ? active_ : pool_; }
  void compute_gains(const PointForms& leaving, std::int64_t stratum);
  // Returns the index of the chosen gain, or -1.
  Index choose_gain() const;
  bool bound_variances(const PointForms& leaving);
  bool activate_rivals(const PointForms& leaving, Index choice, Index max_count);

  InverseInformation& inverse_;
  SwapRule rule_;
  Strata strata_;
  TrackedPoints pool_, active_;
  Vector gains_;  // of the exact points
  double max_variance_ = 0;
  Index search_depth_ = 0;  // the most slots that a search has needed since the last reset

  bool is_screened_ = false;
  Index batch_size_ = 0;
  std::vector<Index> active_slots_, active_indices_;  // inverse maps; an inactive slot has -1
  InverseUpdates removals_;
  Vector removal_coefficients_;
  double removal_scale_ = 0;
  // Under the batch's removals, and under those and the leaving point's; -infinity if active.
  Vector variance_bounds_, next_variance_bounds_;
};

}  // namespace iboss
