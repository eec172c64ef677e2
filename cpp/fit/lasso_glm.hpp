// The elastic net of a generalized linear model, by proximal Newton steps. Each step minimizes a
// quadratic with the exact gradient. Its Hessian is that of an earlier iterate for as long as the
// steps converge quickly, since a gradient costs O(np) and a Hessian O(np^2).
#pragma once

#include "fit/lasso_solver.hpp"

namespace iboss {

// The rows that all folds share, padded with zeros to a multiple of row_group_size.
struct GlmLassoData {
  GlmLassoData(const LassoData& data, const LassoLoss& loss);

  const LassoData& rows;
  FamilySpec family;
  double initial_intercept;
  Matrix x;
  Vector y, offset;
};

class GlmLassoSolver {
 public:
  // Starts at zero slopes, and loads `rows` into `solver`. All arguments must outlive this object.
  GlmLassoSolver(const GlmLassoData& data, std::span<const Index> rows, LassoSolver& solver);

  // As LassoSolver::solve_at_alpha.
  bool solve_at_alpha(double alpha, double tolerance);
  // The loss of held-out rows at the solution. `weights` has a value for each padded row. Their
  // predictors are clamped to the range of the fitted rows', since with a log link the loss of one
  // extrapolated outlier would outweigh all others.
  double compute_validation_loss(const Vector& weights) const;

  const Vector& slopes() const { return current_.slopes; }
  double intercept() const { return current_.intercept; }

 private:
  struct Iterate {
    double intercept = 0, loss = 0;
    Vector slopes;
    Vector eta, score, information;  // by row; the last two are weighted
  };

  Iterate evaluate_iterate(double intercept, Vector slopes) const;
  void update_gradient();
  void update_hessian();
  double take_step(double alpha, double tolerance);

  const GlmLassoData& data_;
  std::span<const Index> rows_;
  LassoSolver& solver_;
  Vector weights_;  // sum to 1, and are 0 outside rows_
  Iterate current_;
  Vector gradient_;  // negative; 1 + column count, the intercept first
  double gradient_scale_ = 0, information_sum_ = 0;
  bool is_hessian_current_ = false;
};

}  // namespace iboss
