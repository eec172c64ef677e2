// Column generation: optimize the weights of a finite support, find points of the box with higher
// scores by local ascent, add them, and repeat. The 2^p vertices are never enumerated.
#include "select/box_design.hpp"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "algebra/product.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "select/relaxation.hpp"

namespace iboss {
namespace {

constexpr int max_iteration_count = 40;
constexpr int ascent_step_count = 3;
constexpr double tolerance = 0.002;

class BoxSearch {
 public:
  BoxSearch(FamilySpec family, const Vector& coefficients)
      : functions_(family.get_functions()),
        parameter_(family.parameter()),
        coefficients_(coefficients) {
    const double radius = coefficients.tail(coefficients.size() - 1).lpNorm<1>();
    const double intercept = coefficients[0];
    max_log_information_ = compute_log_information(functions_.find_max_information_predictor(
        parameter_, intercept - radius, intercept + radius));
  }

  // Returns z times the square root of its information weight, relative to the maximum in the box.
  Vector scale_point(const Vector& z) const {
    return z * std::exp((compute_log_information(z.dot(coefficients_)) - max_log_information_) / 2);
  }

  // Returns the z = (1, u) that maximizes information weight * (g'z)^2. With g = M^-1 z0, that is a
  // minorant of the score that is tight at z0, so the score cannot decrease.
  //
  // Starts at the vertex that maximizes g'z. Then moves eta toward a higher information weight,
  // using first the coordinates that reduce g'z least, while the objective increases. The result is
  // exact if the information weight is log-concave in eta.
  Vector maximize_minorant(const Vector& g) const {
    Vector z = (g.array() >= 0).select(Vector::Ones(g.size()), -1);
    z[0] = 1;
    double projection = g.dot(z), eta = coefficients_.dot(z);
    const double direction = compute_log_information_slope(eta) > 0 ? 1 : -1;
    std::vector<std::pair<double, Index>> coordinate_costs;
    for (Index j = 1; j < z.size(); ++j) {
      if (z[j] * coefficients_[j] * direction < 0)
        coordinate_costs.emplace_back(std::abs(g[j] / coefficients_[j]), j);
    }
    std::ranges::sort(coordinate_costs);
    for (const auto& [cost, j] : coordinate_costs) {
      const auto is_improvement = [&, unit_cost = cost](double distance) {
        const double remaining = projection - unit_cost * distance;
        return remaining > 0 &&
               direction * compute_log_information_slope(eta + direction * distance) * remaining >
                   2 * unit_cost;
      };
      const double max_distance = 2 * std::abs(coefficients_[j]);
      double distance = max_distance;
      if (!is_improvement(max_distance)) {
        distance = 0;
        for (double increment = max_distance / 2; increment > 1e-4 * std::min(max_distance, 1.0);
             increment /= 2) {
          if (is_improvement(distance + increment)) distance += increment;
        }
      }
      z[j] *= 1 - 2 * distance / max_distance;
      if (distance < max_distance) break;
      eta += direction * distance;
      projection -= cost * distance;
    }
    return z;
  }

 private:
  double compute_log_information(double eta) const {
    return functions_.compute_log_information(parameter_, eta);
  }
  double compute_log_information_slope(double eta) const {
    return functions_.compute_log_information_slope(parameter_, eta);
  }

  const FamilyKernels& functions_;
  double parameter_;
  const Vector& coefficients_;
  double max_log_information_;
};

// Returns count x term count random directions, scaled so that coordinates with large slopes also
// vary.
Matrix generate_random_directions(Index count, const Vector& coefficients, int iteration) {
  Matrix directions(count, coefficients.size());
  get_kernels().generate_uniforms(iteration, 0, int(directions.size()), directions.data());
  directions =
      (2 * directions.array() - 1).matrix() * coefficients.cwiseAbs().cwiseMax(1).asDiagonal();
  directions.col(0) = directions.col(0).cwiseAbs().cwiseMin(1);
  return directions;
}

}  // namespace

Matrix compute_box_design(FamilySpec family, const Vector& coefficients, bool intercept,
                          int thread_count) {
  const Index term_count = coefficients.size(), dimension = term_count - !intercept;
  require(dimension > 0 && coefficients.allFinite(),
          "coefficients must be finite and have at least 1 term");
  Matrix score_matrix = Matrix::Identity(term_count, term_count).bottomRows(dimension);
  // With a constant information weight, a two-level orthogonal array is optimal.
  if (family.get_functions().has_constant_information || term_count == 1) return score_matrix;

  const BoxSearch box(family, coefficients);
  const Index batch_size = std::max<Index>(64, 6 * term_count);
  const Matrix zero_information = Matrix::Zero(dimension, dimension);
  Matrix support(0, dimension);
  Vector weights(0);
  double value = -HUGE_VAL;
  for (int iteration = 0; iteration < max_iteration_count; ++iteration) {
    // Each ascent starts in a random direction, and then follows M^-1 z.
    const Matrix inverse = compute_gram(score_matrix, thread_count);
    Matrix new_points = generate_random_directions(batch_size, coefficients, iteration);
    for (int step = 0; step <= (value > -HUGE_VAL ? ascent_step_count : 0); ++step) {
      if (step > 0) new_points = multiply_matrices(new_points, inverse, thread_count);
      const Workers workers = plan_workers(100 * double(new_points.size()), thread_count);
      parallel_for(workers, [&](int worker) {
        const auto [begin, end] = get_worker_range(batch_size, worker, workers);
        for (Index index = begin; index < end; ++index) {
          check_interrupt();
          new_points.row(index) = box.scale_point(box.maximize_minorant(new_points.row(index)));
        }
      });
    }

    Matrix candidates(support.rows() + batch_size, dimension);
    candidates << support, new_points.rightCols(dimension);
    Vector start(candidates.rows());
    start << weights, Vector::Constant(batch_size, 0.25 / double(batch_size));
    start /= start.sum();
    const auto design = solve_relaxation(Points(candidates, thread_count), zero_information, {},
                                         start, 10 * tolerance);
    if (!design) {
      support = std::move(candidates);
      weights = start;
      continue;
    }
    score_matrix.rightCols(dimension) = design->evaluation.score_matrix;
    if (design->evaluation.value - std::exchange(value, design->evaluation.value) < tolerance)
      break;
    std::vector<Index> support_indices;
    for (Index index = 0; index < candidates.rows(); ++index) {
      if (design->weights[index] > 0) support_indices.push_back(index);
    }
    support = candidates(support_indices, Eigen::placeholders::all);
    weights = design->weights(support_indices);
  }
  return score_matrix;
}

}  // namespace iboss
