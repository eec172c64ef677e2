#include "scan/derivatives.hpp"

#include <algorithm>
#include <cstdint>

namespace iboss {

DerivativeScan::DerivativeScan(Model model, std::optional<HessianForm> hessian_form,
                               std::optional<HessianSubsampling> subsampling,
                               const std::optional<Vector>& single_scales, int single_interval)
    : model_(std::move(model)),
      subsampling_(std::move(subsampling)),
      negative_gradient_(Vector::Zero(column_count() + 1)),
      single_interval_(single_interval) {
  require(single_interval > 0, "single_interval must be positive");
  if (subsampling_)
    require_size("subsampling_scales", subsampling_->squared_scales.size(),
                 negative_gradient_.size());
  if (hessian_form) hessian_.emplace(model_.center, *hessian_form);
  if (!single_scales) return;
  require(hessian_form == HessianForm::gram && !subsampling_,
          "single_scales requires HessianForm.gram and no subsampling_scales");
  single_hessian_.emplace(model_.center, *single_scales);
}

std::unique_ptr<Scan> DerivativeScan::clone_empty() const {
  auto copy = std::make_unique<DerivativeScan>(model_, std::nullopt, subsampling_, std::nullopt,
                                               single_interval_);
  if (hessian_) copy->hessian_ = hessian_->clone_empty();
  if (single_hessian_) copy->single_hessian_.emplace(model_.center, single_hessian_->scales());
  return copy;
}

void DerivativeScan::update(Block& block) {
  RowValues score, information_weight;
  const bool has_dense_product = hessian_ && !subsampling_;
  loss_ += model_.compute_derivatives(block, true, score, information_weight,
                                      has_dense_product ? Prefetch::none : Prefetch::first_half);
  add_cross_products(block, model_.center, score, negative_gradient_,
                     has_dense_product ? Prefetch::none : Prefetch::second_half);
  observation_count_ += block.count_observations();
  if (!hessian_) return;
  if (single_hessian_) return add_single_hessian(block, information_weight);
  subsampling_ && !hessian_->is_bordered_for(block)
      ? add_subsampled_hessian(block, information_weight)
      : hessian_->add_block(block, information_weight);
}

void DerivativeScan::add_single_hessian(const Block& block, double* information_weight) {
  Tile x = block.tile();
  int begin = 0;
  if (single_interval_ > 1) {
    // The runs depend on the row indices alone, and not on the blocks.
    constexpr std::uint64_t run_length = 256;
    std::uint64_t run = UINT64_MAX;
    double scale = 0;
    int end = 0;
    begin = x.row_count;
    for (int row = 0; row < block.row_count(); ++row) {
      if (const std::uint64_t index = block.get_row_index(row) / run_length; index != run) {
        run = index;
        scale = run % single_interval_ == 0 ? single_interval_ : 0;
        if (scale > 0) begin = std::min(begin, row / row_group_size * row_group_size);
      }
      information_weight[row] *= scale;
      if (scale > 0) end = row + 1;
    }
    if (end == 0) return;
    x = {x.data + begin, x.stride, round_up(end, row_group_size) - begin, x.column_count};
  }
  single_hessian_->add_tile(x, information_weight + begin, block.get_next_read());
}

void DerivativeScan::add_subsampled_hessian(Block& block, const double* information_weight) {
  const int row_count = block.padded_row_count();
  RowValues probabilities, priorities;
  compute_squared_norms(block, model_.center, subsampling_->squared_scales, probabilities);
  Eigen::ArrayXd::Map(probabilities, row_count) *=
      Eigen::ArrayXd::Map(information_weight, row_count);
  block.generate_uniforms(subsampling_->seed, priorities);
  get_kernels().compute_priorities(row_count, probabilities, false, 1, 0, priorities);
  const auto rows = block.find_rows_out_of_bounds(priorities, -HUGE_VAL, 1);
  RowValues weights;
  for (const std::uint32_t row : rows)
    weights.values[row] = information_weight[row] / std::min(1.0, probabilities.values[row]);
  hessian_->add_rows(block, rows, weights);
}

void DerivativeScan::finish() {
  if (hessian_) hessian_->flush();
}

void DerivativeScan::merge(Scan& other) {
  DerivativeScan& source = cast_for_merge(*this, other);
  loss_ += source.loss_;
  observation_count_ += source.observation_count_;
  negative_gradient_ += source.negative_gradient_;
  if (hessian_) hessian_->merge(source.hessian_.value());
  if (single_hessian_) single_hessian_->merge(source.single_hessian_.value());
}

}  // namespace iboss
