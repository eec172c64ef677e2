// exp and log for the arguments that the families pass. They have no special cases, and their
// polynomials have a short dependency chain, since latency limits the loops that call them.
#pragma once

#include <cfloat>
#include <cstdint>

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

using BitBatch = xsimd::batch<std::uint64_t>;

constexpr int mantissa_bit_count = 52;
constexpr double exponent_bias = 1023;
// Their sum is log(2). The first has 32 bits, so its product with an exponent is exact.
constexpr double log_two_high = 0x1.62e42feep-1, log_two_low = 1.9082149292705877e-10;

// Estrin's scheme, for `count` coefficients from the lowest degree up.
template <int count>
XSIMD_INLINE Batch evaluate_polynomial(const double* coefficients, Batch x) {
  if constexpr (count == 1) {
    return Batch(coefficients[0]);
  } else {
    constexpr int split = count > 16 ? 16 : count > 8 ? 8 : count > 4 ? 4 : count > 2 ? 2 : 1;
    Batch power = x;
    IBOSS_UNROLL for (int degree = 1; degree < split; degree *= 2) power *= power;
    return xsimd::fma(evaluate_polynomial<count - split>(coefficients + split, x), power,
                      evaluate_polynomial<split>(coefficients, x));
  }
}

// For |x| <= 700, with an error of about one unit in the last place.
inline Batch compute_exp(Batch x) {
  // A Chebyshev fit of (exp(r) - 1 - r) / r^2 for |r| <= log(2) / 2.
  constexpr double coefficients[] = {0.5000000000000001,     0.16666666666666669,
                                     0.04166666666662413,    0.008333333333330062,
                                     0.0013888888917213717,  0.00019841269863053618,
                                     2.4801521295954376e-05, 2.7557268459997064e-06,
                                     2.7620088445409746e-07, 2.510038549551032e-08};
  // Adding this rounds to an integer, and leaves the biased exponent in the low bits.
  constexpr double rounding_shift = 0x1.8p52 + exponent_bias;
  const Batch shifted = xsimd::fma(x, Batch(1.4426950408889634), Batch(rounding_shift));
  const Batch exponent = shifted - rounding_shift;
  const Batch r =
      xsimd::fnma(exponent, Batch(log_two_low), xsimd::fnma(exponent, Batch(log_two_high), x));
  const Batch scale = xsimd::bitwise_cast<double>(xsimd::bitwise_cast<std::uint64_t>(shifted)
                                                  << mantissa_bit_count);
  return xsimd::fma(xsimd::fma(evaluate_polynomial<10>(coefficients, r), r * r, r), scale, scale);
}

// For a finite x >= DBL_MIN, with an error of about one unit in the last place.
inline Batch compute_normal_log(Batch x) {
  // A Chebyshev fit of (2 artanh(s) - 2 s) / s^3 in s^2, for |s| <= 3 - sqrt(8).
  constexpr double coefficients[] = {0.666666666666667,   0.39999999999899444, 0.2857142862600327,
                                     0.22222211130259878, 0.18182889455674947, 0.15331710618210773,
                                     0.1461658542488862};
  constexpr std::uint64_t one = 0x3ff0000000000000, root_half = 0x3fe6a09e667f3bcd;
  constexpr std::uint64_t mantissa_mask = (std::uint64_t(1) << mantissa_bit_count) - 1;
  // x = 2^exponent (1 + f), where 1 + f is between sqrt(1 / 2) and sqrt(2).
  const BitBatch bits = xsimd::bitwise_cast<std::uint64_t>(x) + BitBatch(one - root_half);
  const Batch f =
      xsimd::bitwise_cast<double>((bits & BitBatch(mantissa_mask)) + BitBatch(root_half)) - 1;
  const Batch exponent = (xsimd::bitwise_cast<double>(bits >> mantissa_bit_count) | Batch(0x1p52)) -
                         (0x1p52 + exponent_bias);
  const Batch s = f / (2 + f), square = s * s;
  const Batch correction = xsimd::fnma(evaluate_polynomial<7>(coefficients, square), square, f);
  return xsimd::fma(exponent, Batch(log_two_high + log_two_low), xsimd::fnma(s, correction, f));
}

// For a finite x > 0.
inline Batch compute_log(Batch x) {
  const auto is_subnormal = x < Batch(DBL_MIN);
  if (xsimd::none(is_subnormal)) return compute_normal_log(x);
  return compute_normal_log(xsimd::select(is_subnormal, x * 0x1p64, x)) -
         xsimd::select(is_subnormal, Batch(64 * (log_two_high + log_two_low)), Batch(0));
}

// log(1 + x) for x >= -1 / 2. The second term corrects the rounding of 1 + x, where it matters.
inline Batch compute_log1p(Batch x) {
  const Batch sum = 1 + x;
  return xsimd::fma(x - (sum - 1), xsimd::max(1 - x, Batch(0)), compute_normal_log(sum));
}

}  // namespace
}  // namespace iboss
