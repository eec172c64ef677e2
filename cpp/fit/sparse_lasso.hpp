// The lasso of lasso.hpp for a sparse matrix. Coordinate descent updates the residuals, so a sweep
// costs the nonzero cells of the working set, and the columns are centered implicitly.
#pragma once

#include <cstdint>
#include <span>

#include "base/matrix.hpp"

namespace iboss {

// x is n x p in CSC format, and y and weights have n values.
struct SparseLassoData {
  std::span<const std::int64_t> column_starts, rows;
  Vector values, y, weights;
  bool intercept;
};

struct SparseLassoPath {
  Matrix slopes;  // p x the count of solved alphas
  Vector intercepts;
  Matrix errors;  // solved alphas x folds
  bool converged = true;
};

// As solve_lasso_path. With folds, it stops 10 alphas after that of the least validation error:
// the rest of the path nears interpolation, where coordinate descent is slowest.
SparseLassoPath solve_sparse_lasso_path(const SparseLassoData& data, const Vector& alphas,
                                        std::span<const std::int64_t> folds, int thread_count);

}  // namespace iboss
