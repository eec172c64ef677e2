#include "table/sparse_columns.hpp"

#include <algorithm>

#include "base/errors.hpp"

namespace iboss {
namespace {

// Appends `count` entries: those at `offsets`, or if that is null, those from `first` on.
void append_entries(const SparseColumns& source, const std::int64_t* offsets, std::int64_t first,
                    int count, StoredEntries& out) {
  const auto read_column = [&](const Column& column, double* target) {
    offsets ? column.gather_values(offsets, count, target)
            : void(column.read_values(first, count, target));
  };
  const std::size_t size = out.indices.size();
  out.indices.resize(size + count);
  out.values.resize(size + count, 1.0);
  read_column(source.indices, out.indices.data() + size);
  if (source.values) read_column(*source.values, out.values.data() + size);

  const double low = source.row_starts ? -1 : missing_index - 1,
               high = double(source.columns->size());
  constexpr int step = 1024;
  std::uint32_t invalid[step];
  for (int start = 0; start < count; start += step) {
    require(get_bounds_kernels<double>().find_out_of_bounds(out.indices.data() + size + start,
                                                            std::min(step, count - start), &low,
                                                            &high, 0, invalid, nullptr) == 0,
            "a sparse index is outside the range of the columns");
  }
}

// Appends consecutive rows of a matrix that has row starts.
void append_row_range(const SparseColumns& source, std::int64_t first_row, int count,
                      StoredEntries& out) {
  constexpr int step = 512;
  double starts[step + 1];
  for (int done = 0; done < count; done += step) {
    const int size = std::min(step, count - done);
    source.row_starts->read_values(first_row + done, size + 1, starts);
    require(starts[0] >= 0 && starts[size] <= double(source.entry_count),
            "a sparse row start is outside the range of the entries");
    for (int row = 0; row < size; ++row) {
      const double length = starts[row + 1] - starts[row];
      require(length >= 0 && length <= double(source.columns->size()),
              "a sparse row has a negative length, or more entries than there are columns");
      out.starts.push_back(out.starts.back() + std::int64_t(length));
    }
    append_entries(source, nullptr, std::int64_t(starts[0]), int(starts[size] - starts[0]), out);
  }
}

}  // namespace

void SparseColumns::append_rows(const std::int64_t* offsets, std::int64_t first_row, int count,
                                StoredEntries& out) const {
  if (!row_starts) return append_entries(*this, offsets, first_row, count, out);
  if (!offsets) return append_row_range(*this, first_row, count, out);
  for (int row = 0; row < count; ++row) append_row_range(*this, offsets[row], 1, out);
}

ColumnLayout::ColumnLayout(int dense_count, std::span<const SparseColumns> sparse) {
  std::ptrdiff_t column_count = dense_count, max_width = 0;
  const SparseColumns* widest = nullptr;
  for (const SparseColumns& part : sparse) {
    const auto width = std::ranges::count_if(*part.columns, [](int column) { return column >= 0; });
    require(width > 0, "sparse columns must have at least 1 column");
    column_count += width;
    if (!part.row_starts && width > max_width) {
      max_width = width;
      widest = &part;
    }
  }
  std::vector<const SparseColumns*> owners(column_count);
  for (const SparseColumns& part : sparse) {
    for (const int column : *part.columns) {
      if (column < 0) continue;
      require(column < column_count && !owners[column],
              "sparse columns must be distinct and below the column count");
      owners[column] = &part;
    }
  }

  slots.resize(column_count);
  corner_terms.push_back(0);
  const auto add_to_corner = [&](int column) {
    slots[column] = int(corner_terms.size());
    corner_terms.push_back(1 + column);
  };
  for (int column = 0; column < column_count; ++column) {
    if (owners[column]) continue;
    dense_columns.push_back(column);
    add_to_corner(column);
  }
  for (int column = 0; column < column_count; ++column) {
    if (!owners[column]) continue;
    if (column == 0 || !owners[column - 1]) sparse_ranges.push_back({column, 0});
    ++sparse_ranges.back().size;
    if (owners[column] == widest) {
      slots[column] = ~int(diagonal_terms.size());
      diagonal_terms.push_back(1 + column);
    } else {
      add_to_corner(column);
    }
  }
}

}  // namespace iboss
