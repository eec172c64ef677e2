// The inverse of an information matrix M under rank-one updates. The covariance of points a and b
// is a' M^-1 b. For a contrast L, their contrast covariance is a' M^-1 L'L M^-1 b. A variance is
// the form of a point with itself.
//
// Updates are not applied to the base inverse W one at a time. Each prepared point z adds W z to a
// small basis V, and with a contrast also W L'L W z. M^-1 z and every update are then combinations
// of the basis, so the forms with any other point x follow from its base forms V' x.
#pragma once

#include <optional>
#include <vector>

#include "select/points.hpp"

namespace iboss {

// An update that scales a variance by more than this factor loses too much precision.
constexpr double max_update_factor = 1e4;

// Update j subtracts scales[j] u u' from the inverse, where u is V times column j of
// `coefficients`.
struct InverseUpdates {
  InverseUpdates(Index max_column_count, Index max_count)
      : coefficients(max_column_count, max_count) {}

  Index size() const { return std::ssize(scales); }
  void add(const Eigen::Ref<const Vector>& update_coefficients, double scale);
  // Writes the coefficients of (the updated inverse - W) x, from the base forms of x.
  void compute_correction(const Eigen::Ref<const Vector>& base_forms, Eigen::Ref<Vector> out) const;

  Matrix coefficients;
  std::vector<double> scales;
};

// A prepared point. The products of `coefficients` with the base forms of another point are their
// covariance and, in a second column if there is a contrast, their contrast covariance.
struct PointForms {
  Vector point;
  Index column;  // of W z in the basis
  Vector base_forms;
  Matrix coefficients;
  double variance, contrast_variance;
};

class InverseInformation {
 public:
  InverseInformation(Index dimension, const std::optional<Matrix>& contrast, Index max_point_count,
                     Index max_update_count, int thread_count);

  // reset sets W from the inverse Cholesky factor of M, and rebase applies the updates to it. Both
  // empty the basis.
  void reset(const Matrix& inverse_factor);
  void rebase();
  // Returns L W, and sets trace(). Call it after reset if there is a contrast.
  Matrix compute_contrast_matrix();

  // Appends the columns of `points` (dimension x m) to the basis.
  void prepare_points(const Matrix& points);
  // Drops the points from `first` on that no update involves, and renumbers the others. It requires
  // that there is no contrast.
  void remove_unused_points(Index first);

  // `index` counts the prepared points.
  PointForms compute_forms(Index index, Vector point) const;
  // Accounts for the points and updates that were added since compute_forms.
  void refresh_forms(PointForms& forms) const;
  // M += sign z z'. Returns false, and does nothing, if the result would be inaccurate.
  bool add_update(const PointForms& forms, double sign);

  bool has_contrast() const { return contrast_.has_value(); }
  Index columns_per_point() const { return has_contrast() ? 2 : 1; }
  Index max_column_count() const { return basis_.cols(); }
  auto get_basis() const { return basis_.topLeftCorner(dimension(), column_count_); }
  const InverseUpdates& updates() const { return updates_; }
  // For each update's point: its contrast coefficients, and its contrast variance as the scale.
  const InverseUpdates& contrast_updates() const { return contrast_updates_; }
  double trace() const { return trace_; }  // of L M^-1 L'

 private:
  Index dimension() const { return base_inverse_.dimension(); }
  Matrix multiply_base_inverse(const Matrix& points) const;
  void extend_base_forms(const Vector& point, Vector& base_forms) const;

  const std::optional<Matrix>& contrast_;
  Matrix contrast_gram_;  // L'L
  Points base_inverse_;
  Matrix basis_;                        // with zero rows up to a multiple of row_group_size
  Matrix weighted_basis_;               // L'L W z in the column of W z, and zeros in the others
  Vector origin_;                       // zeros, passed to the kernels as the center
  mutable Vector padded_point_, sums_;  // workspace
  Index column_count_ = 0;
  InverseUpdates updates_, contrast_updates_;
  double trace_ = 0;
};

}  // namespace iboss
