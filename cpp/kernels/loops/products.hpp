// Kernels whose cost is quadratic in the column count.
#pragma once

#include "kernels/loops/columns.hpp"
#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

// unroll_count x panel_width accumulators and their operands fill the register file.
constexpr int panel_width = XSIMD_WITH_AVX512F || XSIMD_WITH_NEON64 ? 6 : 3;
constexpr int accumulator_count = unroll_count * panel_width;
static_assert(column_group_size % unroll_count == 0 && column_group_size % panel_width == 0 &&
              accumulator_count % lane_count == 0);

// sums[j * unroll_count + i] = the sum over index < count of left(index, i) * right(index, j)
template <class Values, class Left, class Right>
XSIMD_INLINE void multiply_block(Values (&sums)[accumulator_count], int count, Left left,
                                 Right right) {
  IBOSS_UNROLL for (int i = 0; i < accumulator_count; ++i) sums[i] = Values(0);
  for (int index = 0; index < count; ++index) {
    Values factors[panel_width];
    IBOSS_UNROLL for (int j = 0; j < panel_width; ++j) factors[j] = right(index, j);
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
      const Values value = left(index, i);
      IBOSS_UNROLL for (int j = 0; j < panel_width; ++j) {
        sums[j * unroll_count + i] = xsimd::fma(value, factors[j], sums[j * unroll_count + i]);
      }
    }
  }
}

// With upper_only, blocks entirely below the diagonal are skipped.
template <bool upper_only>
void add_blocks(Tile a, Tile b, double* out, std::ptrdiff_t stride, MemoryRange next_read = {}) {
  Prefetcher prefetcher(next_read, a.column_count * b.column_count / (2 * accumulator_count));
  constexpr int band_width = 8 * column_group_size;  // columns that fit in the L2 cache
  for (int band_start = 0; band_start < a.column_count; band_start += band_width) {
    for (int right = upper_only ? band_start : 0; right < b.column_count; right += panel_width) {
      const int end = upper_only ? min_int(right + panel_width, a.column_count) : a.column_count;
      for (int left = band_start; left < min_int(band_start + band_width, end);
           left += unroll_count) {
        prefetcher.advance();
        for (int j = 0; j < panel_width; ++j) prefetch(out + (right + j) * stride + left, 0);
        Batch sums[accumulator_count];
        multiply_block(
            sums, a.row_count / lane_count,
            [&](int index, int i) {
              return load_batch(get_column(a, left + i) + index * lane_count);
            },
            [&](int index, int j) {
              return load_batch(get_column(b, right + j) + index * lane_count);
            });
        double totals[accumulator_count];
        IBOSS_UNROLL for (int i = 0; i < accumulator_count; i += lane_count) {
          store_batch(totals + i, xsimd::haddp(sums + i));
        }
        for (int j = 0; j < panel_width; ++j) {
          double* target = out + (right + j) * stride + left;
          for (int i = 0; i < unroll_count; ++i) target[i] += totals[j * unroll_count + i];
        }
      }
    }
  }
}

inline void add_gram(Tile z, double* gram, std::ptrdiff_t stride, MemoryRange next_read) {
  add_blocks<true>(z, z, gram, stride, next_read);
}

inline void add_product(Tile left, Tile right, double* out, std::ptrdiff_t stride) {
  add_blocks<false>(left, right, out, stride);
}

inline void add_strip(Tile strip, const double* right, int column_count, double scale, double* out,
                      std::ptrdiff_t stride, MemoryRange next_read) {
  const std::ptrdiff_t count = strip.column_count;
  Prefetcher prefetcher(next_read, column_count / panel_width * row_group_size / step_size);
  for (int first = 0; first < column_count; first += panel_width) {
    for (int row = 0; row < strip.row_count; row += step_size) {
      prefetcher.advance();
      Batch sums[accumulator_count];
      multiply_block(
          sums, strip.column_count,
          [&](int index, int i) {
            return load_batch(strip.data + index * row_group_size + row + i * lane_count);
          },
          [&](int index, int j) { return Batch(right[(first + j) * count + index]); });
      double* target = out + first * stride + row;
      if (row + step_size <= strip.row_count && first + panel_width <= column_count) {
        IBOSS_UNROLL for (int i = 0; i < accumulator_count; ++i) {
          double* cells = target + i / unroll_count * stride + i % unroll_count * lane_count;
          store_batch(cells, xsimd::fma(Batch(scale), sums[i], load_batch(cells)));
        }
        continue;
      }
      double edge_values[accumulator_count * lane_count];
      IBOSS_UNROLL for (int i = 0; i < accumulator_count; ++i)
          store_batch(edge_values + i * lane_count, scale * sums[i]);
      for (int j = 0; j < min_int(panel_width, column_count - first); ++j) {
        for (int i = 0; i < min_int(step_size, strip.row_count - row); ++i) {
          target[j * stride + i] += edge_values[j * step_size + i];
        }
      }
    }
  }
}

inline void project_tile(Tile x, Projection projection, double* workspace, double* norms,
                         double* out, std::ptrdiff_t stride) {
  const std::ptrdiff_t term_count = 1 + x.column_count;
  for (int i = 0; i < unroll_count; ++i) store_batch(workspace + i * lane_count, Batch(1));
  for (int row = 0; row < x.row_count; row += step_size) {
    for (int column = 0; column < x.column_count; ++column) {
      IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
        store_batch(
            workspace + (1 + column) * step_size + i * lane_count,
            load_batch(get_column(x, column) + row + i * lane_count) - projection.center[column]);
      }
    }
    Batch norm[unroll_count];
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) norm[i] = Batch(0);
    for (int first = 0; first < projection.row_count; first += panel_width) {
      int length = 0;
      for (int j = first; j < first + panel_width; ++j) {
        if (projection.lengths[j] > length) length = projection.lengths[j];
      }
      const double* matrix = projection.matrix + first * term_count;
      Batch sums[accumulator_count];
      multiply_block(
          sums, length,
          [&](int index, int i) {
            return load_batch(workspace + index * step_size + i * lane_count);
          },
          [&](int index, int j) { return Batch(matrix[j * term_count + index]); });
      IBOSS_UNROLL for (int j = 0; j < panel_width; ++j) {
        IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
          const Batch value = sums[j * unroll_count + i];
          norm[i] = xsimd::fma(value, value, norm[i]);
          if (out && first + j < projection.row_count) {
            store_batch(out + (first + j) * stride + row + i * lane_count, value);
          }
        }
      }
    }
    if (norms) {
      IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i)
          store_batch(norms + row + i * lane_count, norm[i]);
    }
  }
}

// Applies reflector_count reflectors at a time to each later column, so that they stay in L1.
inline void add_householder(double* z, std::ptrdiff_t z_stride, int row_count, int column_count,
                            double* r, std::ptrdiff_t r_stride) {
  constexpr int reflector_count = 8;
  for (int first = 0; first < column_count; first += reflector_count) {
    double heads[reflector_count], scales[reflector_count];  // a reflector is (head, column of z)
    for (int column = first; column < column_count; ++column) {
      double *values = z + column * z_stride, *r_values = r + column * r_stride + first;
      const int applied_count = min_int(reflector_count, column - first);
      for (int index = 0; index < applied_count; ++index) {
        if (heads[index] == 0) continue;
        const double* reflector = z + (first + index) * z_stride;
        const double scale = (heads[index] * r_values[index] +
                              compute_centered_dot(reflector, 0, values, row_count)) /
                             scales[index];
        r_values[index] += scale * heads[index];
        add_scaled(row_count, scale, reflector, values);
      }
      if (applied_count == reflector_count) continue;
      const double squares = compute_centered_dot(values, 0, values, row_count),
                   diagonal = r_values[applied_count];
      heads[applied_count] = 0;
      if (squares == 0) continue;
      // The sign avoids cancellation in the head.
      const double length = xsimd::sqrt(Batch(diagonal * diagonal + squares)).first();
      r_values[applied_count] = diagonal > 0 ? -length : length;
      heads[applied_count] = diagonal - r_values[applied_count];
      scales[applied_count] = r_values[applied_count] * heads[applied_count];
    }
  }
}

}  // namespace
}  // namespace iboss
