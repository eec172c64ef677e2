#include "select/criterion.hpp"

#include <algorithm>
#include <cmath>

#include "algebra/cholesky.hpp"
#include "algebra/product.hpp"
#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

std::optional<DesignCriterion::Evaluation> DesignCriterion::evaluate(const Matrix& information,
                                                                     int thread_count) const {
  constexpr double inflation_limit = 1e13;  // above this, a pivot is rounding error
  auto inverse_factor = compute_inverse_cholesky(information, thread_count);
  if (!inverse_factor) return std::nullopt;
  const Vector inflations =
      inverse_factor->colwise().squaredNorm().transpose().cwiseProduct(information.diagonal());
  if (!(inflations.maxCoeff() < inflation_limit)) return std::nullopt;
  if (!contrast) {
    const double size = double(information.rows());
    const double value = -2 * inverse_factor->diagonal().array().log().sum() / size;
    *inverse_factor /= std::sqrt(size);
    return Evaluation{value, std::move(*inverse_factor)};
  }
  const Matrix whitened_contrast =
      multiply_matrices(*contrast, inverse_factor->transpose(), thread_count);
  const double trace = whitened_contrast.squaredNorm();
  return Evaluation{
      -std::log(trace),
      multiply_matrices(whitened_contrast, *inverse_factor, thread_count) / std::sqrt(trace)};
}

Matrix compute_lower_triangular_factor(const Matrix& matrix) {
  if (matrix.isLowerTriangular(0)) return matrix;
  const Index size = matrix.cols();
  Matrix reversed = Matrix::Zero(round_up(matrix.rows(), row_group_size), size),
         upper = Matrix::Zero(size, size);
  reversed.topRows(matrix.rows()) = matrix.rowwise().reverse();
  constexpr Index batch_size = 10 * row_group_size;
  for (Index row = 0; row < reversed.rows(); row += batch_size) {
    check_interrupt();
    get_kernels().add_householder(&reversed(row, 0), reversed.rows(),
                                  int(std::min(batch_size, reversed.rows() - row)), int(size),
                                  upper.data(), size);
  }
  return upper.reverse();
}

}  // namespace iboss
