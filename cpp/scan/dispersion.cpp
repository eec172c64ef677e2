#include "scan/dispersion.hpp"

#include <algorithm>

namespace iboss {

void ResidualScan::update(Block& block) {
  const int row_count = block.padded_row_count();
  RowValues score, information, ratio;
  model_.compute_derivatives(block, false, score, information);
  std::copy_n(score.values, row_count, ratio.values);
  get_kernels().divide_values(row_count, information, ratio);
  score_sum_ += Vector::Map(score, row_count).sum();
  information_sum_ += Vector::Map(information, row_count).sum();
  pearson_sum_ += Vector::Map(score, row_count).dot(Vector::Map(ratio, row_count));
}

void ResidualScan::merge(Scan& other) {
  const ResidualScan& source = cast_for_merge(*this, other);
  score_sum_ += source.score_sum_;
  information_sum_ += source.information_sum_;
  pearson_sum_ += source.pearson_sum_;
}

void ShapeScan::update(Block& block) {
  using Array = Eigen::ArrayXd;
  const int row_count = block.padded_row_count();
  const double *y = block.response(), *weight = block.weight(), *frequency = block.frequency();
  const bool has_case_weights = block.find_role_values(Role::weight) != nullptr;
  if (exponent_ == 0 && !has_case_weights) {
    counts_[max_node * nodes_per_unit] += block.count_observations();
    return;
  }
  RowValues log_shapes{}, factors;
  const auto add_logarithms = [&] {
    Array::Map(factors, row_count) = Array::Map(factors, row_count).max(1e-300);
    get_kernels().add_logarithms(row_count, factors, log_shapes);
  };
  if (exponent_ != 0) {
    std::copy_n(y, row_count, factors.values);
    add_logarithms();
    Array::Map(log_shapes, row_count) *= exponent_;
  }
  if (has_case_weights) {
    std::copy_n(weight, row_count, factors.values);
    if (frequency) get_kernels().divide_values(row_count, frequency, factors);
    add_logarithms();
  }
  // The coefficients of the Lagrange polynomials of the nodes -1, 0, 1 and 2.
  const Eigen::Array4d constant(0, 1, 0, 0), linear(-1.0 / 3, -0.5, 1, -1.0 / 6),
      quadratic(0.5, -1, 0.5, 0), cubic(-1.0 / 6, 0.5, -0.5, 1.0 / 6);
  auto positions = Array::Map(log_shapes, row_count);
  positions = ((positions + max_node) * nodes_per_unit).max(1).min(node_count - 3);
  for (int row = 0; row < row_count; ++row) {
    const double count = ((y[row] > 0) & (weight[row] > 0)) * (frequency ? frequency[row] : 1);
    const int node = int(positions[row]);
    const double t = positions[row] - node;
    counts_.segment<4>(node - 1).array() +=
        count * (((cubic * t + quadratic) * t + linear) * t + constant);
  }
}

}  // namespace iboss
