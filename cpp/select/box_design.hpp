#pragma once

#include "base/matrix.hpp"
#include "kernels/family_spec.hpp"

namespace iboss {

// Maximizes log det M over approximate designs on the box [-1, 1]^p, for eta = (1, u) coefficients.
// Stops when an iteration raises log det(M) / q by less than 0.002, or after 40 iterations.
//
// Returns G (q x (1 + p), with q = p + intercept) such that information weight * |G (1, u)|^2 is
// proportional to the directional derivative at u, up to an additive constant.
Matrix compute_box_design(FamilySpec family, const Vector& coefficients, bool intercept,
                          int thread_count);

}  // namespace iboss
