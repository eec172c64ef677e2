// Gaussian with the identity link: mean = eta, variance = 1, loss = (y - mean)^2 / 2.
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

struct Gaussian {
  static constexpr const char* name = "gaussian";
  static constexpr bool has_constant_information = true;
  double parameter;  // unused

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const Batch residual = y - eta;
    return {residual, Batch(1), 0.5 * residual * residual};
  }
  Batch compute_saturated_log_likelihood(Batch, Batch weight) const {
    return xsimd::all(weight == Batch(1)) ? Batch(0) : 0.5 * xsimd::log(weight);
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
