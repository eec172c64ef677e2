#include "scan/moments.hpp"

#include <algorithm>
#include <cmath>

namespace iboss {

MomentScan::MomentScan(int column_count) {
  require(column_count > 0, "column_count must be positive");
  shift_ = sum_ = squares_ = stored_counts_ = Vector::Zero(column_count + 1);
  minimum_ = Vector::Constant(column_count + 1, HUGE_VAL);
  maximum_ = -minimum_;
}

void MomentScan::update(Block& block) {
  Tile tile = block.dense_tile();
  ++tile.column_count;  // the response follows the covariates
  if (block.has_zero_weights()) return add_with_zero_weights(tile, block);
  add_tile(tile, block);
  const double* frequency = block.frequency();
  row_count_ += frequency ? Vector::Map(frequency, tile.row_count).sum() : block.usable_count();
}

void MomentScan::add_sparse_tile(Tile tile, const Block& block) {
  const double* weight = block.weight();
  std::vector<int> columns = block.column_layout().dense_columns;
  columns.push_back(column_count());
  for (int index = 0; index < tile.column_count && weight_sum_ == 0; ++index)
    shift_[columns[index]] = tile.data[index * tile.stride];
  const double count = double((Eigen::ArrayXd::Map(weight, tile.row_count) > 0).count());
  for (int index = 0; index < tile.column_count; ++index) {
    const int column = columns[index];
    get_kernels().add_column_sums(
        {tile.data + index * tile.stride, tile.stride, tile.row_count, 1}, weight,
        {&shift_[column], &sum_[column], &squares_[column], &minimum_[column], &maximum_[column]},
        {});
    stored_counts_[column] += count;
  }
  for (const auto [row, column, value] : block.sparse_tile().cells()) {
    if (weight[row] == 0) continue;
    sum_[column] += weight[row] * value;
    squares_[column] += weight[row] * value * value;
    minimum_[column] = std::min(minimum_[column], value);
    maximum_[column] = std::max(maximum_[column], value);
    ++stored_counts_[column];
  }
  sparse_row_count_ += count;
  weight_sum_ += Vector::Map(weight, tile.row_count).sum();
}

void MomentScan::add_tile(Tile tile, const Block& block) {
  if (block.is_sparse()) return add_sparse_tile(tile, block);
  const double* weight = block.weight();
  if (weight_sum_ == 0) {
    for (int column = 0; column < tile.column_count; ++column)
      shift_[column] = tile.data[column * tile.stride];
  }
  get_kernels().add_column_sums(
      tile, weight, {shift_.data(), sum_.data(), squares_.data(), minimum_.data(), maximum_.data()},
      block.get_next_read());
  weight_sum_ += Vector::Map(weight, tile.row_count).sum();
}

// Replaces each zero-weight row by a positive-weight row in a copy of the tile, so that it affects
// neither the range nor the shift.
void MomentScan::add_with_zero_weights(Tile tile, const Block& block) {
  const double *weight = block.weight(), *frequency = block.frequency();
  int zero_rows[max_tile_rows], zero_count = 0, source_row = -1;
  for (int row = 0; row < tile.row_count; ++row) {
    if (weight[row] > 0) {
      source_row = row;
      row_count_ += frequency ? frequency[row] : 1;
    } else {
      zero_rows[zero_count++] = row;
    }
  }
  if (source_row < 0) return;
  double* copy = tile_copy_.reserve(tile.stride * tile.column_count);
  for (int column = 0; column < tile.column_count; ++column) {
    double* values = copy + column * tile.stride;
    std::copy_n(tile.data + column * tile.stride, tile.row_count, values);
    for (int i = 0; i < zero_count; ++i) values[zero_rows[i]] = values[source_row];
  }
  tile.data = copy;
  add_tile(tile, block);
}

void MomentScan::shift_to(const Vector& shift) {
  const Vector difference = shift_ - shift;
  squares_.array() += difference.array() * (2 * sum_ + weight_sum_ * difference).array();
  sum_ += weight_sum_ * difference;
  shift_ = shift;
}

void MomentScan::merge(Scan& other) {
  MomentScan& source = cast_for_merge(*this, other);
  if (source.weight_sum_ == 0) return;
  if (weight_sum_ == 0) shift_ = source.shift_;
  source.shift_to(shift_);
  weight_sum_ += source.weight_sum_;
  row_count_ += source.row_count_;
  stored_counts_ += source.stored_counts_;
  sparse_row_count_ += source.sparse_row_count_;
  sum_ += source.sum_;
  squares_ += source.squares_;
  minimum_ = minimum_.cwiseMin(source.minimum_);
  maximum_ = maximum_.cwiseMax(source.maximum_);
}

Vector MomentScan::minimum() const {
  return (stored_counts_.array() < sparse_row_count_).select(minimum_.cwiseMin(0), minimum_);
}

Vector MomentScan::maximum() const {
  return (stored_counts_.array() < sparse_row_count_).select(maximum_.cwiseMax(0), maximum_);
}

// The sums of a constant sparse column have rounding error, so its range gives its moments.
Vector MomentScan::mean() const {
  return (minimum().array() == maximum().array()).select(minimum(), shift_ + sum_ / weight_sum_);
}

Vector MomentScan::variance() const {
  const Vector variances = (squares_ / weight_sum_ - (sum_ / weight_sum_).cwiseAbs2()).cwiseMax(0);
  return (minimum().array() == maximum().array()).select(0, variances);
}

}  // namespace iboss
