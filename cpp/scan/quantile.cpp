#include "scan/quantile.hpp"

#include <algorithm>
#include <cmath>

#include "algebra/product.hpp"

namespace iboss {
namespace {

using ArrayMap = Eigen::Map<Eigen::ArrayXd>;
using ConstArrayMap = Eigen::Map<const Eigen::ArrayXd>;

void compute_residuals(const Model& model, const Block& block, ArrayMap residuals) {
  model.compute_predictor(block, residuals.data());
  residuals = ConstArrayMap(block.response(), residuals.size()) - residuals;
}

}  // namespace

void CollectedRows::merge(const CollectedRows& other) {
  indices.insert(indices.end(), other.indices.begin(), other.indices.end());
  values.insert(values.end(), other.values.begin(), other.values.end());
}

void LeverageSampleScan::update(Block& block) {
  const Tile x = block.tile();
  RowValues probabilities, priorities;
  whitening_.project_tile(x, workspace_, probabilities);
  ArrayMap values(probabilities, x.row_count);
  values = ConstArrayMap(block.weight(), x.row_count) * (uniform_rate_ + leverage_rate_ * values);
  block.generate_uniforms(seed_, priorities);
  get_kernels().compute_priorities(x.row_count, probabilities, false, 1, 0, priorities);
  for (const std::uint32_t row : block.find_rows_out_of_bounds(priorities, -HUGE_VAL, 1))
    rows_.add(block.get_row_index(int(row)), std::min(values[row], 1.0));
}

QuantileBandScan::QuantileBandScan(Model model, Projector whitening, Settings settings)
    : model_(std::move(model)),
      whitening_(std::move(whitening)),
      settings_(settings),
      sums_(Matrix::Zero(column_count() + 2, 2)) {}

void QuantileBandScan::update(Block& block) {
  const Tile x = block.tile();
  RowValues residual_values, perturbed_values, margin_values, side_values[2];
  ArrayMap residuals(residual_values, x.row_count), perturbed(perturbed_values, x.row_count);
  ArrayMap margins(margin_values, x.row_count);
  ArrayMap below(side_values[0], x.row_count), above(side_values[1], x.row_count);
  compute_residuals(model_, block, residuals);
  block.generate_uniforms(settings_.seed, perturbed_values);
  perturbed = residuals + settings_.jitter * (perturbed - 0.5);
  whitening_.project_tile(x, workspace_, margin_values);
  margins = perturbed.square() - settings_.half_width * settings_.half_width * margins;

  const double* weight = block.weight();
  for (int row = 0; row < x.row_count; ++row) {
    above[row] = weight[row] * double(perturbed[row] >= 0);
    below[row] = weight[row] - above[row];
  }
  for (const std::uint32_t row : block.find_rows_out_of_bounds(margin_values, 0, HUGE_VAL)) {
    if (!(margins[row] < 0 && weight[row] > 0)) continue;
    rows_.add(block.get_row_index(int(row)), perturbed[row]);
    below[row] = above[row] = 0;
  }
  for (const int side : {0, 1}) {
    get_kernels().add_cross_products(x, model_.center.data(), side_values[side],
                                     sums_.col(side).data());
    sums_(column_count() + 1, side) += ((side ? above : below) * residuals).sum();
  }
}

void QuantileBandScan::merge(Scan& other) {
  const QuantileBandScan& source = cast_for_merge(*this, other);
  rows_.merge(source.rows_);
  sums_ += source.sums_;
}

QuantileDensityScan::QuantileDensityScan(Model model, Projector whitening, Settings settings)
    : model_(std::move(model)),
      whitening_(std::move(whitening)),
      settings_(settings),
      matrix_(Matrix::Zero(whitening_.output_count(), whitening_.output_count())) {
  require(settings.bandwidth > 0, "bandwidth must be positive");
  require(settings.min_leverage < settings.max_leverage, "min_leverage must be below max_leverage");
}

void QuantileDensityScan::update(Block& block) {
  const auto [bandwidth, pooled_density, min_leverage, max_leverage] = settings_;
  const Tile x = block.tile();
  const Index rank = matrix_.rows();
  RowValues density_values, pooling_values;
  ArrayMap densities(density_values, x.row_count), pooling(pooling_values, x.row_count);
  const ConstArrayMap weights(block.weight(), x.row_count);
  compute_residuals(model_, block, densities);
  densities = 0.75 / bandwidth * (1 - (densities * (1 / bandwidth)).square()).max(0);
  density_sum_ += (weights * densities).sum();

  double* data = whitened_.reserve(x.row_count * round_up(rank, column_group_size));
  whitening_.project_tile(x, workspace_, pooling_values, data, x.row_count);
  pooling *= weights;
  if (const double* frequency = block.frequency())
    get_kernels().divide_values(x.row_count, frequency, pooling_values);
  pooling = ((pooling - min_leverage) * (1 / (max_leverage - min_leverage))).max(0).min(1);
  densities = weights * (densities + pooling * (pooled_density - densities));

  // Few rows are within the bandwidth, so they are moved to the top before the product.
  Eigen::Map<Matrix> whitened(data, x.row_count, rank);
  Index count = 0;
  for (const std::uint32_t row : block.find_rows_out_of_bounds(density_values, -HUGE_VAL, 1e-300))
    whitened.row(count++) = std::sqrt(densities[row]) * whitened.row(row);
  if (count > 0 && rank > 0) matrix_ += compute_gram(whitened.topRows(count), 1);
}

void QuantileDensityScan::merge(Scan& other) {
  const QuantileDensityScan& source = cast_for_merge(*this, other);
  require_size("axis 0 of whitening", source.matrix_.rows(), matrix_.rows());
  matrix_ += source.matrix_;
  density_sum_ += source.density_sum_;
}

}  // namespace iboss
