#pragma once

#include "scan/sign_patterns.hpp"
#include "scan/top_k_buffer.hpp"

namespace iboss {

// Orthogonal subsampling (Wang, Elmstedt, Wong and Xu 2021). Starts from the row of maximum norm,
// and greedily adds the row that minimizes the sum over selected rows s of (p - |x|^2 / 2 - |s|^2 /
// 2 + number of equal signs)^2. Returns k rows in selection order, and consumes the scan's state.
RowIndices select_orthogonal_rows(SignPatternScan& scan, std::int64_t k, TieOrder tie_order,
                                  int thread_count);

}  // namespace iboss
