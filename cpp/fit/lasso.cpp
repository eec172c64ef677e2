#include "fit/lasso.hpp"

#include <algorithm>
#include <atomic>
#include <vector>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "fit/lasso_glm.hpp"
#include "fit/lasso_solver.hpp"
#include "kernels/kernels.hpp"

namespace iboss {
namespace {

// Relative to alpha. A fold only has to rank the alphas, so its tolerance is looser.
constexpr double path_tolerance = 1e-7, fold_tolerance = 1e-2;

// A high-leverage row has a prediction error of large variance, and would dominate the choice of
// alpha. Each row is weighted by the inverse of that variance, estimated from x only.
Vector compute_validation_weights(const LassoData& data, std::span<const Index> rows,
                                  const LassoSolver& solver, Index training_row_count) {
  const Matrix x = data.x(rows, Eigen::placeholders::all).rowwise() -
                   solver.means().head(data.x.cols()).transpose();
  const auto squares = solver.mean_squares().array();
  const Vector precisions = (squares > 0).select(1 / (squares * double(training_row_count)), 0);
  const Vector leverages = x.cwiseAbs2() * precisions;
  return data.weights(rows).array() / (1 + leverages.array());
}

// The held-out rows of a fold, centered at the means of its training rows.
class ValidationSet {
 public:
  ValidationSet(const LassoData& data, std::span<const Index> rows, const LassoSolver& solver,
                Index training_row_count) {
    const Index count = std::ssize(rows), padded_count = round_up(count, row_group_size);
    const Index column_count = data.x.cols();
    x_ = Matrix::Zero(padded_count, column_count);
    y_ = weights_ = Vector::Zero(padded_count);
    x_.topRows(count) = data.x(rows, Eigen::placeholders::all).rowwise() -
                        solver.means().head(column_count).transpose();
    y_.head(count) = data.y(rows).array() - solver.means()[column_count];
    weights_.head(count) = compute_validation_weights(data, rows, solver, training_row_count);
    weights_ /= weights_.sum();
  }

  double compute_error(const Vector& slopes) const {
    Vector residuals = y_;
    for (Index j = 0; j < slopes.size(); ++j) {
      if (slopes[j] == 0) continue;
      get_kernels().add_scaled(int(y_.size()), -slopes[j], x_.col(j).data(), residuals.data());
    }
    return weights_.dot(residuals.cwiseAbs2());
  }

 private:
  Matrix x_;
  Vector y_, weights_;
};

// The path on all rows has an index of -1 and no validation rows.
struct Fold {
  Index index;
  std::vector<Index> training_rows, validation_rows;
};

void solve_linear_fold(const LassoData& data, const Vector& alphas, const Fold& fold,
                       LassoSolver& solver, LassoPath& path) {
  solver.load_rows(data, fold.training_rows);
  if (fold.index >= 0) {
    const ValidationSet validation_set(data, fold.validation_rows, solver,
                                       std::ssize(fold.training_rows));
    for (Index index = 0; index < alphas.size(); ++index) {
      solver.solve_at_alpha(alphas[index], fold_tolerance);
      path.errors(index, fold.index) = validation_set.compute_error(solver.slopes());
    }
    return;
  }
  const Index column_count = data.x.cols();
  for (Index index = 0; index < alphas.size(); ++index) {
    path.converged &= solver.solve_at_alpha(alphas[index], path_tolerance);
    path.slopes.col(index) = solver.slopes();
    const Vector& means = solver.means();
    path.intercepts[index] =
        means[column_count] - means.head(column_count).dot(path.slopes.col(index));
  }
}

void solve_glm_fold(const GlmLassoData& data, const Vector& alphas, const Fold& fold,
                    LassoSolver& quadratic_solver, LassoPath& path) {
  GlmLassoSolver solver(data, fold.training_rows, quadratic_solver);
  if (fold.index >= 0) {
    Vector weights = Vector::Zero(data.y.size());
    weights(fold.validation_rows) = compute_validation_weights(
        data.rows, fold.validation_rows, quadratic_solver, std::ssize(fold.training_rows));
    weights /= weights.sum();
    for (Index index = 0; index < alphas.size(); ++index) {
      solver.solve_at_alpha(alphas[index], fold_tolerance);
      path.errors(index, fold.index) = 2 * solver.compute_validation_loss(weights);
    }
    return;
  }
  for (Index index = 0; index < alphas.size(); ++index) {
    path.converged &= solver.solve_at_alpha(alphas[index], path_tolerance);
    path.slopes.col(index) = solver.slopes();
    path.intercepts[index] = solver.intercept();
  }
}

}  // namespace

LassoPath solve_lasso_path(const LassoData& data, const std::optional<LassoLoss>& loss,
                           const Vector& alphas, double l1_ratio,
                           std::span<const std::int64_t> folds, int thread_count) {
  const Index count = data.x.rows(), column_count = data.x.cols();
  require(count > 0 && column_count > 0, "x must have at least 1 row and 1 column");
  require_size("y", data.y.size(), count);
  require_size("weights", data.weights.size(), count);
  if (!folds.empty()) require_size("folds", std::ssize(folds), count);
  require(0 <= l1_ratio && l1_ratio <= 1, "l1_ratio must be from 0 to 1");
  std::optional<GlmLassoData> glm_data;
  if (loss) glm_data.emplace(data, *loss);
  const Index fold_count = folds.empty() ? 0 : std::ranges::max(folds) + 1;
  LassoPath path{Matrix(column_count, alphas.size()), Vector(alphas.size()),
                 Matrix(alphas.size(), fold_count)};

  // The path on all rows is fold -1. It is the slowest, so it starts first.
  std::atomic<Index> next_fold = -1;
  const Workers workers = plan_workers(100 * double(count * column_count),
                                       int(std::min<Index>(thread_count, fold_count + 1)));
  parallel_for(workers, [&](int) {
    LassoSolver solver(l1_ratio);
    for (Index index; (index = next_fold++) < fold_count;) {
      Fold fold{index, {}, {}};
      for (Index row = 0; row < count; ++row) {
        (index >= 0 && folds[row] == index ? fold.validation_rows : fold.training_rows)
            .push_back(row);
      }
      require(!fold.training_rows.empty() && (index < 0 || !fold.validation_rows.empty()),
              "folds must give each fold at least 1 validation row and 1 training row");
      glm_data ? solve_glm_fold(*glm_data, alphas, fold, solver, path)
               : solve_linear_fold(data, alphas, fold, solver, path);
    }
  });
  return path;
}

}  // namespace iboss
