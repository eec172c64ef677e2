#include "select/exchange.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "algebra/cholesky.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"

namespace iboss {
namespace {

// A swap that shrinks a variance by more than this factor ends its batch.
constexpr double max_growth_in_batch = 100;

// A larger batch needs fewer sweeps of the pool, but more updates per point.
Index compute_batch_size(Index dimension) {
  if (dimension < 40) return 3;
  return column_group_size * (dimension < 100 ? 1 : dimension < 1000 ? 2 : 3);
}

// How many entering points share a read of the inverse, if that is too large for the cache.
Index compute_prediction_count(Index dimension) { return dimension < 300 ? 1 : 3; }

// Processes the design positions in batches, whose updates are applied to the pool together.
class ExchangeSearch {
 public:
  ExchangeSearch(const Eigen::Ref<const Matrix>& rows, Index size, const Matrix& fixed_information,
                 const DesignCriterion& criterion, SwapRule rule, Strata strata, int thread_count)
      : design_(rows.topRows(size), thread_count),
        batch_size_(compute_batch_size(rows.cols())),
        prediction_count_(compute_prediction_count(rows.cols())),
        max_point_count_((prediction_count_ > 1 ? 3 : 2) * batch_size_),
        inverse_(rows.cols(), criterion.contrast, max_point_count_, 2 * batch_size_, thread_count),
        pool_(rows.bottomRows(rows.rows() - size), inverse_, rule,
              strata.empty() ? strata : strata.subspan(size), batch_size_, thread_count),
        fixed_information_(fixed_information),
        strata_(strata),
        thread_count_(thread_count) {
    refactor_information();
  }

  // Swaps the point at this position if that is an improvement. Returns its pool slot, or -1.
  Index improve_position(Index position) {
    if (position == 0 || position >= batch_end_) start_batch(position);
    PointForms leaving = compute_leaving_forms(position);
    // By Cauchy-Schwarz, a swap multiplies det M by at most 1 + the entering point's variance -
    // the leaving point's variance.
    if (!inverse_.has_contrast() && inverse_.updates().size() == 0 && pool_.is_whole() &&
        leaving.variance >= pool_.max_variance())
      return -1;
    const Index slot = pool_.find_swap_slot(leaving, get_stratum(position));
    if (slot >= 0) swap_points(position, leaving, slot);
    if (slot >= 0 || pool_.is_whole()) return slot;
    refactor_information();
    return improve_position(position);
  }

 private:
  std::int64_t get_stratum(Index position) const { return strata_.empty() ? 0 : strata_[position]; }

  PointForms compute_leaving_forms(Index position) const {
    return inverse_.compute_forms(position - batch_begin_, design_.map_point(position));
  }

  Index find_prepared_point(Index slot) const {
    return std::ranges::find(prepared_slots_, slot) - prepared_slots_.begin();
  }

  void start_batch(Index position) {
    pool_.finish_batch();
    peak_variance_ = std::max(peak_variance_, pool_.max_variance());
    // Rounding errors are proportional to the peak variance since the last factorization.
    const bool needs_refactoring =
        swap_count_ >= std::max<Index>({32, 4 * design_.dimension(), design_.size() / 4}) ||
        peak_variance_ > max_update_factor * pool_.max_variance();
    needs_refactoring ? refactor_information() : inverse_.rebase();

    batch_begin_ = position;
    batch_end_ = std::min(position + (has_ridge_ ? 1 : batch_size_), design_.size());
    Matrix points(design_.dimension(), batch_end_ - batch_begin_);
    for (Index index = 0; index < points.cols(); ++index)
      points.col(index) = design_.map_point(position + index);
    inverse_.prepare_points(points);
    prepared_slots_.assign(points.cols(), -1);
    pool_.start_batch();
  }

  // Prepares `slot`, and the slots predicted for the next positions. A misprediction costs time and
  // does not change the result.
  void prepare_entering_points(Index position, Index slot) {
    const Index first = std::ssize(prepared_slots_), later_count = batch_end_ - position - 1;
    const Index count =
        std::min({prediction_count_, 1 + later_count, max_point_count_ - first - later_count});
    prepared_slots_.push_back(slot);
    for (Index next = position + 1; next < position + count; ++next) {
      const Index predicted_slot =
          pool_.predict_swap_slot(compute_leaving_forms(next), get_stratum(next), prepared_slots_);
      if (predicted_slot >= 0) prepared_slots_.push_back(predicted_slot);
    }
    Matrix points(design_.dimension(), std::ssize(prepared_slots_) - first);
    for (Index index = 0; index < points.cols(); ++index)
      points.col(index) = pool_.get_point(prepared_slots_[first + index]);
    inverse_.prepare_points(points);
  }

  void swap_points(Index position, PointForms& leaving, Index slot) {
    const Index index = find_prepared_point(slot);
    if (index == std::ssize(prepared_slots_)) prepare_entering_points(position, slot);
    const PointForms entering = inverse_.compute_forms(index, pool_.get_point(slot));
    design_.map_point(position) = entering.point;
    pool_.replace_point(slot, leaving);
    prepared_slots_[index] = -1;
    prepared_slots_[position - batch_begin_] = slot;
    ++swap_count_;

    if (has_ridge_ || !inverse_.add_update(entering, 1)) return refactor_information();
    inverse_.refresh_forms(leaving);
    if (!inverse_.add_update(leaving, -1)) return refactor_information();
    if (entering.variance > max_growth_in_batch) batch_end_ = 0;
  }

  void refactor_information() {
    Matrix information =
        fixed_information_ + design_.compute_information(Vector::Ones(design_.size()));
    const double size = information.trace() / double(information.rows());
    auto inverse_factor = compute_inverse_cholesky(information, thread_count_);
    // A singular design gets a small ridge, so that swaps that increase the rank have the largest
    // gains.
    has_ridge_ = !inverse_factor || inverse_factor->squaredNorm() * size > 1e13;
    if (has_ridge_) {
      information.diagonal().array() += size > 0 ? 1e-7 * size : 1;
      inverse_factor = compute_inverse_cholesky(information, thread_count_);
      require(inverse_factor.has_value(), "the information matrix of points is not finite");
    }
    inverse_.reset(*inverse_factor);
    pool_.reset(*inverse_factor);
    peak_variance_ = pool_.max_variance();
    swap_count_ = batch_end_ = 0;
  }

  Points design_;
  Index batch_size_, prediction_count_, max_point_count_, batch_begin_ = 0, batch_end_ = 0;
  InverseInformation inverse_;
  SwapPool pool_;
  // For each prepared point, its pool slot or -1. The batch's leaving points come first.
  std::vector<Index> prepared_slots_;
  const Matrix& fixed_information_;
  Strata strata_;
  int thread_count_;
  double peak_variance_ = 0;
  bool has_ridge_ = false;
  Index swap_count_ = 0;
};

}  // namespace

std::vector<std::int64_t> exchange_rows(const Eigen::Ref<const Matrix>& rows, Index size,
                                        const Matrix& fixed_information,
                                        const DesignCriterion& criterion, SwapRule rule,
                                        std::int64_t max_pass_count, Strata strata,
                                        int thread_count) {
  std::vector<std::int64_t> order(rows.rows());
  std::iota(order.begin(), order.end(), 0);
  if (size > 0 && size < rows.rows() && rows.cols() > 0) {
    ExchangeSearch search(rows, size, fixed_information, criterion, rule, strata, thread_count);
    for (bool changed = true; changed && max_pass_count-- > 0;) {
      changed = false;
      for (Index position = 0; position < size; ++position) {
        check_interrupt();
        const Index slot = search.improve_position(position);
        if (slot < 0) continue;
        std::swap(order[position], order[size + slot]);
        changed = true;
      }
    }
  }
  order.resize(size);
  return order;
}

}  // namespace iboss
