// The quantile `parameter` with the identity link: loss = r (parameter - 1[r < 0]) for r = y - eta.
// The information weight omits the residual density, which QuantileDensityScan estimates.
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

struct Quantile {
  static constexpr const char* name = "quantile";
  static constexpr bool has_constant_information = true;
  double parameter;

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const Batch residual = y - eta;
    const Batch score = xsimd::select(residual < Batch(0), Batch(parameter - 1), Batch(parameter));
    return {score, Batch(1), score * residual};
  }
  // Of an asymmetric Laplace distribution whose scale is inversely proportional to the weight.
  Batch compute_saturated_log_likelihood(Batch, Batch weight) const {
    return xsimd::all(weight == Batch(1)) ? Batch(0) : xsimd::log(weight);
  }
  Batch compute_mean(Batch eta) const { return eta; }
  Batch compute_variance(Batch) const { return Batch(1); }
  Batch compute_separation_violation(Batch eta, Batch) const { return xsimd::abs(eta); }

  double compute_log_information(double) const { return 0; }
  double compute_log_information_slope(double) const { return 0; }
  double find_max_information_predictor(double low, double) const { return low; }
};

}  // namespace
}  // namespace iboss
