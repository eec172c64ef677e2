#include "scan/extreme_rows.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/parallel.hpp"

namespace iboss {
namespace {

// If a threshold's score is tied and its key is below this, almost every row with that score is
// rejected. It is then cheaper to visit the rows with small keys than the cells with that score.
constexpr double max_sparse_tie_key = 1.0 / 32;

double get_tail_sign(int tail) { return tail % 2 ? 1 : -1; }

// Writes the maximum of sign * values over each group of rows with the same offset modulo
// group_count. A penalty of infinity leaves a row out.
void find_group_maxima(const double* values, const double* penalties, int row_count, double sign,
                       int group_count, Entry* maxima) {
  using Group = Eigen::Array<double, 8, 1>;
  for (int first = 0; first < group_count; first += Group::SizeAtCompileTime) {
    Group best = Group::Constant(-HUGE_VAL);
    for (int row = first; row < row_count; row += group_count)
      best = best.max(sign * Group::Map(values + row) - Group::Map(penalties + row));
    for (int lane = 0; lane < Group::SizeAtCompileTime; ++lane)
      maxima[first + lane] = {std::isnan(best[lane]) ? -HUGE_VAL : best[lane], first + lane};
  }
}

}  // namespace

ExtremeRowsScan::ExtremeRowsScan(std::span<const std::int64_t> depths, TieOrder order,
                                 RowSet excluded, std::optional<TailTransform> transform,
                                 std::optional<std::int64_t> total_quota)
    : order_(order), excluded_(std::move(excluded)), transform_(std::move(transform)) {
  require(!depths.empty() && depths.size() % 2 == 0, "depths must have 2 values per column");
  if (transform_) require_size("depths", std::ssize(depths), 2 * transform_->model.column_count());
  tails_.reserve(depths.size());
  for (const std::int64_t depth : depths) tails_.emplace_back(depth, order);
  const auto first = std::ranges::find_if(depths, [](std::int64_t depth) { return depth > 0; });
  if (first != depths.end()) first_column_ = int(first - depths.begin()) / 2;
  tied_depth_ = std::reduce(depths.begin(), depths.end());
  if (total_quota) tied_depth_ = std::min(tied_depth_, *total_quota + *total_quota / 2);
  tied_depth_ += 256;
}

AccessMode ExtremeRowsScan::access_mode() const {
  if (transform_) return AccessMode::tiled;
  return std::ranges::any_of(tails_, &TopKBuffer::is_complete) ? AccessMode::in_place_growing
                                                               : AccessMode::in_place;
}

std::unique_ptr<Scan> ExtremeRowsScan::clone_empty() const {
  auto copy = std::make_unique<ExtremeRowsScan>();
  for (const TopKBuffer& tail : tails_) copy->tails_.push_back(tail.clone_empty());
  copy->order_ = order_;
  copy->excluded_ = excluded_;
  copy->transform_ = transform_;
  copy->first_column_ = first_column_;
  copy->tied_depth_ = tied_depth_;
  return copy;
}

void ExtremeRowsScan::refresh_bounds() {
  low_.resize(column_count());
  high_.resize(column_count());
  tied_tails_.clear();
  max_tied_key_ = 0;
  has_complete_tail_ = false;
  const int tail_count = 2 * (sparse_ ? int(sparse_->dense_columns().size()) : column_count());
  for (int index = 0; index < tail_count; ++index) {
    const int tail = sparse_ ? 2 * sparse_->dense_columns()[index / 2] + index % 2 : index;
    const TopKBuffer::Threshold& threshold = tails_[tail].threshold();
    double bound = threshold.score;
    has_complete_tail_ |= tails_[tail].is_complete();
    if (threshold.is_tied && threshold.key < max_sparse_tie_key) {
      tied_tails_.push_back({tail, get_tail_sign(tail) * threshold.score});
      max_tied_key_ = std::max(max_tied_key_, threshold.key);
      bound = std::nextafter(bound, HUGE_VAL);
    }
    (tail % 2 ? high_ : low_)[tail / 2] = get_tail_sign(tail) * bound;
  }
  bounds_are_stale_ = false;
}

// Gives a threshold to each shallow tail that has none. At least d rows reach the d-th highest of
// the maxima of disjoint groups, and few more do, so most rows of the block are never inserted.
template <class RowFilter>
void ExtremeRowsScan::seed_thresholds(Block& block, Tile values, bool is_dense_tile,
                                      RowFilter is_eligible) {
  RowValues penalties;
  Entry maxima[max_tile_rows / 2];
  bool has_penalties = false;
  for (int index = 0; index < 2 * values.column_count; ++index) {
    const int column = is_dense_tile && sparse_ ? sparse_->dense_columns()[index / 2] : index / 2;
    TopKBuffer& tail = tails_[2 * column + index % 2];
    const std::int64_t depth = tail.depth(), group_count = round_up(depth + depth / 2, 8);
    if (!tail.is_complete() || group_count > block.usable_count() / 2) continue;
    if (!std::exchange(has_penalties, true)) {
      const double* weights = block.weight();
      for (int row = 0; row < values.row_count; ++row) {
        const bool is_candidate =
            weights[row] > 0 && is_eligible(row) && !excluded_.contains(block.get_row_index(row));
        penalties[row] = is_candidate ? 0 : HUGE_VAL;
      }
    }
    find_group_maxima(values.data + index / 2 * values.stride, penalties, values.row_count,
                      get_tail_sign(index), int(group_count), maxima);
    partition_top_entries({maxima, std::size_t(group_count)}, depth, {0, true});
    tail.raise_threshold({maxima[depth - 1].score});
    bounds_are_stale_ = true;
  }
}

inline void ExtremeRowsScan::try_insert(int tail, double value, std::int64_t row) {
  const Entry entry{get_tail_sign(tail) * value, row};
  if (tails_[tail].passes_threshold(entry) && !excluded_.contains(row)) {
    bounds_are_stale_ |= tails_[tail].insert(entry);
  }
}

template <class ValueGetter, class RowFilter>
void ExtremeRowsScan::insert_block(Block& block, std::span<const Cell> cells, ValueGetter get_value,
                                   RowFilter is_eligible) {
  for (const Cell& cell : cells) {
    if (!is_eligible(cell.row)) continue;
    // The tail index is computed without a branch, which would be unpredictable. A cell is rarely
    // in both tails.
    const bool low = cell.value <= low_[cell.column], high = cell.value >= high_[cell.column];
    try_insert(2 * cell.column + high, cell.value, block.get_row_index(cell.row));
    if (low & high) try_insert(2 * cell.column, cell.value, block.get_row_index(cell.row));
  }
  if (tied_tails_.empty()) return;
  if (order_.is_by_position && order_.compute_key(block.get_row_index(0)) > max_tied_key_) return;
  double* keys = keys_.reserve(round_up(block.row_count(), row_group_size));
  order_.compute_keys(block, keys);
  for (const std::uint32_t row : block.find_rows_out_of_bounds(keys, max_tied_key_, HUGE_VAL)) {
    if (!is_eligible(row)) continue;
    for (const TiedTail& tied : tied_tails_) {
      if (get_value(row, tied.tail / 2) == tied.value)
        try_insert(tied.tail, tied.value, block.get_row_index(row));
    }
  }
}

template <class RowFilter>
void ExtremeRowsScan::insert_raw_values(Block& block, RowFilter is_eligible) {
  if (block.is_sparse() && !sparse_) {
    sparse_.emplace(block.column_layout(), first_column_, tied_depth_, order_);
    bounds_are_stale_ = true;
  }
  require(!sparse_ || (block.is_sparse() &&
                       block.column_layout().dense_columns == sparse_->dense_columns()),
          "the tables of a scan must have the same sparse columns");
  if (has_complete_tail_ && block.is_tiled())
    seed_thresholds(block, block.dense_tile(), true, is_eligible);
  if (bounds_are_stale_) refresh_bounds();
  insert_block(
      block, block.find_out_of_bounds(low_.data(), high_.data()),
      [&](int row, int column) { return block.get_value(row, column); }, is_eligible);
  if (!sparse_) return;
  char is_row_eligible[max_tile_rows]{};
  for (int row = 0; row < block.row_count(); ++row) {
    is_row_eligible[row] = block.is_usable(row) && block.weight()[row] > 0 && is_eligible(row) &&
                           !excluded_.contains(block.get_row_index(row));
  }
  RowValues keys;
  order_.compute_keys(block, keys);
  sparse_->add_block(block, is_row_eligible, keys, tails_);
}

void ExtremeRowsScan::update(Block& block) {
  if (!transform_ && !block.has_zero_weights())
    return insert_raw_values(block, [](int) { return true; });

  RowValues eta, score, information_weight;
  const TailTransform::Band* band = transform_ && transform_->band ? &*transform_->band : nullptr;
  if (band) transform_->model.compute_predictor(block, eta);
  const auto is_eligible = [&](int row) {
    return block.weight()[row] > 0 &&
           (!band || (std::abs(eta[row]) >= band->low && std::abs(eta[row]) <= band->high));
  };
  const bool has_weights = block.find_role_values(Role::weight) || block.frequency();
  if (!transform_ || (band && !has_weights)) return insert_raw_values(block, is_eligible);
  if (!band) transform_->model.compute_derivatives(block, false, score, information_weight);
  Tile scaled = block.tile();
  double* design = scaled_.reserve(scaled.stride * (1 + scaled.column_count));
  get_kernels().compute_weighted_design(scaled, transform_->model.center.data(),
                                        band ? block.weight() : information_weight.values, design,
                                        scaled.stride);
  scaled.data = design + scaled.stride;
  if (has_complete_tail_) seed_thresholds(block, scaled, false, is_eligible);
  if (bounds_are_stale_) refresh_bounds();
  const auto get_scaled_value = [&](int row, int column) {
    return scaled.data[column * scaled.stride + row];
  };
  insert_block(block, block.find_out_of_bounds(scaled, low_.data(), high_.data()), get_scaled_value,
               is_eligible);
}

void ExtremeRowsScan::merge(Scan& other) {
  ExtremeRowsScan& source = cast_for_merge(*this, other);
  for (std::size_t tail = 0; tail < tails_.size(); ++tail) tails_[tail].merge(source.tails_[tail]);
  if (source.sparse_) sparse_ ? sparse_->merge(*source.sparse_) : sparse_.swap(source.sparse_);
  bounds_are_stale_ = true;
}

void ExtremeRowsScan::prune_tails() {
  for (TopKBuffer& tail : tails_) bounds_are_stale_ |= tail.prune_entries();
}

void ExtremeRowsScan::initialize_thresholds(ExtremeRowsScan& sample_scan,
                                            std::span<const std::int64_t> ranks) {
  require_size("ranks", std::ssize(ranks), std::ssize(cast_for_merge(*this, sample_scan).tails_));
  for (std::size_t tail = 0; tail < tails_.size(); ++tail) {
    TopKBuffer::Threshold threshold = sample_scan.tails_[tail].find_threshold(ranks[tail]);
    // Hashed keys have the same distribution in a sample and in the full data; row indices do not.
    if (order_.is_by_position) threshold.key = 1;
    tails_[tail].raise_threshold(threshold);
  }
  bounds_are_stale_ = true;
}

std::vector<double> ExtremeRowsScan::compute_tail_overlap() {
  std::vector<int> tail_counts;  // indexed by row, which is small in a sample
  std::vector<double> means;
  for (TopKBuffer& tail : tails_) {
    double sum = 0;
    for (const Entry& entry : tail.sort_top_entries()) {
      if (entry.row >= std::ssize(tail_counts)) tail_counts.resize(entry.row + 1);
      sum += tail_counts[entry.row]++;
    }
    means.push_back(sum / std::max<double>(1, double(tail.entries().size())));
  }
  bounds_are_stale_ = true;
  return means;
}

std::optional<std::vector<int>> ExtremeRowsScan::get_varying_columns() const {
  std::vector<int> varying;
  for (int column = 0; column < column_count(); ++column) {
    if (sparse_ && sparse_->is_implicit(column)) {
      if (sparse_->is_varying(column)) varying.push_back(column);
      continue;
    }
    const TopKBuffer &low = tails_[2 * column], &high = tails_[2 * column + 1];
    if (low.entries().empty() || high.entries().empty()) {
      if (low.is_complete() || high.is_complete()) continue;  // no usable rows
      return std::nullopt;
    }
    // The extremes are among these entries, so the column is constant only if all are equal.
    const double value = high.entries().front().score;
    const auto has_only_score = [](const TopKBuffer& tail, double score) {
      return std::ranges::all_of(tail.entries(), [=](Entry entry) { return entry.score == score; });
    };
    if (!has_only_score(high, value) || !has_only_score(low, -value)) varying.push_back(column);
  }
  return varying;
}

ExtremeRowsScan::TailSelection ExtremeRowsScan::select_rows(std::span<const std::int64_t> quotas,
                                                            bool exclusive) const {
  require_size("quotas", std::ssize(quotas), std::ssize(tails_));
  require(std::ranges::min(quotas) >= 0, "quotas must be non-negative");
  RowSet selected_rows(exclusive ? std::reduce(quotas.begin(), quotas.end()) : 0);
  TailSelection selection{{}, 0};
  std::vector<Entry> unselected;
  std::optional<TiedRows> tied_rows;
  if (sparse_) tied_rows.emplace(*sparse_);
  for (; selection.completed_tail_count < std::ssize(tails_); ++selection.completed_tail_count) {
    check_interrupt();
    const TopKBuffer& tail = tails_[selection.completed_tail_count];
    const std::size_t quota = quotas[selection.completed_tail_count];
    if (quota == 0) continue;
    unselected.clear();
    for (const Entry& entry : tail.entries()) {
      if (!selected_rows.contains(entry.row)) unselected.push_back(entry);
    }
    if (const int index = selection.completed_tail_count;
        sparse_ && sparse_->is_implicit(index / 2)) {
      if (!tied_rows->append_candidates(index, tail, quota, selected_rows, unselected)) break;
    } else if (unselected.size() < quota && !tail.is_complete()) {
      break;
    }
    partition_top_entries(unselected, quota, order_);
    unselected.resize(std::min(quota, unselected.size()));
    sort_entries(unselected, order_);
    for (const Entry& entry : unselected) {
      selection.rows.push_back(entry.row);
      if (exclusive) selected_rows.insert(entry.row);
    }
  }
  return selection;
}

}  // namespace iboss
