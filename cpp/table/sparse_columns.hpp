// Columns of which only the nonzero entries are stored: indicators of a factor, their products with
// a number, or a CSR matrix.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "table/column.hpp"

namespace iboss {

// The index of a row whose factor is missing.
constexpr int missing_index = -1;

// The entries of some rows, copied from SparseColumns. If those have row starts, row i has the
// entries in [starts[i], starts[i + 1]).
struct StoredEntries {
  std::vector<std::int64_t> starts{0};
  std::vector<double> indices, values;

  void clear() {
    starts.resize(1);
    indices.clear();
    values.clear();
  }
};

// A non-owning view. A row has no index twice.
struct SparseColumns {
  Column indices;
  std::optional<Column> values;      // without them, every entry is 1
  std::optional<Column> row_starts;  // without them, row i has entry i alone
  std::int64_t entry_count = 0;
  // The table column of each index, or -1 for an index without one, such as a baseline level.
  std::shared_ptr<const std::vector<int>> columns;

  // Appends the entries of `count` rows: those at `offsets`, or if that is null, those from
  // first_row on. Throws std::invalid_argument for an index or a row start that is out of range.
  void append_rows(const std::int64_t* offsets, std::int64_t first_row, int count,
                   StoredEntries& out) const;
};

// The positions of the dense and sparse columns of a table. Term 0 is the intercept, and term 1 + j
// is column j. The columns of the widest factor are mutually exclusive, so their cross products are
// diagonal; all other terms form the corner of a bordered diagonal matrix.
struct ColumnLayout {
  struct Range {
    int begin, size;

    bool operator==(const Range&) const = default;
  };

  ColumnLayout() = default;
  // The dense columns take, in order, the positions that `sparse` leaves free.
  ColumnLayout(int dense_count, std::span<const SparseColumns> sparse);

  std::vector<int> dense_columns;  // ascending
  std::vector<Range> sparse_ranges;
  std::vector<int> corner_terms;  // the intercept, the dense terms, then the other sparse terms
  std::vector<int> diagonal_terms;
  // For each column: its index in corner_terms, or the complement ~i of that in diagonal_terms.
  std::vector<int> slots;

  bool operator==(const ColumnLayout&) const = default;
  void serialize(auto& archive) {
    archive(dense_columns, sparse_ranges, corner_terms, diagonal_terms, slots);
  }
};

}  // namespace iboss
