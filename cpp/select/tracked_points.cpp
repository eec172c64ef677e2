#include "select/tracked_points.hpp"

#include <utility>

namespace iboss {

TrackedPoints::TrackedPoints(Points points, Index size, const InverseInformation& inverse)
    : inverse_(inverse),
      points_(std::move(points)),
      base_forms_(points_.size(), inverse.max_column_count(), points_.thread_count()),
      size_(size),
      variances_(Vector::Zero(points_.padded_size())),
      contrast_variances_(variances_),
      combinations_(points_.padded_size(), inverse.columns_per_point()),
      coefficients_(inverse.max_column_count(),
                    inverse.columns_per_point() * inverse.updates().coefficients.cols()) {}

void TrackedPoints::set_variances(const Vector& variances, const Vector& contrast_variances) {
  variances_.head(variances.size()) = variances;
  contrast_variances_.head(contrast_variances.size()) = contrast_variances;
}

void TrackedPoints::append_points(const TrackedPoints& source, std::span<const Index> indices) {
  constexpr double copy_cost = 8;  // each value is in its own cache line
  const Workers workers = plan_workers(
      copy_cost * double(std::ssize(indices) * points_.dimension()), points_.thread_count());
  parallel_for(workers, [&](int worker) {
    const auto [begin, end] = get_worker_range(points_.dimension(), worker, workers);
    for (std::size_t first = 0; first < indices.size(); first += row_group_size) {
      const double* sources[row_group_size];
      for (int row = 0; row < row_group_size; ++row)
        sources[row] = source.points_.map_point(indices[first + row]).data();
      double* target = points_.map_point(size_ + first).data();
      for (Index offset = begin * row_group_size; offset < end * row_group_size;
           offset += row_group_size) {
        for (int row = 0; row < row_group_size; ++row) target[offset + row] = sources[row][offset];
      }
    }
  });
  for (const Index index : indices) variances_[size_++] = source.variances_[index];
}

void TrackedPoints::replace_point(Index index, const PointForms& forms) {
  points_.map_point(index) = forms.point;
  base_forms_.map_point(index).head(column_count_) = forms.base_forms.head(column_count_);
  variances_[index] = update_count_ > 0 ? forms.variance : forms.base_forms[forms.column];
  contrast_variances_[index] = forms.contrast_variance;
}

void TrackedPoints::synchronize() {
  synchronize_tiles({0, current_tile_count_}, column_count_, update_count_);
  synchronize_tiles({current_tile_count_, tile_count()}, 0, 0);
  current_tile_count_ = tile_count();
  column_count_ = inverse_.get_basis().cols();
  update_count_ = inverse_.updates().size();
}

void TrackedPoints::synchronize_tiles(IndexRange tiles, Index first_column, Index first_update) {
  if (tiles.begin == tiles.end) return;
  const auto basis = inverse_.get_basis();
  const auto store_forms = [&](Index tile_index, Points::TileMatrix product) {
    base_forms_.map_tile(tile_index).middleCols(first_column, product.cols()) = product;
  };
  points_.multiply_tiles(tiles, basis.rightCols(basis.cols() - first_column), store_forms);

  const InverseUpdates &updates = inverse_.updates(), &contrast = inverse_.contrast_updates();
  const Index count = updates.size() - first_update;
  if (count == 0) return;
  auto coefficients =
      coefficients_.topLeftCorner(basis.cols(), count * inverse_.columns_per_point());
  coefficients.leftCols(count) = updates.coefficients.block(0, first_update, basis.cols(), count);
  if (inverse_.has_contrast())
    coefficients.rightCols(count) =
        contrast.coefficients.block(0, first_update, basis.cols(), count);
  const auto apply_updates = [&](Index tile_index, Points::TileMatrix forms) {
    const Index first = tile_index * row_group_size;
    for (Index index = 0; index < count; ++index) {
      const double scale = updates.scales[first_update + index];
      const auto covariances = forms.col(index).array();
      variances_.segment<row_group_size>(first).array() -= scale * covariances.square();
      if (!inverse_.has_contrast()) continue;
      contrast_variances_.segment<row_group_size>(first).array() +=
          scale * covariances *
          (scale * contrast.scales[first_update + index] * covariances -
           2 * forms.col(count + index).array());
    }
  };
  base_forms_.multiply_tiles(tiles, coefficients, std::cref(apply_updates));
}

Eigen::Ref<const Matrix> TrackedPoints::combine_forms(
    const Eigen::Ref<const Matrix>& coefficients) {
  base_forms_.write_products({0, tile_count()}, coefficients, combinations_);
  return combinations_.topRows(size_);
}

}  // namespace iboss
