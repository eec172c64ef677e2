// Operations on the rows z = (1, x - center) of a block, for dense and sparse columns alike. The
// kernels handle the dense columns. A sparse column costs its nonzero cells, plus one operation per
// block for its center. See kernels.hpp for the arguments.
#pragma once

#include "base/matrix.hpp"
#include "table/block.hpp"

namespace iboss {

// The half of the next block that an operation prefetches. Two of them hide most of its read. A
// scan with a Gram matrix or a projection has more time for that there, and uses `none`.
enum class Prefetch { none, first_half, second_half };

// out = (1, x - center) coefficients
void compute_linear_predictor(const Block& block, const Vector& center, const Vector& coefficients,
                              double* out, Prefetch prefetch = Prefetch::none);
// out = (1, x - center)^2 scales
void compute_squared_norms(const Block& block, const Vector& center, const Vector& scales,
                           double* out, Prefetch prefetch = Prefetch::none);
// sums += (1, x - center)' values
void add_cross_products(const Block& block, const Vector& center, const double* values,
                        Vector& sums, Prefetch prefetch = Prefetch::none);

// The intercept's and the dense terms' indices, in a block with sparse columns.
inline std::span<const int> get_dense_terms(const ColumnLayout& layout) {
  return std::span(layout.corner_terms).first(1 + layout.dense_columns.size());
}

// Copies values[indices[i]] to element i.
inline Vector gather_elements(const Vector& values, std::span<const int> indices) {
  Vector result(indices.size());
  for (Index i = 0; i < result.size(); ++i) result[i] = values[indices[i]];
  return result;
}

// Copies element i to values[indices[i]].
inline void scatter_elements(const Vector& elements, std::span<const int> indices, Vector& values) {
  for (Index i = 0; i < elements.size(); ++i) values[indices[i]] = elements[i];
}

}  // namespace iboss
