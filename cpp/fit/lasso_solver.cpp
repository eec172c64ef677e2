#include "fit/lasso_solver.hpp"

#include <Eigen/Cholesky>
#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "kernels/kernels.hpp"

namespace iboss {
namespace {

// Covariates enter the working set in groups of this size, so that their Gram columns are one
// matrix product.
constexpr int admission_count = 4 * column_group_size;
constexpr int rows_per_product = 512;
// After this many sweeps, the subspace spanned by their steps is searched exactly.
constexpr int history_size = 5;
constexpr int max_extrapolations = 4000;

}  // namespace

double compute_kkt_violation(Eigen::Ref<const Vector> slopes, Eigen::Ref<const Vector> gradient,
                             double l1_weight, double ridge) {
  const auto values = slopes.array();
  return (values == 0)
      .select(gradient.array().abs() - l1_weight,
              (gradient.array() - ridge * values - l1_weight * values.sign()).abs())
      .maxCoeff();
}

double* LassoSolver::get_gram_column(Index slot) const {
  return gram_blocks_[slot / admission_count].data() + slot % admission_count * gram_stride_;
}

void LassoSolver::load_rows(const LassoData& data, std::span<const Index> rows) {
  const Index count = std::ssize(rows);
  column_count_ = data.x.cols();
  padded_row_count_ = round_up(count, row_group_size);
  z_stride_ = padded_row_count_ + cache_line_bytes / sizeof(double);
  const Index padded_count = round_up(column_count_, admission_count);
  gram_stride_ = round_up(padded_count, row_group_size);
  z_.reserve(z_stride_ * padded_count);
  std::fill(get_column(column_count_), get_column(padded_count), 0.0);

  Vector weights = data.weights(rows);
  weights /= weights.sum();
  const Vector sqrt_weights = weights.cwiseSqrt();
  means_ = Vector::Zero(column_count_ + 1);
  const auto center_and_weight = [&](auto& values, double& mean) {
    if (data.intercept) {
      // Relative to the first value, so that a constant column becomes exactly zero.
      mean = values[0] + (values.array() - values[0]).matrix().dot(weights);
    }
    values.array() = (values.array() - mean) * sqrt_weights.array();
  };
  Vector y = data.y(rows);
  center_and_weight(y, means_[column_count_]);
  cross_products_ = Vector::Zero(gram_stride_);
  diagonal_.resize(column_count_);
  for (Index j = 0; j < column_count_; ++j) {
    if (j % 64 == 0) check_interrupt();
    auto values = Vector::Map(get_column(j), count);
    values = data.x.col(j)(rows);
    center_and_weight(values, means_[j]);
    std::fill(get_column(j) + count, get_column(j) + padded_row_count_, 0.0);
    cross_products_[j] = values.dot(y);
    diagonal_[j] = values.squaredNorm();
  }
  mean_squares_ = diagonal_;
  slot_covariates_.resize(column_count_);
  std::iota(slot_covariates_.begin(), slot_covariates_.end(), 0);
  order_ = slot_covariates_;
  random_counter_ = 0;
  slopes_ = previous_slopes_ = Vector::Zero(column_count_);
  gradient_ = cross_products_;
  working_count_ = 0;
  previous_alpha_ = last_alpha_ = cross_products_.lpNorm<Eigen::Infinity>();
  min_tolerance_ = 1e-13 * last_alpha_;
}

void LassoSolver::set_gradient(const Vector& slopes, const Vector& gradient, double alpha) {
  // Admits the covariates of nonzero slopes to the working set.
  gradient_.head(column_count_) = slopes(slot_covariates_).cwiseAbs();
  while (grow_working_set(0)) continue;
  slopes_ = slopes(slot_covariates_);
  cross_products_.setZero();
  refresh_gradient();
  cross_products_.head(column_count_) = gradient(slot_covariates_) - gradient_.head(column_count_);
  gradient_.head(column_count_) = gradient(slot_covariates_);
  previous_alpha_ = last_alpha_ = alpha * l1_ratio_;
}

Vector LassoSolver::slopes() const {
  Vector slopes(column_count_);
  slopes(slot_covariates_) = slopes_;
  return slopes;
}

void LassoSolver::swap_slots(Index a, Index b) {
  if (a == b) return;
  std::swap_ranges(get_column(a), get_column(a) + padded_row_count_, get_column(b));
  std::swap(slot_covariates_[a], slot_covariates_[b]);
  for (Vector* values : {&cross_products_, &diagonal_, &gradient_})
    std::swap((*values)[a], (*values)[b]);
  for (Index slot = 0; slot < working_count_; ++slot)
    std::swap(get_gram_column(slot)[a], get_gram_column(slot)[b]);
}

// If any gradient outside the working set exceeds `threshold`, adds the covariates with the largest
// gradients and returns true.
bool LassoSolver::grow_working_set(double threshold) {
  const Index inactive_count = column_count_ - working_count_,
              count = std::min<Index>(admission_count, inactive_count);
  if (!inactive_count ||
      gradient_.segment(working_count_, inactive_count).lpNorm<Eigen::Infinity>() <= threshold) {
    return false;
  }
  for (Index slot = working_count_; slot < working_count_ + count; ++slot) {
    Index max_index;
    gradient_.segment(slot, column_count_ - slot).cwiseAbs().maxCoeff(&max_index);
    swap_slots(slot, slot + max_index);
  }
  if (working_count_ / admission_count == std::ssize(gram_blocks_)) gram_blocks_.emplace_back();
  double* block =
      gram_blocks_[working_count_ / admission_count].reserve(admission_count * gram_stride_);
  std::fill_n(block, admission_count * gram_stride_, 0.0);
  for (Index row = 0; row < padded_row_count_; row += rows_per_product) {
    check_interrupt();
    const int rows = int(std::min<Index>(rows_per_product, padded_row_count_ - row));
    const double* start = get_column(working_count_) + row;
    get_kernels().add_product({start, z_stride_, rows, int(inactive_count)},
                              {start, z_stride_, rows, int(count)}, block + working_count_,
                              gram_stride_);
  }
  for (Index slot = working_count_; slot < working_count_ + count; ++slot) {
    for (Index previous_slot = 0; previous_slot < working_count_; ++previous_slot)
      get_gram_column(slot)[previous_slot] = get_gram_column(previous_slot)[slot];
  }
  working_count_ += count;
  return true;
}

void LassoSolver::refresh_gradient() {
  gradient_ = cross_products_;
  for (Index slot = 0; slot < working_count_; ++slot) {
    if (slopes_[slot] == 0) continue;
    get_kernels().add_scaled(int(gram_stride_), -slopes_[slot], get_gram_column(slot),
                             gradient_.data());
  }
}

// Uses a new random order in each sweep: a fixed order converges slowly on correlated columns.
void LassoSolver::run_sweep(double alpha) {
  const auto add_scaled = get_kernels().add_scaled;
  const int length = int(round_up(working_count_, row_group_size));
  for (Index index = 0; index < working_count_; ++index) {
    const std::uint64_t random = mix_bits(++random_counter_) >> 32;
    std::swap(order_[index], order_[index + (random * (working_count_ - index) >> 32)]);
    const Index slot = order_[index];
    const double partial_correlation = gradient_[slot] + diagonal_[slot] * slopes_[slot];
    const double excess = std::abs(partial_correlation) - alpha;
    const double slope =
        excess > 0 ? std::copysign(excess / (diagonal_[slot] + ridge_), partial_correlation) : 0;
    if (slope == slopes_[slot]) continue;
    add_scaled(length, slopes_[slot] - slope, get_gram_column(slot), gradient_.data());
    slopes_[slot] = slope;
  }
}

double LassoSolver::compute_max_violation(double alpha) const {
  return compute_kkt_violation(slopes_.head(working_count_), gradient_.head(working_count_), alpha,
                               ridge_);
}

// Moves toward the optimal linear combination of recent steps, if that lowers the objective. The
// gradient is linear in the slopes, so its recent changes give both the curvature and its new
// value.
void LassoSolver::extrapolate_steps(double alpha) {
  using HistoryMatrix = Eigen::Matrix<double, history_size, history_size>;
  auto slopes = slopes_.head(working_count_);
  auto gradient = gradient_.head(working_count_);
  const Matrix steps =
      slope_history_.rightCols(history_size) - slope_history_.leftCols(history_size);
  const Matrix gradient_changes =
      gradient_history_.rightCols(history_size) - gradient_history_.leftCols(history_size);
  HistoryMatrix curvature = -steps.transpose().lazyProduct(gradient_changes);
  if (ridge_ > 0) curvature += ridge_ * steps.transpose().lazyProduct(steps);
  curvature.diagonal() *= 1 + 1e-10;
  const Vector penalized_gradient =
      (slopes.array() == 0).select(0, gradient - ridge_ * slopes - alpha * slopes.cwiseSign());
  const Eigen::Vector<double, history_size> step_weights =
      curvature.ldlt().solve(steps.transpose() * penalized_gradient);
  const Vector direction = steps.lazyProduct(step_weights),
               gradient_change = gradient_changes.lazyProduct(step_weights);
  for (double step_size = 1; step_size > 0.01; step_size /= 4) {
    const double penalty = ((slopes + step_size * direction).cwiseAbs() - slopes.cwiseAbs()).sum();
    const double ridge_penalty = step_size * direction.dot(slopes + step_size / 2 * direction);
    if (alpha * penalty + ridge_ * ridge_penalty -
            step_size * direction.dot(gradient + step_size / 2 * gradient_change) <
        0) {
      slopes += step_size * direction;
      gradient += step_size * gradient_change;
      return;
    }
  }
}

bool LassoSolver::solve_working_set(double alpha, double tolerance) {
  slope_history_.resize(working_count_, history_size + 1);
  gradient_history_.resize(working_count_, history_size + 1);
  for (int iteration = 0; iteration < max_extrapolations; ++iteration) {
    check_interrupt();
    for (int index = 0; index <= history_size; ++index) {
      run_sweep(alpha);
      if (compute_max_violation(alpha) <= tolerance) return true;
      slope_history_.col(index) = slopes_.head(working_count_);
      gradient_history_.col(index) = gradient_.head(working_count_);
    }
    extrapolate_steps(alpha);
  }
  return false;
}

// Extrapolates the slopes: the path is linear in alpha while the active set is unchanged.
void LassoSolver::predict_slopes(double alpha) {
  const Vector change = slopes_ - previous_slopes_;
  previous_slopes_ = slopes_;
  if (!(previous_alpha_ > last_alpha_)) return;
  const Vector predicted =
      slopes_ + change * (alpha - last_alpha_) / (last_alpha_ - previous_alpha_);
  slopes_ = (predicted.array() * slopes_.array() > 0).select(predicted, 0);
  refresh_gradient();
}

bool LassoSolver::solve_at_alpha(double total_alpha, double tolerance) {
  const double alpha = total_alpha * l1_ratio_;
  ridge_ = total_alpha * (1 - l1_ratio_);
  const double absolute_tolerance =
      std::max(tolerance * compute_tolerance_scale(total_alpha, l1_ratio_), min_tolerance_);
  predict_slopes(alpha);
  // The sequential strong rule predicts which covariates enter. The KKT check below finds the
  // others.
  grow_working_set(std::max(2 * alpha - last_alpha_, alpha / 2));
  previous_alpha_ = std::exchange(last_alpha_, alpha);
  bool converged = true;
  do {
    if (working_count_ == 0) break;
    converged = solve_working_set(alpha, absolute_tolerance);
    refresh_gradient();
  } while (grow_working_set(alpha + absolute_tolerance) ||
           (converged && compute_max_violation(alpha) > 2 * absolute_tolerance));
  return converged;
}

}  // namespace iboss
