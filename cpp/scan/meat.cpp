#include "scan/meat.hpp"

#include <algorithm>
#include <cmath>

namespace iboss {
namespace {

// A row's variance is estimated as residual * score^2 + model * dispersion * information.
struct Blend {
  double residual, model;
};

// Goes from HC2 at a low leverage toward HC3. As the leverage nears 1 the residual carries no
// information, and the model's variance replaces it.
Blend compute_blend(double leverage) {
  constexpr double blend_start = 0.2, min_complement = 1e-4;
  const double excess = std::max(leverage - blend_start, 0.0) / (1 - blend_start);
  const double model = excess * excess;
  return {(1 - model) * std::pow(std::max(1 - leverage, min_complement), -1 - leverage), model};
}

}  // namespace

MeatScan::MeatScan(Model model, HessianForm form, std::optional<LeverageCorrection> correction,
                   const std::optional<Vector>& single_scales)
    : model_(std::move(model)),
      form_(form),
      correction_(std::move(correction)),
      meat_(model_.center, form),
      influence_sums_(Matrix::Zero(column_count() + 1, 3)) {
  if (single_scales) single_meat_.emplace(model_.center, *single_scales);
  if (correction_ && correction_->inverse) {
    require_size("the columns of inverse", std::ssize(correction_->inverse->elements.layout.slots),
                 column_count());
    return;
  }
  if (!correction_ || !correction_->screening) return;
  const auto& screening = *correction_->screening;
  require_size("bound_scales", screening.bound_scales.size(), column_count() + 1);
  require_size("axis 0 of influence", screening.influence.output_count(), column_count() + 1);
}

void MeatScan::update(Block& block) {
  const int row_count = block.padded_row_count();
  RowValues variance, information;
  model_.compute_derivatives(block, false, variance, information);
  get_kernels().multiply_values(row_count, variance, variance);
  if (const double* frequency = block.frequency()) {
    get_kernels().divide_values(row_count, frequency, variance);
    get_kernels().divide_values(row_count, frequency, information);
  }
  if (correction_) {
    correction_->screening ? correct_screened_rows(block, information, variance)
                           : correct_all_rows(block, information, variance);
  }
  single_meat_ ? single_meat_->add_tile(block.tile(), variance, block.get_next_read())
               : meat_.add_block(block, variance);
}

void MeatScan::correct_all_rows(const Block& block, const double* information, double* variance) {
  const int row_count = block.padded_row_count();
  RowValues norms;
  correction_->inverse ? correction_->inverse->compute_norms(block, model_.center, norms)
                       : correction_->whitening.project_block(block, workspace_, norms);
  const bool is_squared = correction_->exponent == 2;
  for (int row = 0; row < row_count; ++row) {
    // At a leverage of 1, the residual and the complement are both rounding error.
    const double complement = 1 - information[row] * norms[row];
    variance[row] = complement > 1e-10
                        ? variance[row] / (is_squared ? complement * complement : complement)
                        : 0;
  }
  corrected_count_ += row_count;
}

Tile MeatScan::copy_candidates(const Block& block, std::span<const std::uint32_t> rows) {
  const Tile x = block.tile();
  const int count = int(rows.size()), padded_count = round_up(count, row_group_size);
  double* values = candidates_.reserve(x.stride * x.column_count);
  for (int column = 0; column < x.column_count; ++column) {
    const double* source = x.data + column * x.stride;
    double* target = values + column * x.stride;
    for (int i = 0; i < count; ++i) target[i] = source[rows[i]];
    std::fill(target + count, target + padded_count, model_.center[column]);
  }
  return {values, x.stride, padded_count, x.column_count};
}

void MeatScan::correct_screened_rows(Block& block, const double* information, double* variance) {
  const double threshold = correction_->screening->threshold;
  const std::optional<BorderedInverse>& inverse = correction_->inverse;
  RowValues norms, bounds;
  inverse
      ? inverse->compute_norms(block, model_.center, norms)
      : compute_squared_norms(block, model_.center, correction_->screening->bound_scales, norms);
  std::copy_n(information, block.padded_row_count(), bounds.values);
  get_kernels().multiply_values(block.padded_row_count(), norms, bounds);
  const auto rows = block.find_rows_out_of_bounds(bounds, -HUGE_VAL, threshold);
  if (rows.empty()) return;

  const int count = int(rows.size());
  Tile candidates{};
  if (inverse) {
    for (int i = 0; i < count; ++i) norms[i] = norms.values[rows[i]];
  } else {
    candidates = copy_candidates(block, rows);
    correction_->whitening.project_tile(candidates, workspace_, norms);
  }

  // The correction is relative to that at the threshold, so that it is continuous.
  const double base = compute_blend(threshold).residual;
  const double* frequency = block.frequency();
  RowValues weights[3]{}, model_weights;  // `weights` are those of the columns of influence_sums_
  std::vector<std::uint32_t> model_rows;
  const std::int64_t previous_count = corrected_count_;
  for (int i = 0; i < count; ++i) {
    const int row = int(rows[i]);
    const double leverage = std::min(information[row] * norms[i], 1.0);
    if (!(leverage > threshold)) continue;
    ++corrected_count_;
    const Blend blend = compute_blend(leverage);
    const double total = information[row] * (frequency ? frequency[row] : 1);
    variance[row] *= blend.residual / base;
    if (blend.model > 0) {
      model_rows.push_back(row);
      model_weights[row] = blend.model * total;
    }
    const double expected = blend.residual * (1 - leverage);
    weights[0][i] = total;
    weights[1][i] = total * (expected + blend.model);
    // The divisor accounts for correlated residuals: a mean of m rows gets m - 1 degrees.
    weights[2][i] = total * information[row] * expected * expected / (1 - std::min(leverage, 0.5));
  }
  if (!model_rows.empty()) {
    if (!model_meat_) model_meat_.emplace(model_.center, form_);
    model_meat_->add_rows(block, model_rows, model_weights);
  }
  if (corrected_count_ == previous_count) return;
  if (!inverse) return add_influences(candidates, count, weights);

  std::vector<BorderedInverse::InfluentialRow> influential_rows;
  for (int i = 0; i < count; ++i) {
    influential_rows.push_back({int(rows[i]),
                                information[rows[i]],
                                norms[i],
                                {weights[0][i], weights[1][i], weights[2][i]}});
  }
  inverse->add_influences(block, model_.center, influential_rows, influence_sums_);
}

void MeatScan::add_influences(Tile candidates, int count, const RowValues (&weights)[3]) {
  const Projector& influence = correction_->screening->influence;
  double* changes = influences_.reserve(candidates.stride * influence.output_count());
  influence.project_tile(candidates, workspace_, nullptr, changes, candidates.stride);
  using Array = Eigen::ArrayXd;
  for (int term = 0; term < influence.output_count(); ++term) {
    auto squares = Array::Map(changes + term * candidates.stride, count);
    squares = squares.square();
    influence_sums_(term, 0) += (squares * Array::Map(weights[0].values, count)).sum();
    influence_sums_(term, 1) += (squares * Array::Map(weights[1].values, count)).sum();
    influence_sums_(term, 2) += (squares.square() * Array::Map(weights[2].values, count)).sum();
  }
}

void MeatScan::finish() {
  meat_.flush();
  if (model_meat_) model_meat_->flush();
}

void MeatScan::merge(Scan& other) {
  MeatScan& source = cast_for_merge(*this, other);
  meat_.merge(source.meat_);
  if (single_meat_) single_meat_->merge(source.single_meat_.value());
  if (source.model_meat_) {
    if (!model_meat_) model_meat_.emplace(model_.center, form_);
    model_meat_->merge(*source.model_meat_);
  }
  corrected_count_ += source.corrected_count_;
  influence_sums_ += source.influence_sums_;
}

std::optional<Matrix> MeatScan::get_model_meat() const {
  if (!model_meat_) return std::nullopt;
  return model_meat_->get_matrix();
}

}  // namespace iboss
