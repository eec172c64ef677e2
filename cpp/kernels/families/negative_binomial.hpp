// Negative binomial with the log link and alpha > 0, for y >= 0. With size = 1 / alpha:
// mean = exp(eta), variance = mean + alpha mean^2,
// loss = y log(y / mean) - (y + size) log((y + size) / (mean + size)).
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

// log(ratio), given an accurate ratio - 1 as well. The second term corrects the rounding of a ratio
// near 1.
inline Batch compute_log_ratio(Batch ratio, Batch excess) {
  const auto is_near_one = xsimd::abs(excess) < Batch(0.01);
  return compute_log(ratio) +
         xsimd::select(is_near_one, (excess - (ratio - 1)) * (1 - excess), Batch(0));
}

template <Information information>
struct NegativeBinomial {
  static constexpr bool is_observed = information == Information::observed;
  static constexpr const char* name =
      is_observed ? "negative_binomial_observed" : "negative_binomial";
  static constexpr bool has_constant_information = false;
  double parameter;  // alpha

  template <bool with_loss>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const Batch clipped = clip_exponent(eta), mean = compute_exp(clipped);
    const Batch inverse = 1 / (1 + parameter * mean), ratio = (1 + parameter * y) * inverse;
    const Batch expected = mean * inverse;
    // Far above y the loss is linear. The floor keeps the Hessian's rank there.
    const Batch weight = is_observed ? expected * xsimd::max(ratio, Batch(1e-10)) : expected;
    RowDerivatives derivatives{(y - mean) * inverse, weight, Batch(0)};
    if (with_loss) {
      // The first logarithm is that of y (mean + size) / (mean (y + size)), so that large counts
      // do not cancel.
      const Batch count_ratio = replace_zeros(y / (mean * ratio));
      derivatives.loss = y * compute_log(count_ratio) -
                         compute_log_ratio(ratio, parameter * derivatives.score) * (1 / parameter) +
                         xsimd::abs(derivatives.score * (eta - clipped));
    }
    return derivatives;
  }
  Batch compute_saturated_log_likelihood(Batch y, Batch weight) const {
    const Batch size(1 / parameter);
    return weight * (compute_stirling_remainder(y + size) - compute_stirling_remainder(size) -
                     compute_stirling_remainder(y) - compute_log(1 + parameter * y));
  }
  Batch compute_mean(Batch eta) const { return compute_exp(clip_exponent(eta)); }
  Batch compute_variance(Batch eta) const {
    const Batch mean = compute_mean(eta);
    return mean * (1 + parameter * mean);
  }
  Batch compute_separation_violation(Batch eta, Batch y) const {
    return xsimd::select(y == Batch(0), eta, xsimd::abs(eta));
  }

  double compute_log_information(double eta) const {
    const double log_alpha = std::log(parameter), shifted = eta + log_alpha;
    return std::fmin(shifted, 0) - std::log1p(std::exp(-std::fabs(shifted))) - log_alpha;
  }
  double compute_log_information_slope(double eta) const {
    return 1 / (1 + parameter * std::exp(eta));
  }
  double find_max_information_predictor(double, double high) const { return high; }
};

// The same distribution, whose score and observed information are with respect to alpha. They have
// absolute errors of about 1e-16 / alpha and 1e-16 / alpha^2. It has no loss.
struct NegativeBinomialAlpha : NegativeBinomial<Information::observed> {
  static constexpr const char* name = "negative_binomial_alpha";

  struct Remainder {
    Batch value, slope;
  };

  // digamma(x) - log(x) and its derivative, by the asymptotic series at x, or at x + 8 if x is
  // small.
  static Remainder compute_digamma_remainder(Batch x) {
    constexpr double shift = 8;
    const auto is_small = x < Batch(shift);
    const Batch inverse = 1 / xsimd::select(is_small, x + shift, x), square = inverse * inverse;
    constexpr double bernoulli_numbers[] = {-691.0 / 2730, 5.0 / 66,  -1.0 / 30,
                                            1.0 / 42,      -1.0 / 30, 1.0 / 6};
    Batch series(0), slope_series(0);
    IBOSS_UNROLL
    for (int i = 0; i < 6; ++i) {
      series = (series + bernoulli_numbers[i] / (12 - 2 * i)) * square;
      slope_series = (slope_series + bernoulli_numbers[i]) * square;
    }
    Remainder remainder{-0.5 * inverse - series, 0.5 * square + slope_series * inverse};
    if (xsimd::none(is_small)) return remainder;
    // The product of x + i over the shift, with its derivatives, gives the sums of reciprocals.
    const Batch small = xsimd::select(is_small, x, Batch(1)), reciprocal = 1 / small;
    Batch product = small + 1, first(1), second(0);
    for (double i = 2; i < shift; ++i) {
      second = second * (small + i) + 2 * first;
      first = first * (small + i) + product;
      product *= small + i;
    }
    const Batch scale = 1 / product, sum = first * scale;
    const Batch value = compute_log(1 + shift * reciprocal) - reciprocal - sum;
    const Batch slope = inverse + reciprocal * (reciprocal - 1) + sum * sum - second * scale;
    remainder.value += xsimd::select(is_small, value, Batch(0));
    remainder.slope += xsimd::select(is_small, slope, Batch(0));
    return remainder;
  }

  template <bool>
  RowDerivatives compute_derivatives(Batch eta, Batch y) const {
    const double size = 1 / parameter, square = size * size;
    const Batch mean = compute_mean(eta), inverse = 1 / (mean + size);
    const Batch excess = (y - mean) * inverse;
    const Remainder at_y = compute_digamma_remainder(y + size);
    const Remainder at_zero = compute_digamma_remainder(Batch(size));
    // The derivatives of the log-likelihood with respect to the size.
    const Batch first =
        at_y.value - at_zero.value + (compute_log_ratio((y + size) * inverse, excess) - excess);
    const Batch second = at_y.slope - at_zero.slope + excess * excess / (y + size);
    return {-square * first, -square * (square * second + 2 * size * first), Batch(0)};
  }
};

}  // namespace
}  // namespace iboss
