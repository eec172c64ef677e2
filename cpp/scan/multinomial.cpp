#include "scan/multinomial.hpp"

#include <algorithm>

namespace iboss {
namespace {

using Array = Eigen::ArrayXd;

// Calls visit(a, b, target) with the offsets of the columns of classes 1 <= b <= a, and the column
// of `weights` for that pair.
template <class Visit>
void for_each_class_pair(const ClassColumns& columns, double* weights, Visit visit) {
  for (int a = 1; a < columns.class_count; ++a) {
    for (int b = 1; b <= a; ++b) {
      visit(a * columns.stride, b * columns.stride,
            weights + BlockGram::get_pair_index(a - 1, b - 1) * BlockGram::stride);
    }
  }
}

// Writes scale * (diag(p) - p p') for each row.
void write_information(const ClassColumns& columns, const double* scale, double* weights) {
  const auto view = [&](auto* values) { return Array::Map(values, columns.row_count); };
  for_each_class_pair(columns, weights, [&](auto a, auto b, double* target) {
    if (a == b) {
      view(target) = view(scale) * view(columns.variances + a);
    } else {
      view(target) =
          -view(scale) * view(columns.probabilities + a) * view(columns.probabilities + b);
    }
  });
}

}  // namespace

MultinomialScan::MultinomialScan(Model model, bool with_hessian, std::optional<Projector> basis,
                                 std::optional<HessianSubsampling> subsampling)
    : model_(std::move(model)),
      basis_(std::move(basis)),
      subsampling_(std::move(subsampling)),
      negative_gradient_(Vector::Zero(model_.coefficients.size())) {
  require(!(basis_ && subsampling_), "basis and subsampling_scales are mutually exclusive");
  if (subsampling_)
    require_size("subsampling_scales", subsampling_->squared_scales.size(), column_count() + 1);
  if (with_hessian)
    hessian_.emplace(model_.predictor_count(),
                     basis_ ? basis_->output_count() : column_count() + 1);
}

void MultinomialScan::update(Block& block) {
  const Tile x = block.tile();
  double loss = 0;
  const ClassColumns columns = compute_class_columns(model_, block, &loss);
  loss_ += loss;
  observation_count_ += block.count_observations();
  for (int index = 1; index < columns.class_count; ++index) {
    double* score = columns.scores + index * columns.stride;
    get_kernels().multiply_values(x.row_count, block.weight(), score);
    get_kernels().add_cross_products(
        x, model_.center.data(), score,
        negative_gradient_.data() + (index - 1) * (1 + x.column_count));
  }
  if (hessian_) subsampling_ ? add_subsampled_hessian(block, columns) : add_hessian(block, columns);
}

void MultinomialScan::add_hessian(const Block& block, const ClassColumns& columns) {
  const Tile x = block.tile();
  const auto [terms, weights] = hessian_->reserve_rows(x.row_count);
  if (basis_) {
    basis_->project_tile(x, workspace_, nullptr, terms, BlockGram::stride);
  } else {
    RowValues ones;
    std::fill_n(ones.values, x.row_count, 1.0);
    get_kernels().compute_weighted_design(x, model_.center.data(), ones, terms, BlockGram::stride);
  }
  write_information(columns, block.weight(), weights);
}

void MultinomialScan::add_subsampled_hessian(Block& block, const ClassColumns& columns) {
  const Tile x = block.tile();
  const double *scales = subsampling_->squared_scales.data(), *p = columns.probabilities;
  RowValues sizes, norms, priorities;
  compute_information_weight(columns, block.weight(), sizes);
  get_kernels().compute_squared_norms(x, model_.center.data(), scales[0], scales + 1, norms);
  get_kernels().multiply_values(x.row_count, norms, sizes);
  block.generate_uniforms(subsampling_->seed, priorities);
  get_kernels().compute_priorities(x.row_count, sizes, false, 1, 0, priorities);
  for (const std::uint32_t row : block.find_rows_out_of_bounds(priorities, -HUGE_VAL, 1)) {
    const auto [terms, weights] = hessian_->reserve_rows(1);
    terms[0] = 1;
    for (int column = 0; column < x.column_count; ++column) {
      terms[(1 + column) * BlockGram::stride] =
          x.data[column * x.stride + row] - model_.center[column];
    }
    const double scale = block.weight()[row] / std::min(1.0, sizes.values[row]);
    for_each_class_pair(columns, weights, [&](auto a, auto b, double* target) {
      *target = scale * (a == b ? columns.variances[a + row] : -p[a + row] * p[b + row]);
    });
  }
}

void MultinomialScan::finish() {
  if (hessian_) hessian_->flush();
}

void MultinomialScan::merge(Scan& other) {
  MultinomialScan& source = cast_for_merge(*this, other);
  require_size("the coefficients of other", source.negative_gradient_.size(),
               negative_gradient_.size());
  loss_ += source.loss_;
  observation_count_ += source.observation_count_;
  negative_gradient_ += source.negative_gradient_;
  if (hessian_) hessian_->merge(source.hessian_.value());
}

MultinomialMeatScan::MultinomialMeatScan(Model model, Projector whitening, int exponent,
                                         bool is_bounded)
    : model_(std::move(model)),
      whitening_(std::move(whitening)),
      exponent_(exponent),
      is_bounded_(is_bounded),
      meat_(model_.predictor_count(), whitening_.output_count()) {}

void MultinomialMeatScan::update(Block& block) {
  const Tile x = block.tile();
  const auto view = [&](auto* values) { return Array::Map(values, x.row_count); };
  const ClassColumns columns = compute_class_columns(model_, block, nullptr);
  const auto [terms, weights] = meat_.reserve_rows(x.row_count);
  RowValues case_weight, norms, leverages, scale;
  std::copy_n(block.weight(), x.row_count, case_weight.values);
  if (const double* frequency = block.frequency())
    get_kernels().divide_values(x.row_count, frequency, case_weight);
  whitening_.project_tile(x, workspace_, norms, terms, BlockGram::stride);
  compute_information_weight(columns, case_weight, leverages);
  auto leverage = view(leverages.values);
  leverage = (leverage * view(norms.values)).min(1);
  max_leverage_ = std::max(max_leverage_, leverage.maxCoeff());

  // Like a squared score, the model's variance of it is quadratic in the case weight.
  view(scale.values) =
      is_bounded_ * view(block.weight()) * view(case_weight.values) * leverage.square();
  write_information(columns, scale, weights);
  view(scale.values) = view(block.weight()) * view(case_weight.values);
  for (int power = 0; power < exponent_; ++power)
    view(scale.values) /= (1 - leverage).max(is_bounded_ ? 0.5 : 1e-8);
  for_each_class_pair(columns, weights, [&](auto a, auto b, double* target) {
    view(target) += view(scale.values) * view(columns.scores + a) * view(columns.scores + b);
  });
}

void MultinomialMeatScan::merge(Scan& other) {
  MultinomialMeatScan& source = cast_for_merge(*this, other);
  meat_.merge(source.meat_);
  max_leverage_ = std::max(max_leverage_, source.max_leverage_);
}

ClassWeightScan::ClassWeightScan(int class_count) {
  require(class_count > 0, "class_count must be positive");
  weights_ = Vector::Zero(class_count);
}

void ClassWeightScan::update(Block& block) {
  const double *y = block.response(), *weight = block.weight();
  const auto labels = Array::Map(y, block.row_count());
  require(labels.minCoeff() >= 0 && labels.maxCoeff() < double(weights_.size()),
          "the response must be a class index below class_count");
  for (int row = 0; row < block.row_count(); ++row) weights_[Index(y[row])] += weight[row];
}

void ClassWeightScan::merge(Scan& other) {
  ClassWeightScan& source = cast_for_merge(*this, other);
  require_size("the classes of other", source.weights_.size(), weights_.size());
  weights_ += source.weights_;
}

}  // namespace iboss
