// What ExtremeRowsScan needs beside the tails to select from sparse columns.
//
// The tail of a sparse column stores its positive scores only. Its zeros are tied, so they rank by
// key, in the same order for all columns. One list of the rows with the smallest keys, with their
// nonzero cells, therefore replaces the zeros of every tail.
#pragma once

#include <vector>

#include "scan/row_set.hpp"
#include "scan/top_k_buffer.hpp"

namespace iboss {

class SparseTails {
 public:
  SparseTails() = default;
  // `expanded_column` is stored in its tails in full, like a dense column.
  SparseTails(const ColumnLayout& layout, int expanded_column, std::int64_t depth, TieOrder order);

  const std::vector<int>& dense_columns() const { return dense_columns_; }
  bool is_implicit(int column) const { return is_implicit_[column]; }
  bool is_varying(int column) const;

  // Adds the rows for which is_eligible is nonzero. `keys` has the key of each row.
  void add_block(Block& block, const char* is_eligible, const double* keys,
                 std::vector<TopKBuffer>& tails);
  void merge(SparseTails& other);
  void append_rows(RowIndices& rows) const { first_rows_.append_rows(rows); }

  void serialize(Archive& archive) {
    archive(dense_columns_, is_implicit_, expanded_column_, order_, row_count_, ranges_,
            first_rows_, cells_);
  }

 private:
  friend class TiedRows;

  struct StoredCell {
    std::int64_t row;
    int column;
    double value;
  };
  struct ValueRange {  // of the nonzero cells
    std::int64_t count = 0;
    double minimum = HUGE_VAL, maximum = -HUGE_VAL;
  };

  void drop_unlisted_cells();

  std::vector<int> dense_columns_;
  std::vector<char> is_implicit_;
  int expanded_column_ = -1;
  TieOrder order_;
  std::int64_t row_count_ = 0;
  std::vector<ValueRange> ranges_;
  TopKBuffer first_rows_;  // the scores are the negated keys
  std::vector<StoredCell> cells_;
};

// The listed rows of SparseTails, indexed for one selection.
class TiedRows {
 public:
  explicit TiedRows(const SparseTails& tails);

  // Extends `candidates`, the unselected entries of `buffer`, by the listed rows that rank next in
  // that tail. Returns whether there are then at least `quota`, or all the unselected rows.
  bool append_candidates(int tail, const TopKBuffer& buffer, std::size_t quota,
                         const RowSet& selected_rows, std::vector<Entry>& candidates);

 private:
  std::vector<Entry> rows_;  // in ascending order of key
  bool has_all_rows_;
  std::size_t first_unselected_ = 0;
  std::vector<std::vector<Entry>> column_cells_;  // the scores are the values
};

}  // namespace iboss
