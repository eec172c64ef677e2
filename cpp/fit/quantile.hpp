#pragma once

#include "base/matrix.hpp"

namespace iboss {

struct QuantileSolution {
  Vector coefficients;
  int iteration_count = 0;
  bool has_converged = false;  // the duality gap is below 1e-10 of the loss
};

// Minimizes sum(r (quantile - 1[r < 0])) for r = response - design * coefficients, by Mehrotra's
// primal-dual interior-point method. `design` is m x q, and a row's weight is folded into it and
// its response. It stops when the duality gap is 1e-12 of the loss, where residuals far above the
// median one count less, so that outliers do not cost the coefficients their digits.
QuantileSolution solve_quantile_program(const Eigen::Ref<const Matrix>& design,
                                        const Vector& response, double quantile, int thread_count);

}  // namespace iboss
