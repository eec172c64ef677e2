#include "scan/sparse_tails.hpp"

#include <algorithm>

namespace iboss {

SparseTails::SparseTails(const ColumnLayout& layout, int expanded_column, std::int64_t depth,
                         TieOrder order)
    : dense_columns_(layout.dense_columns),
      is_implicit_(layout.slots.size(), true),
      order_(order),
      ranges_(layout.slots.size()),
      first_rows_(depth, order) {
  for (const int column : dense_columns_) is_implicit_[column] = false;
  if (expanded_column < 0 || !is_implicit_[expanded_column]) return;
  expanded_column_ = expanded_column;
  is_implicit_[expanded_column] = false;
}

bool SparseTails::is_varying(int column) const {
  const auto [count, minimum, maximum] = ranges_[column];
  return count > 0 && (count < row_count_ || minimum < maximum);
}

void SparseTails::add_block(Block& block, const char* is_eligible, const double* keys,
                            std::vector<TopKBuffer>& tails) {
  const auto try_insert = [&](int tail, double score, int row) {
    const TopKBuffer::Threshold& threshold = tails[tail].threshold();
    // Both conditions are evaluated, since the first is unpredictable.
    if ((score > threshold.score) | ((score == threshold.score) & (keys[row] <= threshold.key)))
      tails[tail].insert({score, block.get_row_index(row)});
  };
  const SparseTile& sparse = block.sparse_tile();
  RowValues expanded{};
  for (const auto [row, column, value] : sparse.cells()) {
    if (!is_eligible[row]) continue;
    if (column == expanded_column_) {
      expanded[row] = value;
      continue;
    }
    ValueRange& range = ranges_[column];
    range = {range.count + 1, std::min(range.minimum, value), std::max(range.maximum, value)};
    try_insert(2 * column + (value > 0), std::abs(value), row);
  }
  for (int row = 0; row < block.row_count() && expanded_column_ >= 0; ++row) {
    if (!is_eligible[row]) continue;
    try_insert(2 * expanded_column_, -expanded[row], row);
    try_insert(2 * expanded_column_ + 1, expanded[row], row);
  }

  row_count_ += std::count(is_eligible, is_eligible + block.row_count(), char(true));
  for (const auto row :
       block.find_rows_out_of_bounds(keys, -first_rows_.threshold().score, HUGE_VAL)) {
    const Entry entry{-keys[row], block.get_row_index(row)};
    if (!is_eligible[row] || !first_rows_.passes_threshold(entry)) continue;
    for (const Cell& cell : sparse.get_row(row))
      cells_.push_back({entry.row, cell.column, cell.value});
    if (first_rows_.insert(entry)) drop_unlisted_cells();
  }
}

void SparseTails::drop_unlisted_cells() {
  const double max_key = -first_rows_.threshold().score;
  std::erase_if(cells_, [&](auto& cell) { return order_.compute_key(cell.row) > max_key; });
}

void SparseTails::merge(SparseTails& other) {
  require(is_implicit_ == other.is_implicit_, "merged scans must have the same sparse columns");
  row_count_ += other.row_count_;
  for (std::size_t column = 0; column < ranges_.size(); ++column) {
    const ValueRange a = ranges_[column], b = other.ranges_[column];
    ranges_[column] = {a.count + b.count, std::min(a.minimum, b.minimum),
                       std::max(a.maximum, b.maximum)};
  }
  first_rows_.merge(other.first_rows_);
  cells_.insert(cells_.end(), other.cells_.begin(), other.cells_.end());
  drop_unlisted_cells();
}

TiedRows::TiedRows(const SparseTails& tails)
    : rows_(tails.first_rows_.entries()),
      has_all_rows_(tails.first_rows_.is_complete()),
      column_cells_(tails.ranges_.size()) {
  sort_entries(rows_, tails.order_);
  for (const auto& [row, column, value] : tails.cells_)
    column_cells_[column].push_back({value, row});
}

bool TiedRows::append_candidates(int tail, const TopKBuffer& buffer, std::size_t quota,
                                 const RowSet& selected_rows, std::vector<Entry>& candidates) {
  if (candidates.size() >= quota) return true;
  const std::vector<Entry>& cells = column_cells_[tail / 2];
  if (const double threshold = buffer.threshold().score; threshold > 0) {
    // The list may continue the rows that are tied at the threshold, as those of a level are.
    for (const auto [value, row] : cells) {
      const Entry entry{tail % 2 ? value : -value, row};
      if (entry.score == threshold && !buffer.passes_threshold(entry) &&
          !selected_rows.contains(row))
        candidates.push_back(entry);
    }
    return candidates.size() >= quota;
  }
  const RowSet nonzero_rows(get_row_indices(cells));
  while (first_unselected_ < rows_.size() && selected_rows.contains(rows_[first_unselected_].row))
    ++first_unselected_;
  for (std::size_t i = first_unselected_; i < rows_.size() && candidates.size() < quota; ++i) {
    const std::int64_t row = rows_[i].row;
    if (!selected_rows.contains(row) && !nonzero_rows.contains(row)) candidates.push_back({0, row});
  }
  if (candidates.size() >= quota || !has_all_rows_) return candidates.size() >= quota;
  for (const auto [value, row] : cells) {
    const double score = tail % 2 ? value : -value;
    if (score < 0 && !selected_rows.contains(row)) candidates.push_back({score, row});
  }
  return true;
}

}  // namespace iboss
