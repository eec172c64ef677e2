#pragma once

#include <cstdint>
#include <vector>

#include "select/criterion.hpp"
#include "select/swap_pool.hpp"

namespace iboss {

// Maximizes `criterion` by swaps between a design and a pool. The first `size` of the whitened
// `rows` (n x q) are the design and the others the pool. fixed_information (q x q) is that of the
// rows that must stay in the design.
//
// For each position in order, a pass swaps in the first or the best pool row of the same stratum
// that improves the criterion, and the evicted row takes its pool slot. Stops after a pass with no
// swap, or after max_pass_count passes. Returns the index in `rows` for each of the `size`
// positions.
std::vector<std::int64_t> exchange_rows(const Eigen::Ref<const Matrix>& rows, Index size,
                                        const Matrix& fixed_information,
                                        const DesignCriterion& criterion, SwapRule rule,
                                        std::int64_t max_pass_count, Strata strata,
                                        int thread_count);

}  // namespace iboss
