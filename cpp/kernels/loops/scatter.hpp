// Sums of a tile's rows by group.
#pragma once

#include "kernels/loops/load.hpp"
#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

inline void scatter_cross_products(Tile x, const double* center, const double* values,
                                   double* const* targets) {
  constexpr int max_prefetch_cells = 256;
  const int prefetch_row_count = 8 + max_prefetch_cells / (8 + x.column_count);
  for (int row = 0; row < x.row_count; row += lane_count) {
    const Batch scale = load_batch(values + row);
    double* const* next_targets =
        targets + min_int(row + prefetch_row_count, x.row_count - lane_count);
    for (int term = 0; term <= x.column_count; term += lane_count) {
      Batch batches[lane_count];
      IBOSS_UNROLL for (int i = 0; i < lane_count; ++i) {
        const int column = term + i - 1;
        batches[i] = column < 0 ? scale
                     : column < x.column_count
                         ? (load_batch(get_column(x, column) + row) - center[column]) * scale
                         : Batch(0);
      }
      transpose_batches(batches);
      IBOSS_UNROLL for (int i = 0; i < lane_count; ++i) {
        if (term % 8 == 0) prefetch(next_targets[i] + term, 0);
        double* target = targets[row + i] + term;
        store_batch(target, load_batch(target) + batches[i]);
      }
    }
  }
}

}  // namespace
}  // namespace iboss
