#pragma once

#include <span>
#include <vector>

#include "table/table_view.hpp"

namespace iboss {

struct Cell {
  int row;
  int column;
  double value;
};

// The nonzero cells in the sparse columns of a block's rows, whatever their storage.
class SparseTile {
 public:
  // Loads the rows from `begin` on, counted within any subset, and appends one cell to
  // `invalid_cells` for each missing or infinite entry.
  void load_rows(const TableView& table, std::int64_t begin, int row_count,
                 std::vector<Cell>& invalid_cells);
  // Makes each row i a copy of row source_rows[i].
  void copy_rows(std::span<const int> source_rows);

  // In ascending order of row.
  std::span<const Cell> cells() const { return {cells_.data(), std::size_t(starts_.back())}; }
  std::span<const Cell> get_row(int row) const {
    return {cells_.data() + starts_[row], cells_.data() + starts_[row + 1]};
  }

 private:
  std::vector<StoredEntries> parts_;
  std::vector<Cell> cells_, copied_cells_;
  std::vector<int> starts_{0};
};

}  // namespace iboss
