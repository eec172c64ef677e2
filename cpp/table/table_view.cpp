#include "table/table_view.hpp"

#include <algorithm>
#include <functional>
#include <limits>

#include "base/errors.hpp"
#include "base/parallel.hpp"

namespace iboss {
namespace {

constexpr int gather_batch_size = 128;  // rows whose cache lines stay resident across columns

// Calls visit(table, offsets, count, index) for batches of the rows in [begin, end) that are in one
// table, where rows[index] is the batch's first.
template <class Visit>
void for_each_row_batch(TableViews tables, std::span<const std::int64_t> rows, IndexRange range,
                        Visit visit) {
  auto [index, end] = range;
  for (int size = 0; index < end; index += size) {
    check_interrupt();
    const TableView& table = **std::prev(std::ranges::upper_bound(
        tables.begin() + 1, tables.end(), rows[index], {}, &TableView::first_row));
    std::int64_t offsets[gather_batch_size];
    for (size = 0; size < std::min<std::int64_t>(gather_batch_size, end - index); ++size) {
      offsets[size] = rows[index + size] - table.first_row;
      if (offsets[size] < 0 || offsets[size] >= table.row_count) break;
    }
    require(size > 0, "rows has an index that is in none of the tables");
    visit(table, offsets, size, index);
  }
}

}  // namespace

MemoryLayout::MemoryLayout(const TableView& table) {
  const auto& covariates = table.covariates;
  if (covariates.empty()) return;
  const std::ptrdiff_t stride = covariates.front().stride,
                       size = covariates.front().loader().item_size;
  const auto matches_first_column = [&](const Column& column) {
    return column.is_plain() && column.stride == stride && column.dtype == covariates.front().dtype;
  };
  if (table.subset || stride == 0 || !std::ranges::all_of(covariates, matches_first_column)) return;
  if (covariates.front().mask) {
    for (int index = 0; index < table.dense_count(); ++index) {
      const auto mask_offset =
          std::intptr_t(covariates[index].mask) - std::intptr_t(covariates.front().mask);
      if (mask_offset != index || covariates[index].mask_stride != table.dense_count() ||
          stride == size)
        return;
    }
  } else if (std::ranges::any_of(covariates, &Column::mask)) {
    return;
  }
  if (stride == size) {
    kind = Kind::column_major;
    return;
  }

  const auto get_address = [](const Column& column) { return std::intptr_t(column.data); };
  const auto [first, last] = std::ranges::minmax(covariates, {}, get_address);
  const std::ptrdiff_t slot_count = (get_address(last) - get_address(first)) / size + 1;
  const bool is_mostly_unused = slot_count > 4 * table.dense_count() + 8;
  if (is_mostly_unused || slot_count * size > std::abs(stride)) return;
  std::vector<int> columns(slot_count, -1);
  for (int column = 0; column < table.dense_count(); ++column) {
    int& slot_column = columns[(get_address(covariates[column]) - get_address(first)) / size];
    if (slot_column >= 0) return;  // broadcast columns share a slot
    slot_column = column;
  }
  kind = Kind::row_major;
  start = first.data;
  mask = covariates.front().mask;
  row_stride = stride / size;
  slot_columns = std::move(columns);
}

TableView TableView::slice_rows(std::int64_t begin, std::int64_t end) const {
  require(!subset, "slice_rows does not accept a table with a subset");
  require(0 <= begin && begin <= end && end <= row_count,
          "begin and end must satisfy 0 <= begin <= end <= row_count");
  TableView slice = *this;
  const auto advance_column = [&](Column& column) {
    column.data += begin * column.stride;
    if (column.mask) column.mask += begin * column.mask_stride;
  };
  std::ranges::for_each(slice.covariates, advance_column);
  for (RoleColumn& role_column : slice.roles) advance_column(role_column.column);
  for (SparseColumns& part : slice.sparse) {
    advance_column(part.row_starts ? *part.row_starts : part.indices);
    if (part.values && !part.row_starts) advance_column(*part.values);
  }
  slice.row_count = end - begin;
  slice.first_row += begin;
  return slice;
}

void TableView::set_sparse_columns(std::vector<SparseColumns> parts) {
  sparse = std::move(parts);
  column_layout = sparse.empty() ? nullptr : std::make_shared<ColumnLayout>(dense_count(), sparse);
}

TableView TableView::select_columns(std::span<const int> columns) const {
  require(!columns.empty(), "columns must not be empty");
  TableView result = *this;
  result.covariates.clear();
  std::vector<int> new_columns(column_count(), -1);
  for (int index = 0; index < std::ssize(columns); ++index) {
    const int column = columns[index];
    const bool is_repeated = std::exchange(new_columns.at(column), index) >= 0;
    const int dense_index = column_layout ? column_layout->slots[column] - 1 : column;
    if (dense_index >= 0 && dense_index < dense_count()) {
      result.covariates.push_back(covariates[dense_index]);
    } else {
      require(!is_repeated, "columns must not repeat a sparse column");
    }
  }
  std::vector<SparseColumns> parts;
  for (SparseColumns part : sparse) {
    std::vector<int> mapped = *part.columns;
    for (int& column : mapped) column = column < 0 ? -1 : new_columns[column];
    if (std::ranges::max(mapped) < 0) continue;
    part.columns = std::make_shared<std::vector<int>>(std::move(mapped));
    parts.push_back(std::move(part));
  }
  result.set_sparse_columns(std::move(parts));
  return result;
}

StoredEntries gather_sparse_rows(TableViews tables, std::span<const std::int64_t> rows,
                                 std::size_t index) {
  StoredEntries entries;
  for_each_row_batch(tables, rows, {0, std::ssize(rows)},
                     [&](const TableView& table, const std::int64_t* offsets, int size, auto) {
                       table.sparse[index].append_rows(offsets, 0, size, entries);
                     });
  return entries;
}

void gather_rows(TableViews tables, std::span<const std::int64_t> rows, double* x,
                 std::span<double* const> role_values, int thread_count) {
  constexpr double cell_cost = 25;  // most reads miss the cache
  const TableView& first = *tables.front();
  const std::int64_t count = std::ssize(rows);
  const Workers workers =
      plan_workers(cell_cost * double(count) * first.dense_count(), thread_count);
  parallel_for(workers, [&](int worker) {
    for_each_row_batch(
        tables, rows, get_worker_range(count, worker, workers),
        [&](const TableView& table, const std::int64_t* offsets, int size, std::int64_t index) {
          for (int column = 0; column < table.dense_count(); ++column)
            table.covariates[column].gather_values(offsets, size, x + column * count + index);
          for (std::size_t i = 0; i < table.roles.size(); ++i)
            table.roles[i].column.gather_values(offsets, size, role_values[i] + index);
        });
  });
  const auto& labels = first.labels;
  if (!labels || !first.find_role(Role::response)) return;
  for (double& label : std::span(role_values.front(), rows.size())) {
    label = label == labels->second  ? 1
            : label == labels->first ? 0
                                     : std::numeric_limits<double>::quiet_NaN();
  }
}

}  // namespace iboss
