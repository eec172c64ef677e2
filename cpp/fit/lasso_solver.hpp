// Coordinate descent for the objective in lasso.hpp. Gram columns are computed only for the working
// set: the covariates that are active or nearly so. They occupy the first slots of every array.
#pragma once

#include <algorithm>
#include <vector>

#include "base/buffer.hpp"
#include "fit/lasso.hpp"

namespace iboss {

constexpr double min_l1_ratio = 1e-3;

// The largest violation of the optimality conditions, given the loss's negative gradient.
double compute_kkt_violation(Eigen::Ref<const Vector> slopes, Eigen::Ref<const Vector> gradient,
                             double l1_weight, double ridge);

// Tolerances are relative to this: the weight of the L1 norm, unless that is negligible.
inline double compute_tolerance_scale(double alpha, double l1_ratio) {
  return alpha * std::max(l1_ratio, min_l1_ratio);
}

class LassoSolver {
 public:
  explicit LassoSolver(double l1_ratio) : l1_ratio_(l1_ratio) {}

  // Resets the solver to these rows, and reuses its buffers.
  void load_rows(const LassoData& data, std::span<const Index> rows);

  // Replaces the response by one for which the negative gradient at `slopes` is `gradient`, and
  // starts the next solve, which must be for `alpha`, at `slopes`.
  void set_gradient(const Vector& slopes, const Vector& gradient, double alpha);

  // Solves for `total_alpha`, starting from the previous solution. Stops when no KKT condition is
  // violated by more than about tolerance * compute_tolerance_scale. Returns false if it reaches
  // the iteration limit first.
  bool solve_at_alpha(double total_alpha, double tolerance);

  double l1_ratio() const { return l1_ratio_; }
  Vector slopes() const;
  // Of the loaded rows: the weighted means (p + 1, the response last) and variances (p).
  const Vector& means() const { return means_; }
  const Vector& mean_squares() const { return mean_squares_; }

 private:
  double* get_column(Index slot) const { return z_.data() + slot * z_stride_; }
  double* get_gram_column(Index slot) const;

  bool grow_working_set(double threshold);
  void swap_slots(Index a, Index b);
  void refresh_gradient();
  void predict_slopes(double alpha);
  bool solve_working_set(double alpha, double tolerance);
  void run_sweep(double alpha);
  void extrapolate_steps(double alpha);
  double compute_max_violation(double alpha) const;

  double l1_ratio_;
  double ridge_ = 0;  // the weight of |b|^2 / 2. Private methods take the weight of |b|_1 as alpha.
  Index column_count_ = 0, padded_row_count_ = 0, working_count_ = 0;
  std::ptrdiff_t z_stride_ = 0, gram_stride_ = 0;
  Buffer<double> z_;  // sqrt(weight) * centered columns
  std::vector<Buffer<double>> gram_blocks_;
  std::vector<Index> slot_covariates_;  // the covariate index of each slot
  Vector means_, mean_squares_;
  Vector cross_products_, diagonal_, slopes_,
      gradient_;  // by slot; gradient_ is the negative gradient
  Matrix slope_history_, gradient_history_;
  Vector previous_slopes_;  // the solution at previous_alpha_
  std::vector<Index> order_;
  std::uint64_t random_counter_ = 0;
  double last_alpha_ = 0, previous_alpha_ = 0, min_tolerance_ = 0;
};

}  // namespace iboss
