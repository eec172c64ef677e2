// Gamma with the log link, for y > 0: mean = exp(eta), variance = mean^2,
// loss = y / mean - 1 - log(y / mean).
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

template <Information information>
struct Gamma {
  static constexpr bool is_observed = information == Information::observed;
  static constexpr const char* name = is_observed ? "gamma_observed" : "gamma";
  static constexpr bool has_constant_information = !is_observed;
  double parameter;  // unused

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const Batch clipped = clip_exponent(eta), ratio = y * compute_exp(-clipped);
    // Far above y the loss is linear. The floor keeps the Hessian's rank there.
    const Batch weight = is_observed ? xsimd::max(ratio, Batch(1e-10)) : Batch(1);
    RowDerivatives derivatives{ratio - 1, weight, Batch(0)};
    if (with_loss) {
      derivatives.loss =
          derivatives.score - compute_log(replace_zeros(ratio)) + xsimd::abs(eta - clipped);
    }
    return derivatives;
  }
  // Without the term that depends on the dispersion; see ShapeScan.
  Batch compute_saturated_log_likelihood(Batch y, Batch) const {
    return -compute_log(replace_zeros(y));
  }
  Batch compute_mean(Batch eta) const { return compute_exp(clip_exponent(eta)); }
  Batch compute_variance(Batch eta) const { return compute_exp(2 * clip_exponent(eta)); }
  Batch compute_separation_violation(Batch eta, Batch) const { return xsimd::abs(eta); }

  double compute_log_information(double) const { return 0; }
  double compute_log_information_slope(double) const { return 0; }
  double find_max_information_predictor(double low, double) const { return low; }
};

}  // namespace
}  // namespace iboss
