// Spectral projected gradient, scaled by the Hessian's diagonal, which is proportional to the
// squared score.
#include "select/relaxation.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <vector>

#include "base/parallel.hpp"

namespace iboss {
namespace {

using Array = Eigen::ArrayXd;

constexpr int max_iterations = 500, max_quantized_iterations = 50;
// Quantized products save time from this dimension, and their errors allow this tolerance.
constexpr Index min_quantized_dimension = 128;
constexpr double min_quantized_tolerance = 1e-4;
constexpr std::size_t line_search_memory = 6;  // a step must exceed the minimum of this many values

// Returns the maximum weighted sum of scores for weights in [0, 1] that sum to weight_sum, and the
// lowest score with a nonzero weight.
std::pair<double, double> compute_max_score_sum(Vector scores, double weight_sum) {
  const Index count = std::min(Index(std::llround(weight_sum)), scores.size());
  std::nth_element(scores.begin(), scores.begin() + count - 1, scores.end(), std::greater<>());
  return {scores.head(count).sum(), scores[count - 1]};
}

// Returns clip(weights + step_sizes (scores - multiplier), 0, 1), at the Lagrange multiplier for
// which it sums to weight_sum.
Array project_weights(const Array& weights, const Array& scores, const Array& step_sizes,
                      double weight_sum, double multiplier) {
  const Array unconstrained = weights + step_sizes * scores;
  double low = ((unconstrained - 1) / step_sizes).minCoeff(),
         high = (unconstrained / step_sizes).maxCoeff();
  Array result;
  for (int iteration = 0; iteration < 200; ++iteration) {
    result = (unconstrained - multiplier * step_sizes).max(0).min(1);
    const double excess = result.sum() - weight_sum;
    if (std::abs(excess) <= 1e-10 * weight_sum) break;
    (excess > 0 ? low : high) = multiplier;
    const double slope = (step_sizes * (result * (1 - result)).sign()).sum();
    const double newton_multiplier = multiplier + excess / slope;
    multiplier =
        newton_multiplier > low && newton_multiplier < high ? newton_multiplier : (low + high) / 2;
  }
  return result;
}

struct Quota {
  Index first, size;
  double weight_sum;
  double marginal_score = 0;  // the lowest score among the top weight_sum points
};

std::vector<Quota> compute_quotas(const Vector& weights, Strata strata) {
  std::vector<Quota> quotas;
  for (Index first = 0, last = 0; first < weights.size(); first = last) {
    last = strata.empty() ? weights.size()
                          : std::ranges::upper_bound(strata, strata[first]) - strata.begin();
    const double weight_sum = weights.segment(first, last - first).sum();
    if (weight_sum > 0.5) quotas.push_back({first, last - first, weight_sum});
  }
  return quotas;
}

struct Solution {
  std::optional<RelaxedDesign> design;
  bool is_converged = false;
};

Solution maximize_criterion(const Points& points, const Matrix& fixed_information,
                            const DesignCriterion& criterion, Vector weights, double tolerance,
                            Strata strata, double rounding_fraction, Precision precision) {
  std::vector<Quota> quotas = compute_quotas(weights, strata);
  Matrix information = fixed_information + points.compute_information(weights, precision);
  auto evaluation = criterion.evaluate(information, points.thread_count());
  if (!evaluation) return {};
  Vector scores = points.compute_squared_norms(evaluation->score_matrix, precision);
  std::deque<double> values{evaluation->value};
  double step_length = 1.0 / double(points.dimension());

  const int iteration_limit =
      precision == Precision::full ? max_iterations : max_quantized_iterations;
  bool is_converged = false;
  double rounding_tolerance = 0;
  for (int iteration = 0; iteration < iteration_limit && !quotas.empty(); ++iteration) {
    check_interrupt();
    double max_score_sum = 0;
    for (Quota& quota : quotas) {
      const auto [total, marginal_score] =
          compute_max_score_sum(scores.segment(quota.first, quota.size), quota.weight_sum);
      max_score_sum += total;
      quota.marginal_score = marginal_score;
    }
    const double rounding_loss =
        double(points.dimension()) / 2 *
        (weights.array() * (1 - weights.array()) * scores.array().square()).sum();
    rounding_tolerance = rounding_fraction * rounding_loss;
    is_converged = max_score_sum - weights.dot(scores) <= std::max(tolerance, rounding_tolerance);
    if (is_converged) break;
    Array curvature = Array::Zero(weights.size());
    Vector target = weights;
    for (const auto& [first, size, weight_sum, marginal_score] : quotas) {
      const Array stratum_scores = scores.segment(first, size);
      auto squares = curvature.segment(first, size);
      squares =
          stratum_scores.max(std::max(marginal_score, 1e-9 * max_score_sum / weight_sum)).square();
      target.segment(first, size) =
          project_weights(weights.segment(first, size), stratum_scores, step_length / squares,
                          weight_sum, marginal_score);
    }
    const Matrix change =
        fixed_information + points.compute_information(target, precision) - information;
    const double predicted_gain = scores.dot(target - weights),
                 reference_value = std::ranges::min(values);

    double step_fraction = 1;
    std::optional<DesignCriterion::Evaluation> trial;
    for (; step_fraction > 1e-9; step_fraction /= 3) {
      trial = criterion.evaluate(information + step_fraction * change, points.thread_count());
      if (trial && trial->value >= reference_value + 1e-4 * step_fraction * predicted_gain) break;
    }
    if (step_fraction <= 1e-9 || !(predicted_gain > 0)) break;

    const Vector step = step_fraction * (target - weights);
    const Vector new_scores = points.compute_squared_norms(trial->score_matrix, precision);
    const double secant_curvature = step.dot(scores - new_scores);
    step_length = secant_curvature > 0
                      ? (step.array().square() * curvature).sum() / secant_curvature
                      : 10 * step_length;
    step_length = std::clamp(step_length, 1e-9, 1e3);
    weights = step_fraction == 1 ? target : Vector(weights + step);
    information += step_fraction * change;
    evaluation = std::move(trial);
    scores = new_scores;
    values.push_back(evaluation->value);
    if (values.size() > line_search_memory) values.pop_front();
  }
  return {RelaxedDesign{std::move(weights), std::move(scores), std::move(*evaluation),
                        rounding_tolerance},
          is_converged};
}

}  // namespace

std::optional<RelaxedDesign> solve_relaxation(const Points& points, const Matrix& fixed_information,
                                              const DesignCriterion& criterion, Vector weights,
                                              double tolerance, Strata strata,
                                              double rounding_fraction) {
  if (points.dimension() >= min_quantized_dimension && tolerance >= min_quantized_tolerance) {
    Solution solution = maximize_criterion(points, fixed_information, criterion, weights, tolerance,
                                           strata, rounding_fraction, Precision::quantized);
    if (solution.is_converged) return std::move(solution.design);
    if (solution.design) weights = solution.design->weights;
  }
  return maximize_criterion(points, fixed_information, criterion, std::move(weights), tolerance,
                            strata, rounding_fraction, Precision::full)
      .design;
}

}  // namespace iboss
