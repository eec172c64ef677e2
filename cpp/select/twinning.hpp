// Data twinning (Vakayil and Joseph 2022).
#pragma once

#include "base/matrix.hpp"
#include "scan/row_set.hpp"

namespace iboss {

// Returns one point of each group, in the order of selection. A group is a selected point with its
// nearest remaining neighbors, and the next point is the one nearest to the farthest of those.
// The first points are the distinct `starts`, of which there is at least one. group_sizes are
// positive, and sum to the row count of `points`.
RowIndices select_twin_points(const Eigen::Ref<const Matrix>& points,
                              std::span<const std::int64_t> starts,
                              std::span<const std::int64_t> group_sizes, int thread_count);

}  // namespace iboss
