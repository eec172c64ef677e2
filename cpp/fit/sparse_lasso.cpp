#include "fit/sparse_lasso.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <vector>

#include "base/errors.hpp"
#include "base/parallel.hpp"

namespace iboss {
namespace {

constexpr double path_tolerance = 1e-7, fold_tolerance = 1e-2;  // relative to alpha
constexpr int max_sweeps = 10'000, max_alphas_after_best = 10;

// The fit on the rows outside one fold. The rows inside have weight 0, and keep their residuals.
class FoldSolver {
 public:
  FoldSolver(const SparseLassoData& data, std::span<const std::int64_t> folds, Index fold)
      : data_(data), weights_(data.weights), residuals_(data.y) {
    const Index row_count = data.y.size(), column_count = std::ssize(data.column_starts) - 1;
    Index training_count = row_count;
    for (Index row = 0; row < row_count && fold >= 0; ++row) {
      if (folds[row] != fold) continue;
      weights_[row] = 0;
      --training_count;
    }
    require(training_count > 0 && (fold < 0 || training_count < row_count),
            "folds must give each fold at least 1 validation row and 1 training row");
    validation_weights_ = data.weights - weights_;
    weights_ /= weights_.sum();
    slopes_ = means_ = variances_ = Vector::Zero(column_count);
    is_working_.resize(column_count);

    // As for dense columns, a validation row is weighted by the inverse of 1 + its leverage.
    Vector leverages = Vector::Zero(row_count);
    double common_leverage = 0;
    for (Index column = 0; column < column_count; ++column) {
      double sum = 0, squares = 0;
      for_each_cell(column, [&](Index row, double value) {
        sum += weights_[row] * value;
        squares += weights_[row] * value * value;
      });
      const double mean = means_[column] = data.intercept ? sum : 0;
      if (!(squares - mean * mean > 1e-12 * squares)) continue;  // constant
      variances_[column] = squares - mean * mean;
      const double precision = 1 / (variances_[column] * double(training_count));
      common_leverage += precision * mean * mean;
      for_each_cell(column, [&](Index row, double value) {
        leverages[row] += precision * value * (value - 2 * mean);
      });
    }
    validation_weights_.array() /= 1 + common_leverage + leverages.array();
    if (data.intercept) intercept_ = weights_.dot(residuals_);
  }

  // Stops at a sweep over all columns that finds no KKT violation above tolerance * alpha.
  bool solve_at_alpha(double alpha, double tolerance) {
    bool is_full_sweep = true;
    for (int sweep = 0; sweep < max_sweeps; ++sweep) {
      check_interrupt();
      double violation = 0;
      for (Index column = 0; column < slopes_.size(); ++column) {
        if (is_full_sweep ? variances_[column] > 0 : is_working_[column])
          violation = std::max(violation, update_slope(column, alpha));
      }
      if (is_full_sweep && violation <= tolerance * alpha) return true;
      is_full_sweep = violation <= tolerance * alpha;
    }
    return false;
  }

  double compute_validation_error() const {
    return validation_weights_.dot((residuals_.array() - intercept_).square().matrix()) /
           validation_weights_.sum();
  }
  const Vector& slopes() const { return slopes_; }
  double intercept() const { return intercept_; }

 private:
  template <class Visit>
  void for_each_cell(Index column, Visit visit) const {
    const std::int64_t end = data_.column_starts[column + 1];
    for (std::int64_t cell = data_.column_starts[column]; cell < end; ++cell)
      visit(data_.rows[cell], data_.values[cell]);
  }

  // Returns the KKT violation before the update, in units of the gradient.
  double update_slope(Index column, double alpha) {
    double correlation = variances_[column] * slopes_[column] - means_[column] * intercept_;
    for_each_cell(column, [&](Index row, double value) {
      correlation += weights_[row] * value * residuals_[row];
    });
    const double excess = std::max(std::abs(correlation) - alpha, 0.0);
    const double slope = std::copysign(excess / variances_[column], correlation);
    const double change = slope - slopes_[column];
    is_working_[column] = slope != 0;
    if (change == 0) return 0;
    for_each_cell(column, [&](Index row, double value) { residuals_[row] -= change * value; });
    intercept_ -= change * means_[column];
    slopes_[column] = slope + 0.0;  // never -0
    return std::abs(change) * variances_[column];
  }

  const SparseLassoData& data_;
  Vector weights_, validation_weights_;
  Vector residuals_;  // y - x slopes, without the intercept
  Vector slopes_, means_, variances_;
  std::vector<char> is_working_;
  double intercept_ = 0;
};

}  // namespace

SparseLassoPath solve_sparse_lasso_path(const SparseLassoData& data, const Vector& alphas,
                                        std::span<const std::int64_t> folds, int thread_count) {
  const Index row_count = data.y.size(), column_count = std::ssize(data.column_starts) - 1;
  require(row_count > 0 && column_count > 0, "x must have at least 1 row and 1 column");
  require_size("weights", data.weights.size(), row_count);
  require_size("values", data.values.size(), std::ssize(data.rows));
  if (!folds.empty()) require_size("folds", std::ssize(folds), row_count);
  require(std::ranges::is_sorted(data.column_starts) && data.column_starts.front() >= 0 &&
              data.column_starts.back() <= data.values.size() &&
              std::ranges::all_of(data.rows, [&](auto row) { return row >= 0 && row < row_count; }),
          "column_starts and rows must form a CSC matrix with as many rows as y");
  const Index fold_count = folds.empty() ? 0 : std::ranges::max(folds) + 1;
  std::vector<FoldSolver> solvers;  // that of all rows first, since it is the slowest
  for (Index fold = -1; fold < fold_count; ++fold) solvers.emplace_back(data, folds, fold);

  SparseLassoPath path{Matrix(column_count, alphas.size()), Vector(alphas.size()),
                       Matrix(alphas.size(), fold_count)};
  const Workers workers = plan_workers(100 * double(data.values.size()),
                                       int(std::min<Index>(thread_count, fold_count + 1)));
  Index count = 0;
  for (Index best = 0; count < alphas.size() && count <= best + max_alphas_after_best; ++count) {
    std::atomic<Index> next_solver = 0;
    parallel_for(workers, [&](int) {
      for (Index index; (index = next_solver++) <= fold_count;) {
        if (index == 0) {
          path.converged &= solvers[0].solve_at_alpha(alphas[count], path_tolerance);
          continue;
        }
        solvers[index].solve_at_alpha(alphas[count], fold_tolerance);
        path.errors(count, index - 1) = solvers[index].compute_validation_error();
      }
    });
    path.slopes.col(count) = solvers[0].slopes();
    path.intercepts[count] = solvers[0].intercept();
    if (path.errors.row(count).sum() <= path.errors.row(best).sum()) best = count;
  }
  return {path.slopes.leftCols(count), path.intercepts.head(count), path.errors.topRows(count),
          path.converged};
}

}  // namespace iboss
