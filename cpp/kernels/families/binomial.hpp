// Binomial with the logit link, for y in [0, 1]: mean = 1 / (1 + exp(-eta)),
// variance = mean (1 - mean), loss = y log(y / mean) + (1 - y) log((1 - y) / (1 - mean)).
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

struct Binomial {
  static constexpr const char* name = "binomial";
  static constexpr bool has_constant_information = false;
  double parameter;  // unused

  struct Probabilities {
    Batch odds;  // of the less likely class
    Batch mean, complement;
  };

  // Starts from the odds of the less likely class, to avoid cancellation in both tails.
  static Probabilities compute_probabilities(Batch eta) {
    const Batch odds = compute_exp(-xsimd::min(xsimd::abs(eta), Batch(max_exponent)));
    const Batch larger = 1 / (1 + odds), smaller = odds * larger;
    const auto is_positive = eta > Batch(0);
    return {odds, xsimd::select(is_positive, larger, smaller),
            xsimd::select(is_positive, smaller, larger)};
  }

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const auto [odds, mean, complement] = compute_probabilities(eta);
    RowDerivatives derivatives{y * complement - (1 - y) * mean, mean * complement, Batch(0)};
    if (with_loss) {
      const Batch misclassified = xsimd::select(eta > Batch(0), 1 - y, y);
      derivatives.loss =
          compute_log1p(odds) +
          xsimd::select(misclassified > Batch(0), misclassified * xsimd::abs(eta), Batch(0));
      // The saturated model's term is zero for binary responses.
      if (xsimd::any((y > Batch(0)) & (y < Batch(1))))
        derivatives.loss += compute_x_log_x(y) + compute_x_log_x(1 - y);
    }
    return derivatives;
  }
  // The weight is the number of trials.
  Batch compute_saturated_log_likelihood(Batch y, Batch weight) const {
    const auto is_proportion = (y > Batch(0)) & (y < Batch(1));
    if (xsimd::none(is_proportion)) return Batch(0);
    const Batch value = compute_stirling_remainder(weight) -
                        compute_stirling_remainder(weight * y) -
                        compute_stirling_remainder(weight * (1 - y));
    return xsimd::select(is_proportion, value, Batch(0));
  }
  Batch compute_mean(Batch eta) const { return compute_probabilities(eta).mean; }
  Batch compute_variance(Batch eta) const {
    const Probabilities probabilities = compute_probabilities(eta);
    return probabilities.mean * probabilities.complement;
  }
  Batch compute_separation_violation(Batch eta, Batch y) const {
    return xsimd::select(y == Batch(0), eta, xsimd::select(y == Batch(1), -eta, xsimd::abs(eta)));
  }

  double compute_log_information(double eta) const {
    return -std::fabs(eta) - 2 * std::log1p(std::exp(-std::fabs(eta)));
  }
  double compute_log_information_slope(double eta) const { return -std::tanh(eta / 2); }
  double find_max_information_predictor(double low, double high) const {
    return low > 0 ? low : high < 0 ? high : 0;
  }
};

}  // namespace
}  // namespace iboss
