// Selection of the points whose distribution has the least energy distance from that of all.
#pragma once

#include "scan/row_set.hpp"
#include "select/cells.hpp"

namespace iboss {

struct EnergyOptions {
  std::int64_t max_block_size;  // a larger k is divided among boxes, so the cost is linear in k
  std::int64_t pool_ratio;      // candidates per selected point
  std::int64_t cell_ratio;      // cells that summarize the points, per selected point
  int exchange_pass_count;
};

// Returns k distinct points, which include the first fixed_count. The other points must be in
// random order, because the earliest are the candidates.
RowIndices select_energy_points(const WeightedPoints& points, std::int64_t fixed_count,
                                std::int64_t k, EnergyOptions options, int thread_count);

}  // namespace iboss
