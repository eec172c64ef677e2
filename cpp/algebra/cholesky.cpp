#include "algebra/cholesky.hpp"

#include <Eigen/Cholesky>

#include "algebra/product.hpp"
#include "base/buffer.hpp"
#include "kernels/kernels.hpp"

namespace iboss {
namespace {

// Recurses on 2 x 2 blocks, so that nearly all operations are matrix products. `inverse` must be
// zero on entry, and the lower triangle of `matrix` is overwritten.
bool invert_cholesky(Eigen::Ref<Matrix> matrix, Eigen::Ref<Matrix> inverse, int thread_count) {
  if (matrix.rows() <= row_group_size) {
    const Eigen::LLT<Eigen::Ref<Matrix>> factor(matrix);
    if (factor.info() != Eigen::Success) return false;
    inverse.setIdentity();
    factor.matrixL().solveInPlace(inverse);
    return true;
  }
  const Index leading_size = round_up(matrix.rows() / 2, row_group_size),
              trailing_size = matrix.rows() - leading_size;
  auto leading_inverse = inverse.topLeftCorner(leading_size, leading_size),
       trailing_inverse = inverse.bottomRightCorner(trailing_size, trailing_size);
  auto off_diagonal = inverse.bottomLeftCorner(trailing_size, leading_size),
       workspace = matrix.bottomLeftCorner(trailing_size, leading_size);
  auto schur_complement = matrix.bottomRightCorner(trailing_size, trailing_size);
  if (!invert_cholesky(matrix.topLeftCorner(leading_size, leading_size), leading_inverse,
                       thread_count))
    return false;

  add_product(off_diagonal, 1, workspace, leading_inverse.transpose(),
              thread_count);  // temporarily the block of L
  add_product(schur_complement, -1, off_diagonal, off_diagonal.transpose(), thread_count,
              MatrixPart::lower);
  if (!invert_cholesky(schur_complement, trailing_inverse, thread_count)) return false;
  workspace.setZero();
  add_product(workspace, 1, off_diagonal, leading_inverse, thread_count);
  off_diagonal.setZero();
  add_product(off_diagonal, -1, trailing_inverse, workspace, thread_count);
  return true;
}

}  // namespace

std::optional<Matrix> compute_inverse_cholesky(Matrix matrix, int thread_count) {
  Matrix inverse = Matrix::Zero(matrix.rows(), matrix.rows());
  if (!invert_cholesky(matrix, inverse, thread_count) || !inverse.allFinite()) return std::nullopt;
  return inverse;
}

}  // namespace iboss
