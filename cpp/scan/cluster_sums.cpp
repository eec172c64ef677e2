#include "scan/cluster_sums.hpp"

#include <algorithm>
#include <bit>

#include "algebra/product.hpp"
#include "base/random.hpp"

namespace iboss {
namespace {

constexpr std::int64_t max_index_count = 1 << 30;

// A bijection, apart from the two zeros.
std::uint64_t hash_value(double value) {
  return mix_bits(std::bit_cast<std::uint64_t>(value + 0.0));
}

}  // namespace

void ClusterScan::Sums::resize(std::int64_t count, int term_count) {
  const auto page_count = std::size_t((count + page_size - 1) / page_size);
  if (pages.size() > page_count) pages.resize(page_count);
  while (pages.size() < page_count)
    pages.push_back(Matrix::Zero(round_up(term_count, sum_lane_count), page_size));
}

Matrix ClusterScan::Sums::copy_columns(std::int64_t begin, std::int64_t end, int term_count) const {
  Matrix copy(term_count, end - begin);
  for (std::int64_t index = begin; index < end; ++index)
    copy.col(index - begin) = pages[index / page_size].col(index % page_size).head(term_count);
  return copy;
}

ClusterScan::ClusterScan(Model model, Clustering clustering, std::uint64_t first_key,
                         std::int64_t max_count, std::int64_t max_detailed_count,
                         std::optional<ColumnLayout> layout)
    : model_(std::move(model)),
      clustering_(clustering),
      first_key_(first_key),
      max_count_(std::min(max_count, max_index_count / 2)),
      max_detailed_count_(max_detailed_count),
      layout_(std::move(layout)) {
  if (layout_) require_size("the columns of layout", std::ssize(layout_->slots), column_count());
  require(max_count > 0, "max_count must be positive");
  rebuild_slots();
}

std::int32_t& ClusterScan::find_slot(std::uint64_t key) {
  const std::size_t mask = slots_.size() - 1;
  std::size_t slot = key & mask;
  while (slots_[slot] >= 0 && keys_[slots_[slot]] != key) slot = (slot + 1) & mask;
  return slots_[slot];
}

void ClusterScan::rebuild_slots() {
  slots_.assign(std::bit_ceil(4 * keys_.size() + 1024), -1);
  for (std::size_t index = 0; index < keys_.size(); ++index)
    find_slot(keys_[index]) = std::int32_t(index);
}

std::int32_t ClusterScan::find_or_insert(std::uint64_t key) {
  std::int32_t& slot = find_slot(key);
  if (slot >= 0) return slot;
  const std::int32_t index = slot = std::int32_t(keys_.size());
  keys_.push_back(key);
  sizes_.push_back(0);
  if (3 * keys_.size() > slots_.size()) rebuild_slots();
  return index;
}

void ClusterScan::drop_information() {
  max_detailed_count_ = 0;
  information_.pages.clear();
}

void ClusterScan::resize_sums() {
  scores_.resize(cluster_count(), term_count());
  if (cluster_count() > max_detailed_count_) return drop_information();
  information_.resize(cluster_count(), term_count());
}

void ClusterScan::drop_keys_above(std::uint64_t last_key) {
  if (last_key >= last_key_) return;
  last_key_ = last_key;
  drop_information();
  level_sums_.drop_keys_above(last_key);
  std::int64_t kept_count = 0;
  for (std::int64_t index = 0; index < cluster_count(); ++index) {
    if (keys_[index] <= last_key) {
      keys_[kept_count] = keys_[index];
      sizes_[kept_count] = sizes_[index];
      scores_.get_column(kept_count++) = scores_.get_column(index);
    }
    if (index >= kept_count) scores_.get_column(index).setZero();
  }
  keys_.resize(kept_count);
  sizes_.resize(kept_count);
  resize_sums();
  rebuild_slots();
}

void ClusterScan::enforce_max_count() {
  // The pairs may take as much memory as the sums of max_count_ clusters. A pair has 5 words.
  const auto max_pair_count = std::min(max_count_ * (term_count() + 12) / 5, max_index_count / 2);
  while (cluster_count() > max_count_ ||
         (cluster_count() > 1 && std::ssize(level_sums_.pairs()) > max_pair_count))
    drop_keys_above(first_key_ + (last_key_ - first_key_) / 4 * 3);
}

void ClusterScan::add_rows(const Block& block, const std::int32_t* indices, const double* values,
                           Sums& sums) {
  const Tile x = layout_ ? block.dense_tile() : block.tile();
  if (discarded_.size() == 0) discarded_ = Vector::Zero(round_up(term_count(), sum_lane_count));
  double* targets[max_tile_rows];
  for (int row = 0; row < x.row_count; ++row)
    targets[row] = indices[row] < 0 ? discarded_.data() : sums.get_column(indices[row]).data();
  if (!layout_)
    return get_kernels().scatter_cross_products(x, model_.center.data(), values, targets);
  const Vector center = gather_elements(model_.center, layout_->dense_columns);
  get_kernels().scatter_cross_products(x, center.data(), values, targets);
  for (const auto [row, column, value] : block.sparse_tile().cells()) {
    if (const int slot = layout_->slots[column]; slot >= 0)
      targets[row][slot] += values[row] * value;
  }
}

void ClusterScan::add_levels(const Block& block, const std::int32_t* indices, const double* score,
                             const double* information) {
  for (const auto [row, column, value] : block.sparse_tile().cells()) {
    const int slot = layout_->slots[column];
    if (slot >= 0 || indices[row] < 0) continue;
    level_sums_.add_pair(
        {keys_[indices[row]], ~slot, score[row] * value, information[row] * value});
  }
}

// Writes each row's cluster index, or -1. A run of rows with equal labels takes one lookup.
void ClusterScan::find_indices(Block& block, const double* labels, const double* second_labels,
                               std::int32_t* indices) {
  const int row_count = block.padded_row_count();
  const double* weight = block.weight();
  int run_starts[max_tile_rows], run_count = row_count;
  // Unsorted labels are not worth the search for runs.
  const bool has_runs = !second_labels && !block.has_zero_weights() &&
                        block.usable_count() == row_count &&
                        (labels[0] == labels[1] || labels[1] == labels[2]);
  if (has_runs) {
    run_starts[0] = indices[0] = 0;
    run_count = 1;
    for (int row = 1; row < row_count; ++row) {
      run_starts[run_count] = row;
      run_count += labels[row] != labels[row - 1];
      indices[row] = run_count - 1;
    }
  }
  const auto get_row = [&](int run) { return has_runs ? run_starts[run] : run; };

  // In separate short loops, the cache misses of many runs overlap.
  std::uint64_t keys[max_tile_rows];
  std::int32_t run_storage[max_tile_rows];
  std::int32_t* run_indices = has_runs ? run_storage : indices;
  for (int run = 0; run < run_count; ++run) {
    const std::uint64_t key = hash_value(labels[get_row(run)]);
    keys[run] =
        second_labels ? mix_bits(key + 0x9e3779b97f4a7c15 * hash_value(second_labels[run])) : key;
  }
  const std::size_t mask = slots_.size() - 1;
  for (int run = 0; run < run_count; ++run) run_indices[run] = slots_[keys[run] & mask];
  int missed_runs[max_tile_rows], missed_count = 0;
  for (int run = 0; run < run_count; ++run) {
    const std::uint64_t stored = keys_.empty() ? 0 : keys_[std::max(run_indices[run], 0)];
    missed_runs[missed_count] = run;
    missed_count += (run_indices[run] < 0) | (stored != keys[run]) | (weight[get_row(run)] == 0);
  }
  for (const int run : std::span(missed_runs, missed_count)) {
    const bool is_covered =
        weight[get_row(run)] > 0 && keys[run] >= first_key_ && keys[run] <= last_key_;
    run_indices[run] = is_covered ? find_or_insert(keys[run]) : -1;
  }
  if (!has_runs) return;
  for (int row = 0; row < row_count; ++row) indices[row] = run_indices[indices[row]];
}

void ClusterScan::update(Block& block) {
  require(!layout_ ||
              (block.is_sparse() && block.column_layout().dense_columns == layout_->dense_columns),
          "the table must have the sparse columns of layout");
  const Tile x = block.dense_tile();
  const bool is_intersection = clustering_ == Clustering::intersection;
  const double* labels = block.find_role_values(
      clustering_ == Clustering::second ? Role::second_group : Role::first_group);
  const double* second_labels = block.find_role_values(Role::second_group);
  require(labels && (second_labels || !is_intersection), "the table lacks a group role");
  RowValues score, information;
  model_.compute_derivatives(block, false, score, information);

  std::int32_t indices[max_tile_rows];
  find_indices(block, labels, is_intersection ? second_labels : nullptr, indices);
  // Consecutive rows often share a cluster, so distant ones alternate and their additions overlap.
  const int part_size = x.row_count / 4;
  for (int first = 0; first < part_size; ++first) {
    for (int row = first; row < x.row_count; row += part_size) {
      if (indices[row] >= 0) sizes_[indices[row]] += information[row];
    }
  }
  resize_sums();
  add_rows(block, indices, score, scores_);
  if (is_detailed()) add_rows(block, indices, information, information_);
  if (layout_) add_levels(block, indices, score, information);
  enforce_max_count();

  get_kernels().multiply_values(x.row_count, score, score);
  if (const double* frequency = block.frequency())
    get_kernels().divide_values(x.row_count, frequency, score);
  squared_score_sum_ += Vector::Map(score, x.row_count).sum();
}

void ClusterScan::merge(Scan& other) {
  ClusterScan& source = cast_for_merge(*this, other);
  require(clustering_ == source.clustering_ && first_key_ == source.first_key_ &&
              layout_ == source.layout_,
          "merged cluster scans must have the same clustering, first_key and layout");
  drop_keys_above(source.last_key_);
  if (!source.is_detailed()) drop_information();
  for (std::int64_t index = 0; index < source.cluster_count(); ++index) {
    if (source.keys_[index] > last_key_) continue;
    const std::int32_t target = find_or_insert(source.keys_[index]);
    resize_sums();
    sizes_[target] += source.sizes_[index];
    scores_.get_column(target) += source.scores_.get_column(index);
    if (is_detailed()) information_.get_column(target) += source.information_.get_column(index);
    enforce_max_count();
  }
  for (const LevelSums::Pair& pair : source.level_sums_.pairs()) {
    if (pair.key <= last_key_) level_sums_.add_pair(pair);
  }
  enforce_max_count();
  squared_score_sum_ += source.squared_score_sum_;
}

Matrix ClusterScan::get_score_sums(std::int64_t begin, std::int64_t end) const {
  require(0 <= begin && begin <= end && end <= cluster_count(),
          "begin and end must be ascending and within cluster_count");
  return scores_.copy_columns(begin, end, term_count());
}

Matrix ClusterScan::get_information_sums() const {
  require(is_detailed(), "the scan has more than max_detailed_count clusters");
  return information_.copy_columns(0, cluster_count(), term_count());
}

void ClusterScan::transform_score_sums(const Matrix& matrix, int thread_count) {
  require_size("axis 0 of matrix", matrix.rows(), term_count());
  require_size("axis 1 of matrix", matrix.cols(), term_count());
  for (Matrix& page : scores_.pages) {
    page.topRows(term_count()) =
        multiply_matrices(matrix, page.topRows(term_count()), thread_count);
  }
}

}  // namespace iboss
