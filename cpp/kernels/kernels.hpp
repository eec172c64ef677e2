// The SIMD kernels. instantiate.cpp, which includes loops/ and families/, is compiled once per
// instruction set, and get_kernels() returns the function table of the current one.
//
// The loaders and find_out_of_bounds read the caller's arrays in place. Every other kernel iterates
// over the rows of a Tile, so one implementation serves all layouts and dtypes. Per-row arrays have
// one value per tile row, and per-column arrays one per tile column.
#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.hpp"
#include "kernels/distance_kernels.hpp"
#include "kernels/family_kernels.hpp"
#include "kernels/quantized_kernels.hpp"
#include "kernels/softmax_kernels.hpp"

namespace iboss {

// A tile's row count is a multiple of this, so kernels need no remainder loop.
constexpr int row_group_size = 32;
// Operands of the register-blocked products are zero-padded to a multiple of this column count.
constexpr int column_group_size = 12;
// The maximum number of values that find_out_of_bounds compares per iteration.
constexpr int bounds_check_step = 64;
// The number of separate accumulators per column in compensated sums.
constexpr int sum_lane_count = 8;

// Memory that the caller reads next. A long kernel prefetches it, to overlap reads with arithmetic.
struct MemoryRange {
  const void* data = nullptr;
  std::ptrdiff_t byte_count = 0;
};

// Finite float64 values in column-major order. row_count is a multiple of row_group_size.
struct Tile {
  const double* data;
  std::ptrdiff_t stride;
  int row_count;
  int column_count;
  // For compute_linear_predictor, compute_squared_norms and add_cross_products, which have time to
  // prefetch about half as many bytes as the tile has.
  MemoryRange next_read = {};
};

// A row-major row_count x (1 + tile.column_count) matrix, applied to z = (1, x - center). Row i is
// zero from lengths[i] on, which halves the cost for a triangular matrix.
struct Projection {
  const double* matrix;
  const int* lengths;
  int row_count;  // storage is padded to a multiple of column_group_size
  const double* center;
};

// Per-column accumulators: the weighted sums of x - shift and of its square, and the range of x.
struct ColumnSums {
  const double* shift;
  double *sum, *squares, *minimum, *maximum;
};

// A column's sign uses 2 bits: greater than the center, and less than the center.
constexpr int signs_per_word = 32;

struct Interval {
  double low, high;
};

// Candidates for orthogonal subsampling. Each array is readable up to `count` rounded up to 8.
struct SignPatterns {
  int count;
  int word_count;
  const std::uint64_t* signs;
  std::ptrdiff_t stride;
  const double* half_norms;
  double* losses;
};

// Converts one dtype to tile columns. Both functions return whether all written values are finite.
struct Loader {
  int item_size;  // 0 if the dtype has no loader
  bool (*load_column)(const void* source, int row_count, double* target);
  // Writes element j of each row to targets[j], unless that is null. row_count is a multiple of 8.
  // `targets` and each source row must be readable up to slot_count rounded up to 8.
  bool (*load_rows)(const void* source, std::ptrdiff_t stride, int row_count, int slot_count,
                    double* const* targets);
};

template <class T>
struct BoundsKernels {
  // Writes the offsets of the values not strictly between low and high, including NaN and
  // infinities, and returns their count. If period is 0, the bounds are scalars. Otherwise they
  // repeat with that period, which is at least bounds_check_step, and are readable for
  // bounds_check_step values beyond it. next_values, if not null, is prefetched for the next call.
  int (*find_out_of_bounds)(const T* values, int count, const T* low, const T* high, int period,
                            std::uint32_t* offsets, const T* next_values);
};

struct Kernels {
  const char* name;
  Loader loaders[dtype_count];
  BoundsKernels<double> float64_bounds;
  BoundsKernels<float> float32_bounds;
  const FamilyKernels* families;
  int family_count;
  DistanceKernels distances;
  SoftmaxKernels softmax;
  QuantizedKernels quantized;

  // out[i] = generate_row_uniform(seed, first_row + i)
  void (*generate_uniforms)(std::uint64_t seed, std::int64_t first_row, int count, double* out);
  // uniforms = (slope * s + offset) / uniforms, where s is the score or its square root.
  void (*compute_priorities)(int row_count, const double* scores, bool use_square_root,
                             double slope, double offset, double* uniforms);
  // Encodes {zero_label, one_label} as {0, 1}. Returns false if `labels` has any other value.
  bool (*encode_labels)(const double* labels, int row_count, double zero_label, double one_label,
                        double* out);

  void (*add_column_sums)(Tile x, const double* weight, ColumnSums sums, MemoryRange next_read);
  // out = initial_value + (x - center) slopes
  void (*compute_linear_predictor)(Tile x, const double* center, double initial_value,
                                   const double* slopes, double* out);
  // out = initial_value + (x - center)^2 scales
  void (*compute_squared_norms)(Tile x, const double* center, double initial_value,
                                const double* scales, double* out);
  // sums += (1, x - center)' values
  void (*add_cross_products)(Tile x, const double* center, const double* values, double* sums);
  // targets[i] += values[i] (1, x[i] - center). Each target is padded to a multiple of
  // sum_lane_count, and several rows may share one.
  void (*scatter_cross_products)(Tile x, const double* center, const double* values,
                                 double* const* targets);
  // target += scale * values, for a multiple of row_group_size
  void (*add_scaled)(int count, double scale, const double* values, double* target);
  // target *= values, for a multiple of row_group_size
  void (*multiply_values)(int count, const double* values, double* target);
  // target /= values where they are positive, for a multiple of row_group_size
  void (*divide_values)(int count, const double* values, double* target);
  // target += log(values), for a multiple of row_group_size. The values are positive.
  void (*add_logarithms)(int count, const double* values, double* target);
  // With r = y - offset - (1, x) params in double-double precision: high + low += (1, x)' (weight
  // r). `high` and `low` are sum_lane_count x (1 + x.column_count), `workspace` has 2 * x.row_count
  // values, and `offset` may be null. Returns the sum of weight r^2.
  double (*add_exact_cross_products)(Tile x, const double* y, const double* offset,
                                     const double* weight, const double* params, double* workspace,
                                     double* high, double* low);

  // out = sqrt(weight) (1, x - center)
  void (*compute_weighted_design)(Tile x, const double* center, const double* weight, double* out,
                                  std::ptrdiff_t stride);
  // The upper triangle of gram += z'z. Both are padded to a multiple of column_group_size columns.
  void (*add_gram)(Tile z, double* gram, std::ptrdiff_t stride, MemoryRange next_read);
  // The same for z = sqrt(weight) (1, x - center) scales, in float32. It overwrites `weight`.
  // `workspace` has x.stride + sum_lane_count finite values for each padded column.
  void (*add_single_gram)(Tile x, const double* center, const double* scales, double* weight,
                          float* workspace, double* gram, std::ptrdiff_t stride,
                          MemoryRange next_read);
  // out += left' right. Both are padded to a multiple of column_group_size columns.
  void (*add_product)(Tile left, Tile right, double* out, std::ptrdiff_t stride);
  // out += scale * strip * right. The strip has a stride of row_group_size, and may have fewer
  // rows. `right` is dense and column-major, and readable for column_group_size extra columns.
  void (*add_strip)(Tile strip, const double* right, int column_count, double scale, double* out,
                    std::ptrdiff_t stride, MemoryRange next_read);
  // Replaces the upper triangular r by the R factor of r stacked on z, and overwrites z.
  void (*add_householder)(double* z, std::ptrdiff_t z_stride, int row_count, int column_count,
                          double* r, std::ptrdiff_t r_stride);
  // Writes the projected rows to `out` and their squared norms to `norms`; either may be null.
  // `workspace` has row_group_size * (1 + x.column_count) values.
  void (*project_tile)(Tile x, Projection projection, double* workspace, double* norms, double* out,
                       std::ptrdiff_t stride);

  // Writes the signs of x - center to `words`, and norms = (x - center)^2 scales.
  void (*compute_sign_patterns)(Tile x, const double* center, const double* scales, double* norms,
                                std::uint64_t* words, std::ptrdiff_t stride, MemoryRange next_read);
  // losses += (base - half norm - number of signs that differ from selected_signs)^2. Returns the
  // range of the losses.
  Interval (*add_sign_losses)(SignPatterns patterns, const std::uint64_t* selected_signs,
                              double base);
};

const Kernels& get_kernels();

template <class T>
const BoundsKernels<T>& get_bounds_kernels();

// The null-terminated list of levels that this processor supports, narrowest first.
const Kernels* const* get_available_kernels();

// Returns false if no available level has this name.
bool set_kernels(const char* name);

}  // namespace iboss
