#include "fit/lasso_glm.hpp"

#include <cmath>
#include <utility>

#include "base/errors.hpp"
#include "base/parallel.hpp"

namespace iboss {
namespace {

constexpr int max_iterations = 200, max_halvings = 60;
// A step that leaves more than this fraction of the KKT violation triggers a new Hessian.
constexpr double max_contraction_rate = 0.3;
// The tolerance of a step's quadratic, as a fraction of the KKT violation before the step.
constexpr double step_tolerance = 0.03;

}  // namespace

GlmLassoData::GlmLassoData(const LassoData& data, const LassoLoss& loss)
    : rows(data), family(loss.family), initial_intercept(loss.initial_intercept) {
  const Index count = data.x.rows(), padded_count = round_up(count, row_group_size);
  require_size("offset", loss.offset.size(), count);
  x = Matrix::Zero(padded_count, data.x.cols());
  y = offset = Vector::Zero(padded_count);
  x.topRows(count) = data.x;
  y.head(count) = data.y;
  offset.head(count) = loss.offset;
}

GlmLassoSolver::GlmLassoSolver(const GlmLassoData& data, std::span<const Index> rows,
                               LassoSolver& solver)
    : data_(data), rows_(rows), solver_(solver), weights_(Vector::Zero(data.y.size())) {
  weights_(rows) = data.rows.weights(rows);
  weights_ /= weights_.sum();
  current_ = evaluate_iterate(data.initial_intercept, Vector::Zero(data.x.cols()));
  gradient_scale_ = current_.score.lpNorm<1>() + current_.information.sum();
  update_gradient();
  update_hessian();
}

GlmLassoSolver::Iterate GlmLassoSolver::evaluate_iterate(double intercept, Vector slopes) const {
  const int count = int(data_.y.size());
  Iterate iterate{intercept,         0,
                  std::move(slopes), data_.offset.array() + intercept,
                  Vector(count),     Vector(count)};
  for (Index j = 0; j < iterate.slopes.size(); ++j) {
    if (iterate.slopes[j] == 0) continue;
    get_kernels().add_scaled(count, iterate.slopes[j], data_.x.col(j).data(), iterate.eta.data());
  }
  iterate.loss = data_.family.get_functions().compute_derivatives(
      data_.family.parameter(), count, iterate.eta.data(), data_.y.data(), weights_.data(), true,
      iterate.score.data(), iterate.information.data());
  return iterate;
}

double GlmLassoSolver::compute_validation_loss(const Vector& weights) const {
  Vector eta = current_.eta - data_.offset;
  const double low = eta(rows_).minCoeff(), high = eta(rows_).maxCoeff();
  eta = eta.cwiseMax(low).cwiseMin(high) + data_.offset;
  Vector score(weights.size()), information(weights.size());
  return data_.family.get_functions().compute_derivatives(
      data_.family.parameter(), int(weights.size()), eta.data(), data_.y.data(), weights.data(),
      true, score.data(), information.data());
}

void GlmLassoSolver::update_gradient() {
  const Matrix& x = data_.x;
  const Vector center = Vector::Zero(x.cols());
  gradient_ = Vector::Zero(1 + x.cols());
  get_kernels().add_cross_products({x.data(), x.rows(), int(x.rows()), int(x.cols())},
                                   center.data(), current_.score.data(), gradient_.data());
  is_hessian_current_ = false;
}

void GlmLassoSolver::update_hessian() {
  const LassoData& data = data_.rows;
  const Index count = data.x.rows();
  solver_.load_rows({data.x, Vector::Zero(count), current_.information.head(count), data.intercept},
                    rows_);
  information_sum_ = current_.information.sum();
  is_hessian_current_ = true;
}

// Returns the accepted fraction of the step, which is 0 if none lowers the objective.
double GlmLassoSolver::take_step(double alpha, double tolerance) {
  const Index column_count = data_.x.cols();
  const double l1_ratio = solver_.l1_ratio();
  // The quadratic solver centers the columns, and its weights sum to 1.
  const Vector means = solver_.means().head(column_count);
  const Vector gradient = (gradient_.tail(column_count) - gradient_[0] * means) / information_sum_;
  solver_.set_gradient(current_.slopes, gradient, alpha / information_sum_);
  solver_.solve_at_alpha(alpha / information_sum_,
                         tolerance / compute_tolerance_scale(alpha, l1_ratio));
  const Vector step = solver_.slopes() - current_.slopes;
  const double intercept_step = gradient_[0] / information_sum_ - means.dot(step);

  const auto compute_objective = [&](const Iterate& iterate) {
    return iterate.loss + alpha * (l1_ratio * iterate.slopes.lpNorm<1>() +
                                   (1 - l1_ratio) / 2 * iterate.slopes.squaredNorm());
  };
  const double objective = compute_objective(current_);
  const double max_objective = objective + 1e-13 * (std::abs(objective) + gradient_scale_);
  double fraction = 1;
  for (int halving = 0; halving < max_halvings; ++halving, fraction /= 2) {
    Iterate trial = evaluate_iterate(current_.intercept + fraction * intercept_step,
                                     current_.slopes + fraction * step);
    if (!(compute_objective(trial) <= max_objective)) continue;
    current_ = std::move(trial);
    update_gradient();
    return fraction;
  }
  return 0;
}

bool GlmLassoSolver::solve_at_alpha(double alpha, double tolerance) {
  const double l1_ratio = solver_.l1_ratio();
  const double scale = std::min(compute_tolerance_scale(alpha, l1_ratio), gradient_scale_);
  const double absolute_tolerance = std::max(tolerance * scale, 1e-13 * gradient_scale_);
  double previous_violation = HUGE_VAL, fraction = 1;
  for (int iteration = 0; iteration < max_iterations; ++iteration) {
    check_interrupt();
    if (!data_.rows.intercept) gradient_[0] = 0;
    const double violation =
        std::max(std::abs(gradient_[0]),
                 compute_kkt_violation(current_.slopes, gradient_.tail(data_.x.cols()),
                                       alpha * l1_ratio, alpha * (1 - l1_ratio)));
    if (violation <= absolute_tolerance) return true;
    if (fraction < 1 || violation > max_contraction_rate * previous_violation) {
      if (is_hessian_current_) return false;
      update_hessian();
    }
    previous_violation = violation;
    fraction = take_step(alpha, std::max(step_tolerance * violation, absolute_tolerance / 4));
  }
  return false;
}

}  // namespace iboss
