#include "scan/ranking.hpp"

#include <algorithm>

namespace iboss {
namespace {

// With fewer outputs, a projection costs no more than its bound.
constexpr int min_screened_output_count = 20;
constexpr int survivor_capacity = 2 * row_group_size;
constexpr std::ptrdiff_t survivor_stride = survivor_capacity + cache_line_bytes / sizeof(double);

}  // namespace

RankingScan::RankingScan(Score score, std::int64_t top_count, TieOrder tie_order,
                         PrioritySampling sampling, RowSet excluded)
    : score_(std::move(score)),
      sampling_(sampling),
      excluded_(std::move(excluded)),
      top_(top_count, tie_order),
      sample_(sampling.count, tie_order) {}

std::unique_ptr<Scan> RankingScan::clone_empty() const {
  auto copy = std::make_unique<RankingScan>(score_, 0, TieOrder{}, sampling_, excluded_);
  copy->top_ = top_.clone_empty();
  copy->sample_ = sample_.clone_empty();
  copy->bounds_ = bounds_;
  return copy;
}

void RankingScan::compute_priorities(int row_count, const double* scores, double* uniforms) const {
  get_kernels().compute_priorities(row_count, scores, sampling_.use_square_root, sampling_.slope,
                                   sampling_.offset, uniforms);
}

void RankingScan::insert_entry(TopKBuffer& buffer, Entry entry) const {
  if (buffer.passes_threshold(entry) && !excluded_.contains(entry.row)) buffer.insert(entry);
}

void RankingScan::insert_rows(TopKBuffer& buffer, Block& block, const double* values) const {
  for (const std::uint32_t row :
       block.find_rows_out_of_bounds(values, -HUGE_VAL, buffer.threshold().score)) {
    if (block.weight()[row] != 0) insert_entry(buffer, {values[row], block.get_row_index(row)});
  }
}

// Returns whether the block should be screened. A scan that never has thresholds builds no bounds.
bool RankingScan::prepare_bounds(const Block& block) {
  const auto& projector = score_.projector;
  if (!projector || projector->output_count() < min_screened_output_count ||
      score_.squared_scales.size() > 0 || score_.factor == RowFactor::separation_violation ||
      sampling_.slope < 0 || block.is_sparse() || top_.is_complete() || sample_.is_complete())
    return false;
  if (unscreened_block_count_ > 0) {
    --unscreened_block_count_;
    return false;
  }
  if (!bounds_) {
    bounds_ = std::make_shared<QuantizedProjector>(projector->center(),
                                                   projector->get_transposed_matrix(), true);
  }
  return bounds_->is_valid();
}

// Writes the rows whose bounds on the score may pass a threshold, and returns their count.
int RankingScan::find_survivors(const Block& block, const double* bounds, const double* uniforms,
                                int* rows) const {
  RowValues priorities;
  if (sampling_.count > 0) {
    std::copy_n(uniforms, block.padded_row_count(), priorities.values);
    compute_priorities(block.padded_row_count(), bounds, priorities);
  }
  const double* sampling_bounds = sampling_.count > 0 ? priorities.values : bounds;
  const double min_score = top_.threshold().score, min_priority = sample_.threshold().score;
  int count = 0;
  for (int row = 0; row < block.row_count(); ++row) {
    rows[count] = row;
    count += !(bounds[row] < min_score) | !(sampling_bounds[row] < min_priority);
  }
  return count;
}

// Queues the rows that the bounds do not reject. Returns false, and queues none, if they are many.
bool RankingScan::screen_rows(const Block& block, const double* uniforms) {
  const Tile x = block.tile();
  const auto map_rows = [&](double* values) { return Eigen::ArrayXd::Map(values, x.row_count); };
  RowValues factors, norms, bounds;
  map_rows(factors) = 1;
  score_.multiply_by_factor(block, factors);
  bounds_->compute_scaled_norms(x, norms);
  map_rows(bounds) = bounds_->max_norm_ratio() * map_rows(norms) * map_rows(factors);
  int rows[max_tile_rows], count = find_survivors(block, bounds, uniforms, rows);
  if (4 * count > block.row_count()) {
    bounds_->estimate_norms(x, norms, bounds_workspace_, bounds, block.get_next_read());
    map_rows(bounds) *= map_rows(factors);
    count = find_survivors(block, bounds, uniforms, rows);
  }
  if (3 * count > 2 * block.row_count()) {
    unscreened_block_count_ = 15;
    return false;
  }
  if (!survivor_tile_.data()) {
    const std::size_t size = survivor_stride * x.column_count;
    std::fill_n(survivor_tile_.reserve(size), size, 0.0);
  }
  for (const int row : std::span(rows, count)) {
    if (block.weight()[row] == 0 || excluded_.contains(block.get_row_index(row))) continue;
    double* target = survivor_tile_.data() + survivors_.size();
    for (int column = 0; column < x.column_count; ++column)
      target[column * survivor_stride] = x.data[column * x.stride + row];
    survivors_.push_back(
        {block.get_row_index(row), factors.values[row], sampling_.count > 0 ? uniforms[row] : 1});
    if (survivors_.size() == survivor_capacity) insert_survivors();
  }
  return true;
}

void RankingScan::insert_survivors() {
  if (survivors_.empty()) return;
  const int count = int(survivors_.size()), padded_count = round_up(count, row_group_size);
  double scores[survivor_capacity], priorities[survivor_capacity];
  score_.projector->project_tile(
      {survivor_tile_.data(), survivor_stride, padded_count, column_count()}, workspace_, scores);
  std::ranges::fill(priorities, 1.0);
  for (int index = 0; index < count; ++index) {
    scores[index] *= survivors_[index].factor;
    priorities[index] = survivors_[index].uniform;
  }
  compute_priorities(padded_count, scores, priorities);
  for (int index = 0; index < count; ++index) {
    insert_entry(top_, {scores[index], survivors_[index].row});
    insert_entry(sample_, {priorities[index], survivors_[index].row});
  }
  survivors_.clear();
}

void RankingScan::update(Block& block) {
  RowValues scores, priorities;
  if (sampling_.count > 0) block.generate_uniforms(sampling_.seed, priorities);
  if (prepare_bounds(block) && screen_rows(block, priorities)) return;
  score_.evaluate(block, workspace_, scores);
  insert_rows(top_, block, scores);
  if (sampling_.count == 0) return;
  compute_priorities(block.padded_row_count(), scores, priorities);
  insert_rows(sample_, block, priorities);
}

void RankingScan::merge(Scan& other) {
  RankingScan& source = cast_for_merge(*this, other);
  top_.merge(source.top_);
  sample_.merge(source.sample_);
}

}  // namespace iboss
