#include "select/twinning.hpp"

#include "base/parallel.hpp"
#include "select/neighbor_tree.hpp"

namespace iboss {

RowIndices select_twin_points(const Eigen::Ref<const Matrix>& points,
                              std::span<const std::int64_t> starts,
                              std::span<const std::int64_t> group_sizes, int thread_count) {
  NeighborTree tree(points, thread_count);
  RowIndices selected(starts.begin(), starts.end());
  for (const std::int64_t index : starts) tree.remove_point(index);
  Vector query(points.cols());
  for (std::size_t step = 0; selected.size() < group_sizes.size(); ++step) {
    check_interrupt();
    query = points.row(selected[step]);
    const auto& neighbors = tree.find_nearest(query.data(), group_sizes[step] - 1);
    for (const Neighbor& neighbor : neighbors) tree.remove_point(Index(neighbor.index));
    if (step + 1 < selected.size()) continue;
    if (!neighbors.empty()) query = points.row(Index(neighbors.front().index));
    selected.push_back(Index(tree.find_nearest(query.data(), 1).front().index));
    tree.remove_point(selected.back());
  }
  return selected;
}

}  // namespace iboss
