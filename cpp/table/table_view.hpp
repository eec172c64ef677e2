// A TableView is a non-owning, read-only view of consecutive rows of an array, a memory map or one
// batch of a larger source.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "table/column.hpp"
#include "table/role.hpp"
#include "table/sparse_columns.hpp"

namespace iboss {

// How a pass treats a row with a NaN or a masked value. Infinities and values outside a role's
// domain are errors, except under `skip_invalid`, which is for previews that precede a full pass.
enum class MissingPolicy { drop, fail, skip_invalid };

struct RoleColumn {
  Role role;
  Column column;
};

struct TableView {
  std::vector<Column> covariates;  // the dense ones
  std::vector<SparseColumns> sparse;
  std::shared_ptr<const ColumnLayout> column_layout;  // null if no column is sparse
  std::vector<RoleColumn> roles;                      // in ascending order of role
  std::int64_t row_count = 0;
  std::int64_t first_row = 0;                       // the index of row 0 in the whole source
  std::optional<std::pair<double, double>> labels;  // the response values encoded as 0 and 1
  MissingPolicy missing = MissingPolicy::drop;
  // If set, a pass reads only the rows at these ascending offsets.
  std::optional<std::span<const std::int64_t>> subset;

  int dense_count() const { return int(covariates.size()); }
  int column_count() const {
    return column_layout ? int(column_layout->slots.size()) : dense_count();
  }
  // The column of covariates[index].
  int get_dense_column(int index) const {
    return column_layout ? column_layout->dense_columns[index] : index;
  }
  // Call it after the dense covariates are set.
  void set_sparse_columns(std::vector<SparseColumns> parts);
  std::int64_t pass_row_count() const { return subset ? std::ssize(*subset) : row_count; }

  // Returns null if no column has this role.
  const Column* find_role(Role role) const {
    for (const RoleColumn& role_column : roles) {
      if (role_column.role == role) return &role_column.column;
    }
    return nullptr;
  }

  // The rows in [begin, end), which keep their indices in the source.
  TableView slice_rows(std::int64_t begin, std::int64_t end) const;
  // The covariates at these indices, in that order. A sparse column may occur once only.
  TableView select_columns(std::span<const int> columns) const;
};

using TableViews = std::span<const TableView* const>;

// Copies the k rows with these source indices to `x` (k x dense_count, column-major), and the
// values of roles[i] to role_values[i] (k). The tables have the same columns and ascending
// first_row.
void gather_rows(TableViews tables, std::span<const std::int64_t> rows, double* x,
                 std::span<double* const> role_values, int thread_count);
// Returns the entries of those rows in sparse[index], which has the same columns in every table.
StoredEntries gather_sparse_rows(TableViews tables, std::span<const std::int64_t> rows,
                                 std::size_t index);

// The memory order of the covariates, if the kernels can read them directly.
struct MemoryLayout {
  enum class Kind { other, row_major, column_major };

  explicit MemoryLayout(const TableView& table);

  Kind kind = Kind::other;

  // row_major: each row is a contiguous array of slots, some of which may be unused, as in X[:,
  // ::2].
  const char* start = nullptr;
  std::ptrdiff_t row_stride = 0;  // in elements, and negative if the rows are reversed
  const char* mask = nullptr;     // contiguous and row-major, or null
  std::vector<int> slot_columns;  // -1 for an unused slot
};

}  // namespace iboss
