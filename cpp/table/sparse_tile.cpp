#include "table/sparse_tile.hpp"

#include <algorithm>
#include <cmath>

namespace iboss {
namespace {

// A product with a missing or infinite number is invalid at a factor's baseline too.
void find_invalid_cells(const SparseColumns& part, StoredEntries& entries, int row_count,
                        std::vector<Cell>& cells) {
  const std::vector<int>& columns = *part.columns;
  const int count = int(entries.values.size());
  const bool are_finite = !part.values || are_all_finite(entries.values.data(), count);
  if (part.row_starts) {
    for (int row = 0; row < row_count && !are_finite; ++row) {
      for (auto entry = entries.starts[row]; entry < entries.starts[row + 1]; ++entry) {
        const int column = columns[int(entries.indices[entry])];
        if (column >= 0 && !std::isfinite(entries.values[entry]))
          cells.push_back({row, column, entries.values[entry]});
      }
    }
    return;
  }
  for (int row = 0; row < row_count; ++row) {
    const bool is_missing = entries.indices[row] == missing_index;
    if (!is_missing && (are_finite || std::isfinite(entries.values[row]))) continue;
    int column = is_missing ? -1 : columns[int(entries.indices[row])];
    if (column < 0) column = *std::ranges::find_if(columns, [](int each) { return each >= 0; });
    cells.push_back({row, column, is_missing ? NAN : entries.values[row]});
    entries.indices[row] = 0;
  }
}

}  // namespace

void SparseTile::load_rows(const TableView& table, std::int64_t begin, int row_count,
                           std::vector<Cell>& invalid_cells) {
  struct Part {
    const std::int64_t* starts;
    const double *indices, *values;
    const int* columns;
  };
  std::vector<Part> parts;
  parts_.resize(table.sparse.size());
  std::size_t entry_count = 0;
  for (std::size_t index = 0; index < parts_.size(); ++index) {
    const SparseColumns& source = table.sparse[index];
    StoredEntries& entries = parts_[index];
    entries.clear();
    source.append_rows(table.subset ? table.subset->data() + begin : nullptr, begin, row_count,
                       entries);
    find_invalid_cells(source, entries, row_count, invalid_cells);
    entry_count += entries.indices.size();
    parts.push_back({source.row_starts ? entries.starts.data() : nullptr, entries.indices.data(),
                     entries.values.data(), source.columns->data()});
  }
  if (cells_.size() < entry_count) cells_.resize(entry_count);
  starts_.resize(row_count + 1);

  Cell *const first = cells_.data(), *end = first;
  for (int row = 0; row < row_count; ++row) {
    for (const Part& part : parts) {
      const auto append_entry = [&](std::int64_t entry) {
        const Cell cell{row, part.columns[int(part.indices[entry])], part.values[entry]};
        *end = cell;
        end += (cell.column >= 0) & (cell.value != 0);
      };
      if (!part.starts) {
        append_entry(row);
        continue;
      }
      for (auto entry = part.starts[row]; entry < part.starts[row + 1]; ++entry)
        append_entry(entry);
    }
    starts_[row + 1] = int(end - first);
  }
}

void SparseTile::copy_rows(std::span<const int> source_rows) {
  std::vector<int> starts{0};
  copied_cells_.clear();
  for (int row = 0; row < std::ssize(source_rows); ++row) {
    for (const Cell& cell : get_row(source_rows[row]))
      copied_cells_.push_back({row, cell.column, cell.value});
    starts.push_back(int(copied_cells_.size()));
  }
  cells_.swap(copied_cells_);
  starts_ = std::move(starts);
}

}  // namespace iboss
