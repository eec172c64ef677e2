#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "base/matrix.hpp"

namespace iboss {

// The stratum code of each point; empty if there is one stratum.
using Strata = std::span<const std::int64_t>;

// The objective that a design maximizes: log det(M) / q for a q x q information matrix M, or with a
// contrast L (r x q), -log tr(L M^-1 L'). Both increase by log 2 when M doubles, so the exponential
// of a difference in value is an efficiency.
//
// A point's score |score_matrix z|^2 is the derivative of the value in that point's weight. A
// design's weighted scores sum to 1, and no design has a value above value + log(its sum of these
// scores).
struct DesignCriterion {
  struct Evaluation {
    double value;
    Matrix score_matrix;
  };

  std::optional<Matrix> contrast;

  // Returns nullopt if `information` is singular.
  std::optional<Evaluation> evaluate(const Matrix& information, int thread_count) const;
};

// Returns a lower triangular T with |T z| = |matrix z|, which costs half as much to apply.
Matrix compute_lower_triangular_factor(const Matrix& matrix);

}  // namespace iboss
