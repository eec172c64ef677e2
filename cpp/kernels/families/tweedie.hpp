// Tweedie with the log link and a power 1 < p < 2, for y >= 0: mean = exp(eta), variance = mean^p,
// loss = mean^(2 - p) / (2 - p) + y mean^(1 - p) / (p - 1) - y^(2 - p) / ((p - 1) (2 - p)).
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

template <Information information>
struct Tweedie {
  static constexpr bool is_observed = information == Information::observed;
  static constexpr const char* name = is_observed ? "tweedie_observed" : "tweedie";
  static constexpr bool has_constant_information = false;
  double parameter;  // the power

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const double rising = 2 - parameter, falling = parameter - 1;
    const Batch expected = compute_exp(clip_exponent(rising * eta));
    const Batch scaled_y = y * compute_exp(clip_exponent(-falling * eta));
    const Batch weight = is_observed ? rising * expected + falling * scaled_y : expected;
    RowDerivatives derivatives{scaled_y - expected, weight, Batch(0)};
    if (with_loss) {
      const Batch y_power =
          compute_exp(xsimd::clip(rising * compute_log(replace_zeros(y)), Batch(-700), Batch(700)));
      const Batch saturated = xsimd::select(y > Batch(0), y_power, Batch(0));
      derivatives.loss =
          (expected - saturated) * (1 / rising) + (scaled_y - saturated) * (1 / falling);
    }
    return derivatives;
  }
  // Without the term that depends on the dispersion; see ShapeScan.
  Batch compute_saturated_log_likelihood(Batch y, Batch) const {
    return -compute_log(replace_zeros(y));
  }
  Batch compute_mean(Batch eta) const { return compute_exp(clip_exponent(eta)); }
  Batch compute_variance(Batch eta) const { return compute_exp(parameter * clip_exponent(eta)); }
  Batch compute_separation_violation(Batch eta, Batch y) const {
    return xsimd::select(y == Batch(0), eta, xsimd::abs(eta));
  }

  double compute_log_information(double eta) const { return (2 - parameter) * eta; }
  double compute_log_information_slope(double) const { return 2 - parameter; }
  double find_max_information_predictor(double, double high) const { return high; }
};

}  // namespace
}  // namespace iboss
