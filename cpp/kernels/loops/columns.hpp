// Kernels that reduce each column of a tile.
#pragma once

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

inline void add_column_sums(Tile x, const double* weight, ColumnSums sums, MemoryRange next_read) {
  Prefetcher prefetcher(next_read, x.row_count / step_size * x.column_count);
  for (int column = 0; column < x.column_count; ++column) {
    const double* values = get_column(x, column);
    const Batch shift(sums.shift[column]);
    Batch sum[unroll_count], squares[unroll_count];
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) sum[i] = squares[i] = Batch(0);
    Batch minimum(sums.minimum[column]), maximum(sums.maximum[column]);
    for (int row = 0; row < x.row_count; row += step_size) {
      prefetcher.advance();
      Batch value[unroll_count];
      IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
        value[i] = load_batch(values + row + i * lane_count);
        const Batch centered = value[i] - shift;
        const Batch weighted = centered * load_batch(weight + row + i * lane_count);
        sum[i] += weighted;
        squares[i] = xsimd::fma(weighted, centered, squares[i]);
      }
      minimum = min(minimum, min(min(value[0], value[1]), min(value[2], value[3])));
      maximum = max(maximum, max(max(value[0], value[1]), max(value[2], value[3])));
    }
    sums.sum[column] += reduce_sum(sum);
    sums.squares[column] += reduce_sum(squares);
    // New extremes are rare, and horizontal reductions are slow.
    if (xsimd::any((minimum < sums.minimum[column]) | (maximum > sums.maximum[column]))) {
      sums.minimum[column] = xsimd::reduce_min(minimum);
      sums.maximum[column] = xsimd::reduce_max(maximum);
    }
  }
}

// (a - center)' b
inline double compute_centered_dot(const double* a, double center, const double* b, int row_count,
                                   TilePrefetcher* prefetcher = nullptr) {
  Batch sum[unroll_count];
  IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) sum[i] = Batch(0);
  for (int row = 0; row < row_count; row += step_size) {
    if (prefetcher) prefetcher->advance();
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
      const int index = row + i * lane_count;
      sum[i] = xsimd::fma(load_batch(a + index) - center, load_batch(b + index), sum[i]);
    }
  }
  return reduce_sum(sum);
}

inline void add_scaled(int count, double scale, const double* values, double* target) {
  for (int row = 0; row < count; row += step_size) {
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
      const int index = row + i * lane_count;
      store_batch(target + index,
                  xsimd::fma(Batch(scale), load_batch(values + index), load_batch(target + index)));
    }
  }
}

inline void add_cross_products(Tile x, const double* center, const double* values, double* sums) {
  if (are_all_zero(values, x.row_count)) return;
  Batch sum(0);
  for (int row = 0; row < x.row_count; row += lane_count) sum += load_batch(values + row);
  sums[0] += xsimd::reduce_add(sum);
  TilePrefetcher prefetcher(x);
  for (int column = 0; column < x.column_count; ++column) {
    sums[1 + column] += compute_centered_dot(get_column(x, column), center[column], values,
                                             x.row_count, &prefetcher);
  }
}

}  // namespace
}  // namespace iboss
