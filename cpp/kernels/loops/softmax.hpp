// Implements kernels/softmax_kernels.hpp.
#pragma once

#include "kernels/families/family.hpp"
#include "kernels/loops/products.hpp"

namespace iboss {
namespace {

// The most likely class's complement is the sum of the other probabilities, which avoids
// cancellation.
IBOSS_FLATTEN inline double compute_softmax(ClassColumns columns, const double* y,
                                            const double* weight) {
  const auto [class_count, row_count, stride, probabilities, scores, variances] = columns;
  Batch loss(0);
  for (int row = 0; row < row_count; row += lane_count) {
    const Batch label = load_batch(y + row);
    Batch maximum = load_batch(probabilities + row);
    for (int index = 1; index < class_count; ++index)
      maximum = xsimd::max(maximum, load_batch(probabilities + index * stride + row));
    Batch remainder(0), tie_count(-1), margin(0);
    for (int index = 0; index < class_count; ++index) {
      double* target = probabilities + index * stride + row;
      const Batch difference = load_batch(target) - maximum;
      const Batch odds = compute_exp(xsimd::max(difference, Batch(-max_exponent)));
      const auto is_maximum = odds == Batch(1);
      remainder += xsimd::select(is_maximum, Batch(0), odds);
      tie_count += xsimd::select(is_maximum, Batch(1), Batch(0));
      margin = xsimd::select(label == Batch(index), difference, margin);
      store_batch(target, odds);
    }
    remainder += tie_count;
    const Batch inverse_total = 1 / (1 + remainder);
    for (int index = 0; index < class_count; ++index) {
      const std::ptrdiff_t offset = index * stride + row;
      const Batch odds = load_batch(probabilities + offset), probability = odds * inverse_total;
      const Batch complement = ((1 - odds) + remainder) * inverse_total;
      store_batch(probabilities + offset, probability);
      store_batch(scores + offset, xsimd::select(label == Batch(index), complement, -probability));
      store_batch(variances + offset, probability * complement);
    }
    if (!weight) continue;
    const Batch scale = load_batch(weight + row);
    loss += xsimd::select(scale > Batch(0), scale * (compute_log1p(remainder) - margin), Batch(0));
  }
  return xsimd::reduce_add(loss);
}

// All the Gram matrices share each product z_i z_j, so together they are one matrix product.
inline void add_weighted_grams(const Tile& z, const Tile& weights, double* workspace, double* out,
                               std::ptrdiff_t stride) {
  Tile products{workspace, z.stride, z.row_count, 0};
  const int row_count = z.row_count;
  for (int i = 0; i < z.column_count; ++i) {
    for (int j = 0; j <= i; ++j) {
      const double *left = get_column(z, i), *right = get_column(z, j);
      double* target = workspace + products.column_count * z.stride;
      for (int row = 0; row < row_count; row += step_size) {
        IBOSS_UNROLL for (int k = row; k < row + step_size; k += lane_count) {
          store_batch(target + k, load_batch(left + k) * load_batch(right + k));
        }
      }
      if (++products.column_count < column_group_size && j + 1 < z.column_count) continue;
      add_product(products, weights, out, stride);
      out += column_group_size;
      products.column_count = 0;
    }
  }
}

constexpr SoftmaxKernels softmax_kernels{compute_softmax, add_weighted_grams};

}  // namespace
}  // namespace iboss
