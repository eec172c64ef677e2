// Binomial with the probit link, for y in [0, 1]: mean = Phi(eta), variance = mean (1 - mean), and
// the loss of binomial.hpp.
#pragma once

#include "kernels/families/binomial.hpp"

namespace iboss {
namespace {

// The normal hazard phi(t) / Phi(-t) for t >= 0, with a relative error below 3e-15. The polynomial
// is a Chebyshev fit of (t + 4) / hazard in (t - 4) / (t + 4), from the highest degree down.
template <class Value>
Value compute_normal_hazard(Value t) {
  constexpr double coefficients[] = {
      -3.170745931519498e-09,  1.6988585909409434e-08,  4.889125477063393e-08,
      -1.4215927092660507e-07, -4.0628773294535224e-07, 5.893137788771342e-07,
      2.573805440384643e-06,   -1.504606463163626e-06,  -1.4846137834836884e-05,
      1.7580767924710194e-06,  8.809678936250824e-05,   -4.77042679754166e-06,
      -0.0005792695554136929,  0.0003342419184689843,   0.0040878557175463405,
      -0.00872229494208199,    -0.01890045086467643,    0.1513917622913962,
      -0.4675409629982152,     0.9704095548681099,      -1.5237709108199848,
      1.893219063308483};
  const Value s = (t - 4) / (t + 4), square = s * s;
  Value odd(0), even(0);
  IBOSS_UNROLL
  for (int i = 0; i < 22; i += 2) {
    odd = odd * square + coefficients[i];
    even = even * square + coefficients[i + 1];
  }
  return (t + 4) / (odd * s + even);
}

template <Information information>
struct Probit {
  static constexpr bool is_observed = information == Information::observed;
  static constexpr const char* name = is_observed ? "probit_observed" : "probit";
  static constexpr bool has_constant_information = false;
  static constexpr double half_log_two_pi = 0.91893853320467274;
  double parameter;  // unused

  struct Tail {
    Batch distance;  // |eta|
    Batch log_density, density, hazard;
    Batch probability;  // of the less likely class
  };

  static Tail compute_tail(Batch eta) {
    const Batch distance = xsimd::min(xsimd::abs(eta), Batch(1e30));
    const Batch log_density = -0.5 * distance * distance - half_log_two_pi;
    const Batch density = compute_exp(clip_exponent(log_density));
    const Batch hazard = compute_normal_hazard(distance);
    return {distance, log_density, density, hazard, density / hazard};
  }

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const auto [distance, log_density, density, hazard, probability] = compute_tail(eta);
    const auto is_positive = eta > Batch(0);
    const Batch likely = xsimd::select(is_positive, y, 1 - y), unlikely = 1 - likely;
    const Batch likely_hazard = density / (1 - probability);
    const Batch score = likely * likely_hazard - unlikely * hazard;
    RowDerivatives derivatives{xsimd::select(is_positive, score, -score), likely_hazard * hazard,
                               Batch(0)};
    if (is_observed) {
      // The limit replaces a difference that would cancel.
      const Batch curvature =
          xsimd::select(distance < Batch(1e4), hazard * (hazard - distance), Batch(1));
      derivatives.information_weight =
          likely * likely_hazard * (likely_hazard + distance) + unlikely * curvature;
    }
    if (with_loss) {
      derivatives.loss =
          unlikely * (compute_log(hazard) - log_density) - likely * compute_log1p(-probability);
      if (xsimd::any((y > Batch(0)) & (y < Batch(1))))
        derivatives.loss += compute_x_log_x(y) + compute_x_log_x(1 - y);
    }
    return derivatives;
  }
  Batch compute_saturated_log_likelihood(Batch y, Batch weight) const {
    return Binomial{}.compute_saturated_log_likelihood(y, weight);
  }
  Batch compute_mean(Batch eta) const {
    const Batch probability = compute_tail(eta).probability;
    return xsimd::select(eta > Batch(0), 1 - probability, probability);
  }
  Batch compute_variance(Batch eta) const {
    const Batch probability = compute_tail(eta).probability;
    return probability * (1 - probability);
  }
  Batch compute_separation_violation(Batch eta, Batch y) const {
    return Binomial{}.compute_separation_violation(eta, y);
  }

  // The information is phi hazard / Phi, at |eta|.
  double compute_log_information(double eta) const {
    const double t = std::fabs(eta), log_density = -t * t / 2 - half_log_two_pi;
    const double hazard = compute_normal_hazard(t);
    return log_density + std::log(hazard) - std::log1p(-std::exp(log_density) / hazard);
  }
  double compute_log_information_slope(double eta) const {
    const double t = std::fabs(eta), density = std::exp(-t * t / 2 - half_log_two_pi);
    const double hazard = compute_normal_hazard(t);
    const double slope = hazard - 2 * t - density / (1 - density / hazard);
    return eta > 0 ? slope : -slope;
  }
  double find_max_information_predictor(double low, double high) const {
    return Binomial{}.find_max_information_predictor(low, high);
  }
};

}  // namespace
}  // namespace iboss
