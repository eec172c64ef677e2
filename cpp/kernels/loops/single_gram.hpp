// A Gram matrix from float32 products, which have twice the throughput.
#pragma once

#include "kernels/loops/products.hpp"
#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

using SingleBatch = xsimd::batch<float>;

// Writes float32(root_weight (1, x - center) scales).
inline void convert_design(Tile x, const double* center, const double* scales,
                           const double* __restrict root_weight, float* __restrict out,
                           std::ptrdiff_t stride) {
  for (int row = 0; row < x.row_count; ++row) out[row] = float(root_weight[row] * scales[0]);
  for (int column = 0; column < x.column_count; ++column) {
    const double* __restrict values = get_column(x, column);
    float* __restrict target = out + (1 + column) * stride;
    const double shift = center[column], scale = scales[1 + column];
    for (int row = 0; row < x.row_count; ++row)
      target[row] = float((values[row] - shift) * scale * root_weight[row]);
  }
}

inline void add_single_gram(Tile x, const double* center, const double* scales, double* weight,
                            float* workspace, double* gram, std::ptrdiff_t gram_stride,
                            MemoryRange next_read) {
  // Relative to the largest weight, and without the negligible ones, no product is subnormal.
  Batch largest(0);
  for (int row = 0; row < x.row_count; row += lane_count)
    largest = xsimd::max(largest, load_batch(weight + row));
  const double max_weight = xsimd::reduce_max(largest);
  if (!(max_weight > 1e-290)) return;
  for (int row = 0; row < x.row_count; row += lane_count) {
    const Batch ratio = load_batch(weight + row) * (1 / max_weight);
    store_batch(weight + row, xsimd::select(ratio > Batch(1e-24), xsimd::sqrt(ratio), Batch(0)));
  }
  const std::ptrdiff_t stride = x.stride + sum_lane_count;
  convert_design(x, center, scales, weight, workspace, stride);

  constexpr int single_lane_count = SingleBatch::size;
  const int term_count = 1 + x.column_count;
  Prefetcher prefetcher(next_read, term_count * term_count / (2 * accumulator_count));
  for (int right = 0; right < term_count; right += panel_width) {
    for (int left = 0; left < min_int(right + panel_width, term_count); left += unroll_count) {
      prefetcher.advance();
      const auto load_values = [&](int index, int column) {
        return SingleBatch::load_unaligned(workspace + column * stride + index * single_lane_count);
      };
      SingleBatch sums[accumulator_count];
      multiply_block(
          sums, x.row_count / single_lane_count,
          [&](int index, int i) { return load_values(index, left + i); },
          [&](int index, int j) { return load_values(index, right + j); });
      constexpr int padded_count =
          (accumulator_count + single_lane_count - 1) / single_lane_count * single_lane_count;
      SingleBatch padded[padded_count];
      IBOSS_UNROLL for (int i = 0; i < padded_count; ++i) padded[i] =
          i < accumulator_count ? sums[i] : SingleBatch(0);
      float totals[padded_count];
      IBOSS_UNROLL for (int i = 0; i < padded_count; i += single_lane_count)
          xsimd::haddp(padded + i)
              .store_unaligned(totals + i);
      for (int j = 0; j < panel_width; ++j) {
        double* target = gram + (right + j) * gram_stride + left;
        for (int i = 0; i < unroll_count; ++i)
          target[i] += max_weight * totals[j * unroll_count + i];
      }
    }
  }
}

}  // namespace
}  // namespace iboss
