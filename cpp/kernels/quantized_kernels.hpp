// Products of vectors that are rounded to int16, which have 4 times the throughput of float64 on
// x86. Each vector has a norm of at most max_quantized_norm, so int32 sums are exact.
//
// Two consecutive elements form one int32 pair, the first in the low half. A left operand has the
// shape (group_count, pair_count, quantized_group_size), and a right operand has the shape
// (panel_count, pair_count, quantized_panel_size).
#pragma once

#include <cstddef>
#include <cstdint>

namespace iboss {

struct Tile;
struct MemoryRange;

constexpr int quantized_group_size = 16, quantized_panel_size = 4;
constexpr double max_quantized_norm = 32767;

// A matrix that applies to z = term_scales * (1, x - center).
struct QuantizedProjection {
  const std::int32_t* panels;  // consecutive, each with its own pair count
  const int* pair_counts;
  int panel_count;
  const float* output_scales;  // convert the rows of `panels` to those of the matrix
  const double *center, *term_scales;
  double row_norm;  // z is scaled to this norm before it is rounded
};

// Turns an estimate of |matrix z| into factor * estimate + slope * |z|.
struct ErrorAllowance {
  double factor = 1, slope = 0;
};

struct QuantizedOperand {
  const std::int32_t* pairs;
  const double* scales;  // convert each vector to its original scale
};

struct QuantizedKernels {
  // Writes the square of each row's estimate. squared_norms are positive, and at least |z|^2.
  // `workspace` has quantized_group_size * (1 + x.column_count / 2) values.
  void (*estimate_projected_norms)(const Tile& x, const QuantizedProjection& projection,
                                   const double* squared_norms, ErrorAllowance allowance,
                                   std::int32_t* workspace, double* out,
                                   const MemoryRange& next_read);
  // The upper triangle of gram += left' right, for two layouts of the same vector_count vectors.
  // The rows of `gram` are padded to whole groups, and its columns to whole panels.
  void (*add_gram)(QuantizedOperand left, QuantizedOperand right, int vector_count, int pair_count,
                   double* gram, std::ptrdiff_t stride);
};

}  // namespace iboss
