#pragma once

#include <cstdint>
#include <vector>

#include "select/criterion.hpp"

namespace iboss {

// Raises the determinant by swapping many points at once. The first `size` of the whitened `rows`
// (n x q) are the design, and fixed_information (q x q) is that of the rows that must stay in it.
//
// Each step replaces design points of low variance by other points of high variance. It ignores
// their covariances, which are small in high dimensions. Stops when a step raises log det / q by
// less than min_gain. Returns the indices in `rows` of the design, by ascending variance, and then
// those of the other points, by descending variance.
std::vector<std::int64_t> exchange_blocks(const Eigen::Ref<const Matrix>& rows, Index size,
                                          const Matrix& fixed_information, double min_gain,
                                          int thread_count);

}  // namespace iboss
