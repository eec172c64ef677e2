// The kernels of multinomial regression. kernels/loops/softmax.hpp implements them.
#pragma once

#include <cstddef>

namespace iboss {

struct Tile;

// Column-major arrays with one column per class. row_count is a multiple of row_group_size.
struct ClassColumns {
  int class_count, row_count;
  std::ptrdiff_t stride;
  double* probabilities;
  double* scores;     // (y == class) - probability
  double* variances;  // probability * (1 - probability)
};

struct SoftmaxKernels {
  // On entry, columns.probabilities has the linear predictors. `y` has class indices. Returns the
  // weighted sum of -log(probability of y), or 0 if `weight` is null.
  double (*compute_softmax)(ClassColumns columns, const double* y, const double* weight);
  // out(i (i + 1) / 2 + j, c) += the sum over rows of z_i z_j weights_c, for j <= i. `weights` and
  // both axes of `out` are padded to a multiple of column_group_size. `workspace` has
  // column_group_size * z.stride finite values.
  void (*add_weighted_grams)(const Tile& z, const Tile& weights, double* workspace, double* out,
                             std::ptrdiff_t stride);
};

}  // namespace iboss
