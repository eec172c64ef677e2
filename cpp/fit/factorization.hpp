// Computes, from the cross products H of z = (1, x - center), an inverse factor A with A H A' = I.
// A'A is then a generalized inverse of H, and |A z|^2 is a leverage.
//
// Terms are processed in order. A term that depends linearly on earlier ones is dropped, and its
// column of A is zero. Without an intercept, term 0 is dropped too.
#pragma once

#include <optional>
#include <vector>

#include "base/matrix.hpp"

namespace iboss {

struct Factorization {
  std::vector<int> estimable_terms;
  Matrix inverse_factor;          // rank x term count, lower triangular in the estimable columns
  double max_variance_inflation;  // over the estimable terms
};

// Factors `gram` (term count x term count) by Cholesky, and drops only all-zero terms. Returns
// nullopt if it is not positive definite or a variance inflation factor exceeds inflation_limit.
std::optional<Factorization> factor_gram(const Matrix& gram, bool intercept, double inflation_limit,
                                         int thread_count);

// Uses the R factor (term count x term count) of row_count rows. A term is dependent if its
// residual on the earlier terms is within the rounding error of the data and the QR. The test is
// scale-invariant.
Factorization factor_qr(Matrix r_factor, const Vector& center, bool intercept, double row_count);

}  // namespace iboss
