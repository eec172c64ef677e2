#include "fit/quantile.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

#include "algebra/cholesky.hpp"
#include "base/errors.hpp"
#include "fit/tiled_design.hpp"

namespace iboss {
namespace {

using Array = Eigen::ArrayXd;

constexpr int max_iteration_count = 500;
constexpr double target_gap = 1e-12, accepted_gap = 1e-10;
constexpr double boundary_fraction = 0.9995, min_damping = 0.9;

// The dual program maximizes response' dual subject to design' (dual - (1 - quantile)) = 0 and
// dual + slack = 1. The residual is positive - negative. All four arrays are positive, and at the
// optimum dual * negative = slack * positive = 0.
//
// An iteration is four parallel sweeps over the rows, with all the work on a tile done at once.
class InteriorPointSolver {
 public:
  InteriorPointSolver(const Eigen::Ref<const Matrix>& design, const Vector& response,
                      double quantile, int thread_count)
      : design_(design, thread_count),
        response_(response),
        quantile_(quantile),
        thread_count_(thread_count),
        coefficients_(Vector::Zero(design.cols())) {}

  QuantileSolution solve() {
    QuantileSolution solution{coefficients_};
    const double initial_loss = compute_loss(response_.array());
    solution.has_converged = initial_loss == 0;
    if (solution.has_converged) return solution;
    start_on_central_path(initial_loss / double(response_.size()));
    StepLengths length{0, 0};
    double infeasibility = 1;  // of the dual constraint, relative to the start
    for (; solution.iteration_count < max_iteration_count; ++solution.iteration_count) {
      const auto [gap, current_loss] = take_step(length);
      // An exact fit has no loss to compare the gap with.
      const double loss = std::max(current_loss, 1e-5 * initial_loss);
      if (!std::isfinite(gap + loss)) break;
      if (gap <= accepted_gap * loss && infeasibility <= accepted_gap) {
        solution.coefficients = coefficients_;
        solution.has_converged = true;
        if (gap <= target_gap * std::clamp(compute_robust_loss(), 1e-6 * loss, loss)) break;
      }
      if (!factor_normal_equations()) break;
      length = find_step(gap);
      infeasibility *= 1 - length.dual;
      coefficients_ += length.primal * coefficient_step_;
    }
    return solution;
  }

 private:
  using Rows = TiledDesign::Rows;
  using Values = TiledDesign::Values;
  using Segment = Eigen::Map<Array>;

  struct StepLengths {
    double dual, primal;
  };

  struct Progress {
    double gap = 0, loss = 0;
  };

  // The largest relative decreases along a direction, and the terms of the gap that are
  // proportional to the dual step length, to the primal one, and to their product.
  struct DirectionSums {
    double dual_rate = 0, primal_rate = 0;
    double dual_term = 0, primal_term = 0, product_term = 0;

    StepLengths compute_lengths() const {
      return {boundary_fraction / std::max(dual_rate, boundary_fraction),
              boundary_fraction / std::max(primal_rate, boundary_fraction)};
    }
  };

  static constexpr int variable_count = 11;

  // The variables of one tile's rows.
  struct Variables {
    Segment residual, dual, slack, positive, negative;
    Segment dual_step, positive_step, negative_step;
    Segment inverse_dual, inverse_slack, weight;
  };

  // A tile's variables are adjacent in memory.
  Variables get_variables(Index begin, Index count) {
    const auto get_segment = [&](int index) {
      return Segment(variables_.data() + begin * variable_count + index * count, count);
    };
    return {get_segment(0), get_segment(1), get_segment(2), get_segment(3),
            get_segment(4), get_segment(5), get_segment(6), get_segment(7),
            get_segment(8), get_segment(9), get_segment(10)};
  }

  // Calls visit(variables, rows, part) on every tile.
  void sweep_rows(const auto& visit) {
    design_.for_each_tile([&](const Rows& rows, int part) {
      visit(get_variables(rows.begin, rows.count), rows, part);
    });
  }

  double compute_loss(const auto& residual) const {
    return (quantile_ * residual).max((quantile_ - 1) * residual).sum();
  }

  double compute_robust_loss() {
    Array magnitudes(response_.size());
    sweep_rows([&](Variables v, const Rows& rows, int) {
      magnitudes.segment(rows.begin, rows.count) = v.residual.abs();
    });
    const auto median = magnitudes.begin() + magnitudes.size() / 2;
    std::nth_element(magnitudes.begin(), median, magnitudes.end());
    return *median * double(magnitudes.size());
  }

  // Every complementary product equals `barrier`, so a row with a large residual starts near its
  // bound. The dual constraint does not hold yet.
  void start_on_central_path(double barrier) {
    variables_.resize(response_.size() * variable_count);
    sweep_rows([&](Variables v, const Rows& rows, int) {
      v.residual = response_.segment(rows.begin, rows.count);
      const Array ratio = v.residual.abs() / barrier;
      const Array smaller = barrier * (1 + 2 / (ratio + (ratio.square() + 4).sqrt()));
      v.positive = smaller + v.residual.max(0);
      v.negative = smaller - v.residual.min(0);
      v.dual = barrier / v.negative;
      v.slack = barrier / v.positive;
      v.dual_step = v.positive_step = v.negative_step.setZero();
    });
  }

  // Moves to coefficients_, and sums the normal equations of the predictor step there.
  Progress take_step(StepLengths length) {
    std::vector<Progress> parts(design_.part_count());
    sweep_rows([&](Variables v, const Rows& rows, int part) {
      v.dual += length.dual * v.dual_step;
      v.slack -= length.dual * v.dual_step;
      v.positive += length.primal * v.positive_step;
      v.negative += length.primal * v.negative_step;
      Values values;
      design_.multiply(rows, coefficients_, values);
      v.residual = response_.array().segment(rows.begin, rows.count) - values.head(rows.count);
      parts[part].gap += (v.dual * v.negative + v.slack * v.positive).sum();
      parts[part].loss += compute_loss(v.residual);

      v.inverse_dual = v.dual.inverse();
      v.inverse_slack = v.slack.inverse();
      v.weight = (v.positive * v.inverse_slack + v.negative * v.inverse_dual).inverse();
      values.head(rows.count) = v.weight;
      design_.add_gram(rows, part, values);
      v.positive_step = v.negative_step.setZero();
      add_right_hand_side(v, rows, part);
    });
    Progress total;
    for (const auto [gap, loss] : parts) total = {total.gap + gap, total.loss + loss};
    return total;
  }

  // Near a solution that is not unique the matrix is singular, so its diagonal is increased.
  bool factor_normal_equations() {
    const Matrix gram = design_.take_gram();
    for (double ridge = 1e-15; ridge < 1e-3; ridge *= 100) {
      Matrix matrix = gram;
      matrix.diagonal() = (gram.diagonal().array() > 0).select((1 + ridge) * gram.diagonal(), 1.0);
      if (auto inverse = compute_inverse_cholesky(std::move(matrix), thread_count_)) {
        inverse_factor_ = std::move(*inverse);
        return true;
      }
    }
    return false;
  }

  // For the direction in which dual * negative and slack * positive go to their targets, which
  // negative_step and positive_step hold, divided by dual and slack.
  void add_right_hand_side(Variables& v, const Rows& rows, int part) {
    v.dual_step = v.weight * (v.residual - v.positive_step + v.negative_step);
    Values values;
    values.head(rows.count) = v.dual_step + (v.dual - (1 - quantile_));
    design_.add_gradient(rows, part, values);
  }

  // Solves the normal equations, and completes the direction of add_right_hand_side.
  DirectionSums compute_direction(bool with_gap) {
    coefficient_step_ = inverse_factor_.transpose() * (inverse_factor_ * design_.take_gradient());
    std::vector<DirectionSums> parts(design_.part_count());
    sweep_rows([&](Variables v, const Rows& rows, int part) {
      Values values;
      design_.multiply(rows, coefficient_step_, values);
      v.dual_step -= v.weight * values.head(rows.count);
      v.positive_step += v.positive * (v.dual_step * v.inverse_slack - 1);
      v.negative_step -= v.negative * (v.dual_step * v.inverse_dual + 1);
      DirectionSums& sums = parts[part];
      sums.dual_rate =
          std::max(sums.dual_rate,
                   (v.dual_step * v.inverse_slack).max(-v.dual_step * v.inverse_dual).maxCoeff());
      sums.primal_rate =
          std::max(sums.primal_rate,
                   -(v.positive_step / v.positive).min(v.negative_step / v.negative).minCoeff());
      if (!with_gap) return;
      sums.dual_term += (v.dual_step * (v.negative - v.positive)).sum();
      sums.primal_term += (v.dual * v.negative_step + v.slack * v.positive_step).sum();
      sums.product_term += (v.dual_step * (v.negative_step - v.positive_step)).sum();
    });
    DirectionSums total;
    for (const DirectionSums& part : parts) {
      total = {std::max(total.dual_rate, part.dual_rate),
               std::max(total.primal_rate, part.primal_rate), total.dual_term + part.dual_term,
               total.primal_term + part.primal_term, total.product_term + part.product_term};
    }
    return total;
  }

  // Computes a predictor-corrector direction, and returns how far to move along it.
  StepLengths find_step(double gap) {
    const DirectionSums predictor = compute_direction(true);
    StepLengths length = predictor.compute_lengths();
    const double predicted_gap =
        gap + length.dual * predictor.dual_term +
        length.primal * (predictor.primal_term + length.dual * predictor.product_term);
    const double barrier =
        std::pow(std::clamp(predicted_gap / gap, 0.0, 1.0), 3) * gap / double(2 * response_.size());
    sweep_rows([&](Variables v, const Rows& rows, int part) {
      v.positive_step = (barrier + v.dual_step * v.positive_step) * v.inverse_slack;
      v.negative_step = (barrier - v.dual_step * v.negative_step) * v.inverse_dual;
      add_right_hand_side(v, rows, part);
    });
    length = compute_direction(false).compute_lengths();
    // A blocked step stays further from the boundary, which saves iterations at extreme quantiles.
    const double damping = std::max(min_damping, std::min(length.dual, length.primal));
    return {damping * length.dual, damping * length.primal};
  }

  TiledDesign design_;
  const Vector& response_;
  double quantile_;
  int thread_count_;
  Array variables_;
  Vector coefficients_, coefficient_step_;
  Matrix inverse_factor_;
};

}  // namespace

QuantileSolution solve_quantile_program(const Eigen::Ref<const Matrix>& design,
                                        const Vector& response, double quantile, int thread_count) {
  require_size("response", response.size(), design.rows());
  require(quantile > 0 && quantile < 1, "quantile must be between 0 and 1");
  if (design.size() == 0) return {Vector::Zero(design.cols()), 0, true};
  return InteriorPointSolver(design, response, quantile, thread_count).solve();
}

}  // namespace iboss
