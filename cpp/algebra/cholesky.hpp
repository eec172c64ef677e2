#pragma once

#include <optional>

#include "base/matrix.hpp"

namespace iboss {

// Returns the inverse of the lower Cholesky factor L of `matrix` (q x q), or nullopt if `matrix` is
// not positive definite.
std::optional<Matrix> compute_inverse_cholesky(Matrix matrix, int thread_count);

}  // namespace iboss
