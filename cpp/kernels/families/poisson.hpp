// Poisson with the log link, for y >= 0: mean = variance = exp(eta),
// loss = y log(y / mean) - (y - mean).
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

struct Poisson {
  static constexpr const char* name = "poisson";
  static constexpr bool has_constant_information = false;
  double parameter;  // unused

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const Batch mean = compute_mean(eta);
    RowDerivatives derivatives{y - mean, mean, Batch(0)};
    if (with_loss) {
      const Batch log_y = compute_log(xsimd::select(y > Batch(0), y, Batch(1)));
      derivatives.loss = y * (log_y - xsimd::min(eta, Batch(max_exponent))) - derivatives.score;
    }
    return derivatives;
  }
  Batch compute_saturated_log_likelihood(Batch y, Batch weight) const {
    return -weight * compute_stirling_remainder(y);
  }
  Batch compute_mean(Batch eta) const { return compute_exp(clip_exponent(eta)); }
  Batch compute_variance(Batch eta) const { return compute_mean(eta); }
  Batch compute_separation_violation(Batch eta, Batch y) const {
    return xsimd::select(y == Batch(0), eta, xsimd::abs(eta));
  }

  double compute_log_information(double eta) const { return eta; }
  double compute_log_information_slope(double) const { return 1; }
  double find_max_information_predictor(double, double high) const { return high; }
};

}  // namespace
}  // namespace iboss
