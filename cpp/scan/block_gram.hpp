#pragma once

#include "base/archive.hpp"
#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "table/block.hpp"

namespace iboss {

// The sum over rows of the Kronecker product of a symmetric block_count x block_count matrix of
// weights, of any sign, with z z'. The caller writes rows to the columns that `reserve_rows` gives.
class BlockGram {
 public:
  static constexpr std::ptrdiff_t stride = max_tile_rows + sum_lane_count;

  // Column-major, with `stride`. Weight (a, b), for b <= a, is in column get_pair_index(a, b).
  struct Rows {
    double *terms, *weights;
  };

  BlockGram() = default;
  BlockGram(int block_count, int term_count);

  static int get_pair_index(int a, int b) { return a * (a + 1) / 2 + b; }
  int term_count() const { return term_count_; }
  double row_cost() const { return 0.2 * double(sums_.size()); }

  Rows reserve_rows(int row_count);
  // Accumulates the reserved rows. Call it before merge and get_matrix.
  void flush();
  void merge(const BlockGram& other);
  // Square, of size block_count * term_count, ordered by block and then by term.
  Matrix get_matrix() const;

  void serialize(Archive& archive) { archive(block_count_, term_count_, sums_); }

 private:
  int block_count_ = 0, term_count_ = 0, pending_row_count_ = 0;
  Matrix sums_;             // pairs of terms x pairs of blocks, padded
  Buffer<double> columns_;  // the terms, the padded weights, and the kernel's workspace
};

}  // namespace iboss
