#include "scan/block_gram.hpp"

#include <algorithm>
#include <utility>

namespace iboss {

BlockGram::BlockGram(int block_count, int term_count)
    : block_count_(block_count),
      term_count_(term_count),
      sums_(Matrix::Zero(round_up(get_pair_index(term_count, 0), column_group_size),
                         round_up(get_pair_index(block_count, 0), column_group_size))) {}

BlockGram::Rows BlockGram::reserve_rows(int row_count) {
  if (!columns_.data()) {
    const std::size_t size = stride * (term_count_ + sums_.cols() + column_group_size);
    std::fill_n(columns_.reserve(size), size, 0.0);
  }
  if (pending_row_count_ + row_count > max_tile_rows) flush();
  double* terms =
      columns_.data() + std::exchange(pending_row_count_, pending_row_count_ + row_count);
  return {terms, terms + stride * term_count_};
}

void BlockGram::flush() {
  if (pending_row_count_ == 0) return;
  const int row_count = round_up(pending_row_count_, row_group_size);
  const int pair_count = get_pair_index(block_count_, 0);
  double *terms = columns_.data(), *weights = terms + stride * term_count_;
  for (int column = 0; column < term_count_ + pair_count; ++column)
    std::fill(terms + column * stride + pending_row_count_, terms + column * stride + row_count, 0);
  get_kernels().softmax.add_weighted_grams(
      {terms, stride, row_count, term_count_}, {weights, stride, row_count, pair_count},
      weights + stride * sums_.cols(), sums_.data(), sums_.rows());
  pending_row_count_ = 0;
}

void BlockGram::merge(const BlockGram& other) {
  require(block_count_ == other.block_count_ && term_count_ == other.term_count_,
          "merged scans must have the same block_count and term_count");
  sums_ += other.sums_;
}

Matrix BlockGram::get_matrix() const {
  const auto get_index = [](int a, int b) {
    return get_pair_index(std::max(a, b), std::min(a, b));
  };
  const int size = block_count_ * term_count_;
  Matrix matrix(size, size);
  for (int column = 0; column < size; ++column) {
    for (int row = 0; row < size; ++row) {
      matrix(row, column) = sums_(get_index(row % term_count_, column % term_count_),
                                  get_index(row / term_count_, column / term_count_));
    }
  }
  return matrix;
}

}  // namespace iboss
