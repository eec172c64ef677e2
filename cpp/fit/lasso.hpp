// The elastic net: minimizes sum(w loss) / sum(w) + alpha (r |b|_1 + (1 - r) |b|^2 / 2), for
// r = l1_ratio. Each alpha stops when the KKT conditions hold to about 1e-7 * alpha * r, or 1e-2 *
// alpha * r within a fold.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/matrix.hpp"
#include "kernels/family_spec.hpp"

namespace iboss {

// x is n x p, and y and weights have n values.
struct LassoData {
  Eigen::Ref<const Matrix> x;
  Vector y, weights;
  bool intercept;
};

// Replaces the loss (y - b0 - x b)^2 / 2 by a family's loss at b0 + x b + offset.
struct LassoLoss {
  FamilySpec family;
  Vector offset;
  double initial_intercept;
};

struct LassoPath {
  Matrix slopes;  // p x alpha count
  Vector intercepts;
  Matrix errors;  // alpha count x fold count: the weighted mean validation deviance
  bool converged = true;
};

// Solves for the descending `alphas` on all rows, and again without each fold. `folds` has each
// row's zero-based fold index, or is empty.
LassoPath solve_lasso_path(const LassoData& data, const std::optional<LassoLoss>& loss,
                           const Vector& alphas, double l1_ratio,
                           std::span<const std::int64_t> folds, int thread_count);

}  // namespace iboss
