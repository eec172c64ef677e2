#include "scan/exact_residuals.hpp"

#include <algorithm>
#include <cmath>

#include "scan/design.hpp"

namespace iboss {
namespace {

void add_compensated(double& high, double& low, double value, double correction) {
  const double sum = high + value, rounded_value = sum - high;
  low += ((high - (sum - rounded_value)) + (value - rounded_value)) + correction;
  high = sum;
}

}  // namespace

ExactResidualScan::ExactResidualScan(Vector params) : params_(std::move(params)) {
  require(params_.size() > 1, "params must have at least 2 values");
  high_ = low_ = Matrix::Zero(sum_lane_count, params_.size());
}

void ExactResidualScan::update(Block& block) {
  if (block.is_sparse()) return add_sparse_block(block);
  alignas(cache_line_bytes) double workspace[2 * max_tile_rows];
  sum_of_squares_ += get_kernels().add_exact_cross_products(
      block.tile(), block.response(), block.offset(), block.weight(), params_.data(), workspace,
      high_.data(), low_.data());
}

// The sparse terms join the offset, in working precision.
void ExactResidualScan::add_sparse_block(const Block& block) {
  const auto cells = block.sparse_tile().cells();
  RowValues offset{};
  if (block.offset()) std::copy_n(block.offset(), block.padded_row_count(), offset.values);
  for (const Cell& cell : cells) offset[cell.row] += cell.value * params_[1 + cell.column];

  const auto terms = get_dense_terms(block.column_layout());
  Matrix high = high_(Eigen::placeholders::all, terms), low = low_(Eigen::placeholders::all, terms);
  alignas(cache_line_bytes) double residuals[2 * max_tile_rows];
  sum_of_squares_ += get_kernels().add_exact_cross_products(
      block.dense_tile(), block.response(), offset, block.weight(),
      gather_elements(params_, terms).data(), residuals, high.data(), low.data());
  high_(Eigen::placeholders::all, terms) = high;
  low_(Eigen::placeholders::all, terms) = low;
  for (const auto [row, column, value] : cells)
    add_compensated(high_(0, 1 + column), low_(0, 1 + column), value * residuals[row], 0);
}

void ExactResidualScan::merge(Scan& other) {
  const ExactResidualScan& source = cast_for_merge(*this, other);
  sum_of_squares_ += source.sum_of_squares_;
  for (Index i = 0; i < high_.size(); ++i) {
    add_compensated(high_(i), low_(i), source.high_(i), source.low_(i));
  }
}

Vector ExactResidualScan::get_negative_gradient(const Vector& center) const {
  require_size("center", center.size(), column_count());
  Vector high = Vector::Zero(params_.size()), low = high;
  for (Index term = 0; term < params_.size(); ++term) {
    for (int lane = 0; lane < sum_lane_count; ++lane) {
      add_compensated(high[term], low[term], high_(lane, term), low_(lane, term));
    }
    if (term == 0) continue;
    const double shift = -center[term - 1], product = shift * high[0];
    add_compensated(high[term], low[term], product,
                    std::fma(shift, high[0], -product) + shift * low[0]);
  }
  return high + low;
}

}  // namespace iboss
