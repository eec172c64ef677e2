// Kernels that write values for each row of a tile.
#pragma once

#include "base/random.hpp"
#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

inline void generate_uniforms(std::uint64_t seed, std::int64_t first_row, int count, double* out) {
  int row = 0;
  if constexpr (lane_count >= 4) {  // with fewer lanes, scalar multiplications are as fast
    using Bits = xsimd::batch<std::uint64_t>;
    std::uint64_t states[lane_count];
    for (int i = 0; i < lane_count; ++i) states[i] = make_row_state(seed, first_row + i);
    Bits state = Bits::load_unaligned(states);
    for (; row + lane_count <= count; row += lane_count) {
      const Batch value_in_1_to_2 = xsimd::bitwise_cast<double>(make_uniform_bits(state));
      store_batch(out + row, value_in_1_to_2 - uniform_shift);
      state += Bits(lane_count * row_state_step);
    }
  }
  for (; row < count; ++row) out[row] = generate_row_uniform(seed, first_row + row);
}

inline void compute_priorities(int row_count, const double* scores, bool use_square_root,
                               double slope, double offset, double* uniforms) {
  for (int row = 0; row < row_count; row += lane_count) {
    const Batch score =
        use_square_root ? xsimd::sqrt(load_batch(scores + row)) : load_batch(scores + row);
    store_batch(uniforms + row, (score * slope + offset) / load_batch(uniforms + row));
  }
}

inline void multiply_values(int count, const double* values, double* target) {
  for (int row = 0; row < count; row += lane_count)
    store_batch(target + row, load_batch(target + row) * load_batch(values + row));
}

inline void divide_values(int count, const double* values, double* target) {
  for (int row = 0; row < count; row += lane_count)
    store_batch(target + row, load_batch(target + row) / replace_zeros(load_batch(values + row)));
}

inline void add_logarithms(int count, const double* values, double* target) {
  for (int row = 0; row < count; row += lane_count)
    store_batch(target + row, load_batch(target + row) + xsimd::log(load_batch(values + row)));
}

// out = initial_value + the sum over columns of a term in (x - center, coefficient), which `add`
// accumulates.
template <class Add>
void sum_over_columns(Tile x, const double* center, double initial_value,
                      const double* coefficients, double* out, Add add) {
  TilePrefetcher prefetcher(x);
  for (int row = 0; row < x.row_count; row += step_size) {
    Batch sum[unroll_count];
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) sum[i] = Batch(initial_value);
    for (int column = 0; column < x.column_count; ++column) {
      prefetcher.advance();
      const double* values = get_column(x, column) + row;
      IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
        sum[i] =
            add(sum[i], load_batch(values + i * lane_count) - center[column], coefficients[column]);
      }
    }
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i)
        store_batch(out + row + i * lane_count, sum[i]);
  }
}

inline void compute_linear_predictor(Tile x, const double* center, double initial_value,
                                     const double* slopes, double* out) {
  if (are_all_zero(slopes, x.column_count)) x.column_count = 0;
  sum_over_columns(x, center, initial_value, slopes, out, [](Batch sum, Batch value, Batch slope) {
    return xsimd::fma(value, slope, sum);
  });
}

inline void compute_squared_norms(Tile x, const double* center, double initial_value,
                                  const double* scales, double* out) {
  sum_over_columns(x, center, initial_value, scales, out, [](Batch sum, Batch value, Batch scale) {
    return xsimd::fma(value * scale, value, sum);
  });
}

inline void compute_weighted_design(Tile x, const double* center, const double* weight, double* out,
                                    std::ptrdiff_t stride) {
  for (int row = 0; row < x.row_count; row += lane_count)
    store_batch(out + row, xsimd::sqrt(load_batch(weight + row)));
  for (int column = 0; column < x.column_count; ++column) {
    const double* values = get_column(x, column);
    double* target = out + (1 + column) * stride;
    const Batch shift(center[column]);
    for (int row = 0; row < x.row_count; row += lane_count) {
      store_batch(target + row, (load_batch(values + row) - shift) * load_batch(out + row));
    }
  }
}

}  // namespace
}  // namespace iboss
