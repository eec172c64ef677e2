// A k-d tree for exact nearest neighbors among points that are removed one by one.
//
// Four levels of median splits form one node, whose slots hold the bounding boxes of its children,
// so one kernel call measures them all. Boxes shrink as points are removed. A point's index is
// stored as one more column, which gives each box its lowest index for breaking ties.
#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.hpp"
#include "base/matrix.hpp"

namespace iboss {

struct Neighbor {
  double squared_distance;
  double index;

  bool operator<(const Neighbor& other) const {
    return squared_distance < other.squared_distance ||
           (squared_distance == other.squared_distance && index < other.index);
  }
};

class NeighborTree {
 public:
  // Each row is a finite point. There are fewer than 2^32.
  NeighborTree(const Eigen::Ref<const Matrix>& points, int thread_count);

  void remove_point(std::int64_t index);
  // Returns the `count` remaining points nearest to `query`, with the farthest first and the others
  // in no order. A tie goes to the lower index. The next call invalidates the result.
  const std::vector<Neighbor>& find_nearest(const double* query, std::int64_t count);

 private:
  // Level 0 has the points, for which `high` is `low`. The slots of the next level are its nodes.
  struct Level {
    int slot_count;
    Buffer<double> values;
  };

  double* get_low(int level, std::int64_t node) const;
  double* get_high(int level, std::int64_t node) const;
  // Recomputes one column of a node's box in its parent, and returns whether that changed.
  bool refit_column(int level, std::int64_t node, int column);
  void search_node(int level, std::int64_t node, const double* query, std::size_t count);
  void insert_neighbor(Neighbor neighbor, std::size_t count);

  int column_count_;
  std::vector<Level> levels_;
  std::vector<std::uint32_t> positions_;  // of each point in level 0
  std::vector<Neighbor> heap_;
  Neighbor limit_{};  // a neighbor must be less than this
};

}  // namespace iboss
