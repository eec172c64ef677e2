// Least-squares residuals and their cross products in double-double precision.
#pragma once

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

// a * b - product exactly, where product is the rounded a * b.
inline Batch compute_product_error(Batch a, Batch b, Batch product) {
#if XSIMD_WITH_AVX512F || XSIMD_WITH_FMA3_AVX2 || XSIMD_WITH_NEON64
  return xsimd::fms(a, b, product);
#else
  // Dekker's split into halves whose products are exact.
  const auto get_high_part = [](Batch value) {
    const Batch scaled = value * (0x1p27 + 1);
    return scaled - (scaled - value);
  };
  const Batch a_high = get_high_part(a), a_low = a - a_high;
  const Batch b_high = get_high_part(b), b_low = b - b_high;
  return ((a_high * b_high - product) + a_high * b_low + a_low * b_high) + a_low * b_low;
#endif
}

struct CompensatedSum {
  Batch high, low;

  // Knuth's two-sum. `correction` is the low part of `value`.
  void add(Batch value, Batch correction) {
    const Batch sum = high + value, rounded_value = sum - high;
    low += ((high - (sum - rounded_value)) + (value - rounded_value)) + correction;
    high = sum;
  }
};

inline double add_exact_cross_products(Tile x, const double* y, const double* offset,
                                       const double* weight, const double* params,
                                       double* workspace, double* high, double* low) {
  double *residual_high = workspace, *residual_low = workspace + x.row_count;
  Batch squares(0);
  for (int row = 0; row < x.row_count; row += step_size) {
    CompensatedSum residual[unroll_count];
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
      residual[i] = {load_batch(y + row + i * lane_count), Batch(0)};
      residual[i].add(Batch(-params[0]), Batch(0));
      if (offset) residual[i].add(-load_batch(offset + row + i * lane_count), Batch(0));
    }
    for (int column = 0; column < x.column_count; ++column) {
      const Batch slope(-params[1 + column]);
      IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
        const Batch value = load_batch(get_column(x, column) + row + i * lane_count),
                    product = value * slope;
        residual[i].add(product, compute_product_error(value, slope, product));
      }
    }
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
      const int index = row + i * lane_count;
      CompensatedSum normalized{residual[i].high, Batch(0)};
      normalized.add(residual[i].low, Batch(0));
      const Batch scale = load_batch(weight + index), scaled = scale * normalized.high;
      store_batch(residual_high + index, scaled);
      store_batch(
          residual_low + index,
          xsimd::fma(scale, normalized.low, compute_product_error(scale, normalized.high, scaled)));
      squares = xsimd::fma(scaled, normalized.high, squares);
    }
  }
  for (int term = 0; term <= x.column_count; ++term) {
    CompensatedSum sum{load_batch(high + term * sum_lane_count),
                       load_batch(low + term * sum_lane_count)};
    for (int row = 0; row < x.row_count; row += lane_count) {
      const Batch value = term ? load_batch(get_column(x, term - 1) + row) : Batch(1);
      const Batch residual = load_batch(residual_high + row), product = value * residual;
      sum.add(product, xsimd::fma(value, load_batch(residual_low + row),
                                  compute_product_error(value, residual, product)));
    }
    store_batch(high + term * sum_lane_count, sum.high);
    store_batch(low + term * sum_lane_count, sum.low);
  }
  return xsimd::reduce_add(squares);
}

}  // namespace
}  // namespace iboss
