#pragma once

#include <span>

#include "select/inverse_information.hpp"

namespace iboss {

// Points with their base forms and variances under an InverseInformation. They are brought up to
// date on request, so that many columns and updates can share one sweep.
class TrackedPoints {
 public:
  // `points` is the storage, of which the first `size` are in use.
  TrackedPoints(Points points, Index size, const InverseInformation& inverse);

  Index size() const { return size_; }
  Index capacity() const { return points_.size(); }
  const Points& points() const { return points_; }
  auto get_variances() const { return variances_.head(size_); }
  auto get_contrast_variances() const { return contrast_variances_.head(size_); }

  // Sets the variances of all the stored points, at the base inverse. The second may be empty.
  void set_variances(const Vector& variances, const Vector& contrast_variances);
  // Forgets the basis, after the inverse has emptied it.
  void forget_basis() { column_count_ = update_count_ = 0; }
  // Uses the first `size` points. Call it before the first synchronization with a basis.
  void resize(Index size) {
    size_ = size;
    current_tile_count_ = 0;
  }
  // Appends whole tiles of points of `source`, which must have applied no update.
  void append_points(const TrackedPoints& source, std::span<const Index> indices);
  // The points must have applied either all the updates that `forms` includes, or none.
  void replace_point(Index index, const PointForms& forms);

  // Computes the missing base forms, and applies the missing updates to the variances.
  void synchronize();
  // Returns the (size, m) products of the first base forms with `coefficients`.
  Eigen::Ref<const Matrix> combine_forms(const Eigen::Ref<const Matrix>& coefficients);

 private:
  Index tile_count() const { return round_up(size_, row_group_size) / row_group_size; }
  void synchronize_tiles(IndexRange tiles, Index first_column, Index first_update);

  const InverseInformation& inverse_;
  Points points_, base_forms_;
  Index size_;
  Vector variances_, contrast_variances_;
  Matrix combinations_, coefficients_;  // workspace
  // The first current_tile_count_ tiles include this many columns and updates, and the others none.
  Index current_tile_count_ = 0, column_count_ = 0, update_count_ = 0;
};

}  // namespace iboss
