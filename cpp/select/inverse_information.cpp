#include "select/inverse_information.hpp"

#include <utility>

#include "algebra/product.hpp"

namespace iboss {

void InverseUpdates::add(const Eigen::Ref<const Vector>& update_coefficients, double scale) {
  coefficients.col(size()).setZero().head(update_coefficients.size()) = update_coefficients;
  scales.push_back(scale);
}

void InverseUpdates::compute_correction(const Eigen::Ref<const Vector>& base_forms,
                                        Eigen::Ref<Vector> out) const {
  out.setZero();
  for (Index index = 0; index < size(); ++index) {
    const auto update = coefficients.col(index).head(base_forms.size());
    out -= scales[index] * update.dot(base_forms) * update;
  }
}

InverseInformation::InverseInformation(Index dimension, const std::optional<Matrix>& contrast,
                                       Index max_point_count, Index max_update_count,
                                       int thread_count)
    : contrast_(contrast),
      base_inverse_(dimension, dimension, thread_count),
      basis_(Matrix::Zero(base_inverse_.padded_size(), columns_per_point() * max_point_count)),
      origin_(Vector::Zero(basis_.cols())),
      padded_point_(Vector::Zero(basis_.rows())),
      sums_(1 + basis_.cols()),
      updates_(basis_.cols(), max_update_count),
      contrast_updates_(basis_.cols(), contrast ? max_update_count : 0) {
  if (!contrast) return;
  contrast_gram_ = compute_gram(*contrast, thread_count);
  weighted_basis_ = Matrix::Zero(dimension, basis_.cols());
}

void InverseInformation::reset(const Matrix& inverse_factor) {
  const int thread_count = base_inverse_.thread_count();
  base_inverse_ = Points(compute_gram(inverse_factor, thread_count), thread_count);
  updates_.scales.clear();
  rebase();
}

void InverseInformation::rebase() {
  if (const Index count = updates_.size(); count > 0) {
    const int thread_count = base_inverse_.thread_count();
    const Matrix solved = multiply_matrices(
        get_basis(), updates_.coefficients.topLeftCorner(column_count_, count), thread_count);
    const Matrix scaled =
        Vector::Map(updates_.scales.data(), count).asDiagonal() * solved.transpose();
    Points(solved, thread_count)
        .multiply_tiles({0, base_inverse_.tile_count()}, scaled,
                        [&](Index tile_index, Points::TileMatrix product) {
                          base_inverse_.map_tile(tile_index) -= product;
                        });
  }
  updates_.scales.clear();
  contrast_updates_.scales.clear();
  column_count_ = 0;
}

Matrix InverseInformation::multiply_base_inverse(const Matrix& points) const {
  Matrix solved(base_inverse_.padded_size(), points.cols());
  base_inverse_.write_products({0, base_inverse_.tile_count()}, points, solved);
  return solved.topRows(dimension());
}

Matrix InverseInformation::compute_contrast_matrix() {
  Matrix matrix = multiply_base_inverse(contrast_->transpose()).transpose();
  trace_ = matrix.cwiseProduct(*contrast_).sum();
  return matrix;
}

void InverseInformation::prepare_points(const Matrix& points) {
  const auto get_columns = [&](Matrix& matrix, Index offset) {
    return Matrix::Map(&matrix(0, column_count_ + offset), dimension(), points.cols(),
                       Eigen::OuterStride<>(columns_per_point() * matrix.rows()));
  };
  const Matrix solved = multiply_base_inverse(points);
  get_columns(basis_, 0) = solved;
  if (has_contrast()) {
    const Matrix weighted = multiply_matrices(contrast_gram_, solved, base_inverse_.thread_count());
    get_columns(weighted_basis_, 0) = weighted;
    get_columns(basis_, 1) = multiply_base_inverse(weighted);
  }
  column_count_ += columns_per_point() * points.cols();
}

void InverseInformation::remove_unused_points(Index first) {
  auto coefficients = updates_.coefficients.leftCols(updates_.size());
  const Index end = std::exchange(column_count_, first);
  for (Index column = first; column < end; ++column) {
    if (coefficients.row(column).isZero(0)) continue;
    basis_.col(column_count_) = basis_.col(column);
    coefficients.row(column_count_++) = coefficients.row(column);
  }
}

// Appends the products of `point` with the columns of the basis that base_forms lacks.
void InverseInformation::extend_base_forms(const Vector& point, Vector& base_forms) const {
  const Index first = base_forms.size(), count = column_count_ - first;
  if (count == 0) return;
  padded_point_.head(dimension()) = point;
  sums_.head(1 + count).setZero();
  get_kernels().add_cross_products(
      {&basis_(0, first), basis_.rows(), int(basis_.rows()), int(count)}, origin_.data(),
      padded_point_.data(), sums_.data());
  base_forms.conservativeResize(column_count_);
  base_forms.tail(count) = sums_.segment(1, count);
}

PointForms InverseInformation::compute_forms(Index index, Vector point) const {
  PointForms forms{std::move(point), index * columns_per_point(), {}, {}, 0, 0};
  refresh_forms(forms);
  return forms;
}

void InverseInformation::refresh_forms(PointForms& forms) const {
  extend_base_forms(forms.point, forms.base_forms);
  forms.coefficients.resize(column_count_, columns_per_point());
  auto solved = forms.coefficients.col(0);
  updates_.compute_correction(forms.base_forms, solved);
  solved[forms.column] += 1;
  forms.variance = solved.dot(forms.base_forms);
  if (!has_contrast()) return;
  // For g = L'L M^-1 z, the coefficients of W g are those of M^-1 z, one column later.
  Vector weighted_forms;
  extend_base_forms(weighted_basis_.leftCols(column_count_) * solved, weighted_forms);
  forms.contrast_variance = solved.dot(weighted_forms);
  updates_.compute_correction(weighted_forms, forms.coefficients.col(1));
  forms.coefficients.col(1).tail(column_count_ - 1) += solved.head(column_count_ - 1);
}

bool InverseInformation::add_update(const PointForms& forms, double sign) {
  const double growth = 1 + sign * forms.variance, scale = sign / growth;
  if (!(growth < max_update_factor && growth > 1 / max_update_factor)) return false;
  updates_.add(forms.coefficients.col(0), scale);
  if (!has_contrast()) return true;
  contrast_updates_.add(forms.coefficients.col(1), forms.contrast_variance);
  trace_ -= scale * forms.contrast_variance;
  return true;
}

}  // namespace iboss
