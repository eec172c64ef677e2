// Spatially balanced sampling: pivotal sampling (Deville and Tillé 1998) on a k-d tree.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

namespace iboss {

struct PivotalProblem {
  std::span<const float> coordinates;  // row-major, with one row per probability
  int column_count;
  // Inclusion probabilities below 1, whose sum is an integer. It is 0 for a row of an earlier
  // round.
  std::span<const double> probabilities;
  // The sampling mass that earlier rounds put on a row, minus its expectation. Probability moves
  // from subtrees with a positive sum to their siblings, and is unchanged in expectation.
  std::span<const double> surpluses;
  std::uint64_t seed;
};

// Returns the ascending offsets of as many rows as the probabilities sum to. Without surpluses,
// each subtree receives its total probability, rounded up or down.
std::vector<std::int64_t> sample_pivotal_tree(const PivotalProblem& problem);

}  // namespace iboss
