#pragma once

#include "select/criterion.hpp"
#include "select/points.hpp"

namespace iboss {

struct RelaxedDesign {
  Vector weights, scores;
  DesignCriterion::Evaluation evaluation;
  // The gap that rounding_fraction allows.
  double rounding_tolerance;
};

// Maximizes the criterion of fixed_information + the sum of w z z', over weights 0 <= w <= 1 (one
// per point) with the same sum as the initial `weights`. With ascending `strata`, each stratum
// keeps its own sum. Stops when the optimality gap is at most `tolerance`, when the line search
// fails, or after 500 iterations. Returns nullopt if the initial design is singular.
// It also stops at a gap of rounding_fraction times the loss that rounding the weights at random
// would cause in the D criterion.
//
// In high dimensions, the evaluation may be at an approximation of the design's information, and
// the scores may be approximate. The bound of DesignCriterion holds at any information matrix.
std::optional<RelaxedDesign> solve_relaxation(const Points& points, const Matrix& fixed_information,
                                              const DesignCriterion& criterion, Vector weights,
                                              double tolerance, Strata strata = {},
                                              double rounding_fraction = 0);

}  // namespace iboss
