// Dense matrix products with SIMD dispatch and threads, which Eigen's products lack in this build.
#pragma once

#include "base/matrix.hpp"

namespace iboss {

// A strided view of a matrix, block or transpose.
struct Operand {
  Operand(const double* start, Index height, Index width, Index row_step, Index column_step)
      : data(start),
        row_count(height),
        column_count(width),
        row_stride(row_step),
        column_stride(column_step) {}
  Operand(const auto& dense)
      : Operand(dense.data(), dense.rows(), dense.cols(), dense.rowStride(), dense.colStride()) {}

  Operand transpose() const { return {data, column_count, row_count, column_stride, row_stride}; }

  const double* data;
  Index row_count, column_count, row_stride, column_stride;
};

// With `lower`, elements above the diagonal may be left unchanged.
enum class MatrixPart { full, lower };

// out (m x n) += scale * left (m x k) * right (k x n). Zero blocks are skipped, which halves the
// cost for a triangular operand.
void add_product(Eigen::Ref<Matrix> out, double scale, Operand left, Operand right,
                 int thread_count, MatrixPart part = MatrixPart::full);

Matrix multiply_matrices(Operand left, Operand right, int thread_count);

// Returns left * right, which the caller knows to be symmetric, at half the cost.
Matrix multiply_symmetric(Operand left, Operand right, int thread_count);

// Returns root' root: n x n, for an m x n root.
Matrix compute_gram(Operand root, int thread_count);

}  // namespace iboss
