#include "select/swap_pool.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

namespace iboss {
namespace {

constexpr double min_gain = 1e-10;
// A bound must miss by this much to reject a point, which covers its rounding error.
constexpr double bound_margin = 1e-8;
// Bounds are inaccurate, and useless, once the removals leave this fraction of the information.
constexpr double min_remaining_information = 1e-3;
constexpr Index max_truncated_dimension = 200;

// Returns 0 if the pool is too small to gain from screening.
Index compute_active_capacity(Index pool_size, Index dimension) {
  return pool_size * dimension < 1 << 15 ? 0 : pool_size / 2 / row_group_size * row_group_size;
}

}  // namespace

SwapPool::SwapPool(const Eigen::Ref<const Matrix>& rows, InverseInformation& inverse, SwapRule rule,
                   Strata strata, Index max_batch_size, int thread_count)
    : inverse_(inverse),
      rule_(rule),
      strata_(strata),
      pool_(Points(rows, thread_count), rows.rows(), inverse),
      active_(Points(inverse.has_contrast() || !strata.empty()
                         ? 0
                         : compute_active_capacity(rows.rows(), rows.cols()),
                     rows.cols(), thread_count),
              0, inverse),
      removals_(max_batch_size, max_batch_size) {}

void SwapPool::reset(const Matrix& inverse_factor) {
  const Points& points = pool_.points();
  // A search that is too shallow costs a factorization, which is cheap only in low dimensions.
  const bool is_truncated = rule_ == SwapRule::first && active_.capacity() > 0 &&
                            points.dimension() <= max_truncated_dimension;
  const Index depth =
      round_up(std::exchange(search_depth_, 0) * 3 / 2 + 2 * row_group_size, row_group_size);
  pool_.resize(is_truncated ? std::min(depth, points.size()) : points.size());
  pool_.set_variances(points.compute_squared_norms(inverse_factor),
                      inverse_.has_contrast()
                          ? points.compute_squared_norms(inverse_.compute_contrast_matrix())
                          : Vector());
  max_variance_ = pool_.get_variances().maxCoeff();
}

void SwapPool::start_batch() {
  pool_.forget_basis();
  is_screened_ = active_.capacity() > 0 &&
                 compute_active_capacity(pool_.size(), pool_.points().dimension()) > 0;
  if (!is_screened_) return;
  batch_size_ = inverse_.get_basis().cols();
  active_.forget_basis();
  active_.resize(0);
  active_slots_.clear();
  active_indices_.assign(pool_.size(), -1);
  removals_.scales.clear();
  variance_bounds_ = pool_.get_variances();
}

void SwapPool::finish_batch() {
  if (inverse_.updates().size() == 0) return;
  if (is_screened_) inverse_.remove_unused_points(batch_size_);
  pool_.synchronize();
  max_variance_ = pool_.get_variances().maxCoeff();
}

// Sets gains_ to the factor by which each exact point would improve the criterion.
void SwapPool::compute_gains(const PointForms& leaving, std::int64_t stratum) {
  TrackedPoints& points = get_exact_points();
  points.synchronize();
  const auto forms = points.combine_forms(leaving.coefficients);
  const auto variances = points.get_variances().array();
  const auto covariances = forms.col(0).array();
  gains_ = (1 + variances) * (1 - leaving.variance) + covariances.square();
  if (inverse_.has_contrast()) {
    const auto trace_reduction = (1 - leaving.variance) * points.get_contrast_variances().array() +
                                 2 * covariances * forms.col(1).array() -
                                 (1 + variances) * leaving.contrast_variance;
    const auto is_nonsingular = gains_.array() > 1 / max_update_factor;
    gains_ = is_nonsingular.select(1 + trace_reduction / (gains_.array() * inverse_.trace()), 0);
  }
  for (Index slot = 0; slot < std::ssize(strata_); ++slot) {
    if (strata_[slot] != stratum) gains_[slot] = 0;
  }
}

Index SwapPool::choose_gain() const {
  const double best = gains_.size() > 0 ? gains_.maxCoeff() : 0;
  if (!(best > 1 + min_gain)) return -1;
  const double min_accepted = rule_ == SwapRule::best ? best : std::nextafter(1 + min_gain, 2);
  Index choice = -1;
  for (Index index = 0; index < gains_.size(); ++index) {
    if (!(gains_[index] >= min_accepted)) continue;
    if (!is_screened_) return index;
    if (choice < 0 || active_slots_[index] < active_slots_[choice]) choice = index;
  }
  return choice;
}

// Sets next_variance_bounds_, or returns false if the removals leave too little information.
bool SwapPool::bound_variances(const PointForms& leaving) {
  const auto base_forms = leaving.base_forms.head(leaving.column + 1);
  removal_coefficients_.resize(base_forms.size());
  removals_.compute_correction(base_forms, removal_coefficients_);
  removal_coefficients_[leaving.column] += 1;
  const double remaining_information = 1 - removal_coefficients_.dot(base_forms);
  if (!(remaining_information > min_remaining_information)) return false;
  removal_scale_ = -1 / remaining_information;
  if (inverse_.updates().size() == 0) pool_.synchronize();
  next_variance_bounds_ =
      variance_bounds_ - removal_scale_ * pool_.combine_forms(removal_coefficients_).cwiseAbs2();
  return true;
}

// Activates up to max_count of the points that the rule could prefer to the active point `choice`,
// and returns whether there are any. A swap's gain is (1 - the leaving point's variance) (1 + the
// entering point's variance without the leaving point).
bool SwapPool::activate_rivals(const PointForms& leaving, Index choice, Index max_count) {
  const double gain = rule_ == SwapRule::best && choice >= 0 ? gains_[choice] : 1;
  const double min_variance = (gain - bound_margin) / (1 - leaving.variance) - 1;
  const Index end = rule_ == SwapRule::first && choice >= 0 ? active_slots_[choice] : pool_.size();
  const auto is_rival = [&](Index slot) { return next_variance_bounds_[slot] >= min_variance; };
  if (end == 0 || next_variance_bounds_.head(end).maxCoeff() < min_variance) return false;

  const Index rival_count = (next_variance_bounds_.head(end).array() >= min_variance).count();
  const Index count = std::min(round_up(rival_count, row_group_size), max_count);
  if (rival_count == 0 || active_.size() + count > std::min(active_.capacity(), pool_.size() / 2)) {
    is_screened_ = false;
    return true;
  }
  // Points that later positions are likely to need fill the last tile.
  std::vector<Index> slots;
  const Index min_slot_count = rule_ == SwapRule::first ? count : pool_.size();
  for (Index slot = 0; slot < pool_.size() && std::ssize(slots) < min_slot_count; ++slot) {
    if (rule_ == SwapRule::first ? is_rival(slot) : active_indices_[slot] < 0)
      slots.push_back(slot);
  }
  for (Index slot = 0; std::ssize(slots) < count; ++slot) {
    if (active_indices_[slot] < 0 && !is_rival(slot)) slots.push_back(slot);
  }
  std::ranges::nth_element(slots, slots.begin() + count, std::greater<>(),
                           [&](Index slot) { return next_variance_bounds_[slot]; });
  slots.resize(count);
  for (const Index slot : slots) {
    active_indices_[slot] = std::ssize(active_slots_);
    active_slots_.push_back(slot);
    variance_bounds_[slot] = next_variance_bounds_[slot] = -HUGE_VAL;
  }
  active_.append_points(pool_, slots);
  return true;
}

Index SwapPool::find_swap_slot(const PointForms& leaving, std::int64_t stratum) {
  is_screened_ = is_screened_ && bound_variances(leaving);
  for (Index max_count = row_group_size;; max_count *= 2) {
    compute_gains(leaving, stratum);
    const Index choice = choose_gain();
    if (is_screened_ && activate_rivals(leaving, choice, max_count)) continue;
    const Index slot = is_screened_ && choice >= 0 ? active_slots_[choice] : choice;
    search_depth_ = std::max(search_depth_, slot < 0 ? pool_.capacity() : slot + 1);
    return slot;
  }
}

Index SwapPool::predict_swap_slot(const PointForms& leaving, std::int64_t stratum,
                                  std::span<const Index> excluded_slots) {
  compute_gains(leaving, stratum);
  for (const Index slot : excluded_slots) {
    if (slot >= 0) gains_[is_screened_ ? active_indices_[slot] : slot] = 0;
  }
  const Index choice = choose_gain();
  return is_screened_ && choice >= 0 ? active_slots_[choice] : choice;
}

void SwapPool::replace_point(Index slot, const PointForms& leaving) {
  pool_.replace_point(slot, leaving);
  if (!is_screened_) return;
  active_.replace_point(active_indices_[slot], leaving);
  removals_.add(removal_coefficients_, removal_scale_);
  variance_bounds_.swap(next_variance_bounds_);
}

}  // namespace iboss
