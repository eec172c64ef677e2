// The interface of a family: an aggregate with one `double parameter` and the members below. `eta`
// is the linear predictor. The link is part of the family and need not be canonical.
//
//   name, has_constant_information        static constants
//   compute_derivatives<with_loss>(eta, y)  RowDerivatives
//   compute_saturated_log_likelihood(y, weight)  of one row whose mean is y; see NullSums
//   compute_mean(eta)                     the inverse link
//   compute_variance(eta)                 the variance function at compute_mean(eta)
//   compute_separation_violation(eta, y)  positive if the loss at t * eta is unbounded as t grows
//   compute_log_information(eta), compute_log_information_slope(eta),
//   find_max_information_predictor(low, high)  scalar functions; see FamilyKernels
//
// With a link that is not canonical, the second derivative of the loss depends on y. Such a family
// is a template on Information, and is registered twice: selection uses the expected information,
// which needs no y, and solvers and sandwich covariances use the observed information.
//
// These headers are compiled for every SIMD level, so the rule in kernels/instantiate.cpp applies:
// use xsimd and the C math functions, and no other standard library templates.
#pragma once

#include <cmath>

#include "kernels/families/elementary.hpp"

namespace iboss {
namespace {

// Keeps exponentials, and their products with data, finite and normal.
constexpr double max_exponent = 300;

enum class Information { expected, observed };

// For a row of weight 1 and a dispersion of 1.
struct RowDerivatives {
  Batch score;               // -d loss / d eta
  Batch information_weight;  // d^2 loss / d eta^2, or its mean (d mean / d eta)^2 / variance
  Batch loss;                // half the unit deviance; read only if with_loss
};

inline Batch clip_exponent(Batch x) {
  return xsimd::clip(x, Batch(-max_exponent), Batch(max_exponent));
}

inline Batch compute_x_log_x(Batch x) { return x * compute_log(replace_zeros(x)); }

// log(x!) - (x log x - x) for x >= 0, by Stirling's series at x, or at x + 8 if x is small.
inline Batch compute_stirling_remainder(Batch x) {
  constexpr double shift = 8, half_log_two_pi = 0.91893853320467274;
  const auto is_small = x < Batch(shift);
  const Batch small = xsimd::select(is_small, x, Batch(0));
  const Batch large = xsimd::select(is_small, x + shift, x), log_large = compute_log(large);
  const Batch inverse = 1 / large, square = inverse * inverse;
  Batch series(1.0 / 1188), product(1);
  series = ((series * square - 1.0 / 1680) * square + 1.0 / 1260) * square - 1.0 / 360;
  const Batch remainder =
      half_log_two_pi + 0.5 * log_large + (series * square + 1.0 / 12) * inverse;
  if (xsimd::none(is_small)) return remainder;
  for (double factor = 1; factor <= shift; ++factor) product *= small + factor;
  const Batch difference =
      large * log_large - shift - compute_log(product) - compute_x_log_x(small);
  return remainder + xsimd::select(is_small, difference, Batch(0));
}

}  // namespace
}  // namespace iboss
