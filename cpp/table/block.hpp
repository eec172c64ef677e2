// A Block is one thread's view of a range of rows of a TableView. It alone decides which rows are
// usable, and it hides layouts and dtypes from the scans.
//
// A tiled block copies its rows into a cache-sized float64 tile: the covariates, then one column
// per role. Unusable and padding rows have weight 0 and the values of a usable row, so kernels need
// no special case. An in-place block copies nothing and has no tile; it requires a table without
// roles or sparse columns. The sparse columns of a tiled block are in a SparseTile.
#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "kernels/kernels.hpp"
#include "table/sparse_tile.hpp"
#include "table/table_view.hpp"

namespace iboss {

constexpr int max_tile_rows = 512;

// One value per tile row.
struct alignas(cache_line_bytes) RowValues {
  double values[max_tile_rows];

  operator double*() { return values; }
  operator const double*() const { return values; }
};

// Bounds are constant within a block, so in_place_growing starts with one tiled block, from which a
// scan can take its first thresholds, and continues with short blocks while those are still loose.
enum class AccessMode { in_place, in_place_growing, tiled };

class Block {
 public:
  Block(const TableView& table, const MemoryLayout& layout, AccessMode access_mode);

  // Moves to a cache-sized range of rows that starts at `begin` and ends at or before `end`.
  void move_to(std::int64_t begin, std::int64_t end);

  int row_count() const { return row_count_; }
  bool is_tiled() const { return is_tiled_; }
  int column_count() const { return table_.column_count(); }
  std::int64_t get_row_index(int row) const {
    return table_.first_row + (table_.subset ? (*table_.subset)[begin_ + row] : begin_ + row);
  }
  // Writes generate_row_uniform for each row, and in a tiled block for the padding too.
  void generate_uniforms(std::uint64_t seed, double* out) const;

  int usable_count();
  bool is_usable(int row) { return usable_count() == row_count_ || !is_skipped_[row]; }
  // Requires a dense column.
  double get_value(int row, int column) const;

  // Returns the dense cells of usable rows that are not strictly between their column's bounds. In
  // an in-place block it also finds the missing values, so call it before is_usable().
  std::span<const Cell> find_out_of_bounds(const double* low, const double* high);
  // The same for a tile of values derived from a tiled block's rows.
  std::span<const Cell> find_out_of_bounds(Tile values, const double* low, const double* high);
  // The usable rows i, ascending, where values[i] is not strictly between the bounds.
  std::span<const std::uint32_t> find_rows_out_of_bounds(const double* values, double low,
                                                         double high);

  // Tiled blocks only. Each array has padded_row_count() values.
  int padded_row_count() const { return round_up(row_count_, row_group_size); }
  // All the covariates. This expands any sparse columns, which scan/design.hpp avoids.
  Tile tile() const { return is_sparse() ? expand_tile() : dense_tile(); }
  // The dense covariates. The response follows them in memory.
  Tile dense_tile() const { return {tile_.data(), stride_, padded_row_count(), dense_count()}; }
  bool is_sparse() const { return table_.column_layout != nullptr; }
  // Both require is_sparse().
  const SparseTile& sparse_tile() const { return sparse_tile_; }
  const ColumnLayout& column_layout() const { return *table_.column_layout; }
  // Zeros if the table has no response.
  const double* response() const { return get_role_column(Role::response); }
  // weight * frequency, where an absent role counts as 1. It is 0 for unusable rows and padding.
  const double* weight() const { return get_role_column(Role::weight); }
  // Null if the table has no frequency. It is 0 for unusable rows and padding.
  const double* frequency() const { return find_role_values(Role::frequency); }
  // offset + log(exposure), or null if the table has neither role.
  const double* offset() const {
    return table_.find_role(Role::exposure) ? get_role_column(Role::offset)
                                            : find_role_values(Role::offset);
  }
  // The values of a role, such as a group, or null if the table does not have it.
  const double* find_role_values(Role role) const {
    return table_.find_role(role) ? get_role_column(role) : nullptr;
  }
  // False guarantees that every usable row has a positive weight().
  bool has_zero_weights() const { return has_zero_weights_; }
  // The covariates of the next block, if they are one range of memory.
  MemoryRange get_next_read() const;
  // The sum of the frequencies (1 if absent) of the rows with a positive weight().
  double count_observations() const;

 private:
  int dense_count() const { return table_.dense_count(); }
  double* get_tile_column(int column) const { return tile_.data() + column * stride_; }
  double* get_role_column(Role role) const { return get_tile_column(dense_count() + int(role)); }
  const void* row_start() const {
    return layout_.start + begin_ * table_.covariates.front().stride;
  }
  bool is_float32() const { return table_.covariates.front().dtype == Dtype::float32; }

  void load_tile();
  Tile expand_tile() const;
  bool read_values(const Column& column, int first_row, double* out) const;
  bool load_covariates();
  bool apply_mask(int row_count);
  void fill_unusable_rows();
  void encode_response();
  void find_invalid_role_cells(Role role, bool is_finite);
  void combine_roles();

  template <class T>
  void find_in_rows(const double* low, const double* high);
  template <class T>
  void find_in_column(const T* values, int column, double low, double high,
                      const T* next_values = nullptr);
  void skip_invalid_rows();
  std::span<const Cell> remove_unusable_cells();

  const TableView& table_;
  const MemoryLayout& layout_;
  bool continues_in_place_;  // after the first block
  bool is_tiled_;
  int capacity_, next_row_count_;
  std::ptrdiff_t stride_ = 0;
  Buffer<double> tile_;
  SparseTile sparse_tile_;
  // The result of expand_tile, and the offsets of its nonzero sparse cells.
  mutable Buffer<double> expanded_tile_;
  mutable std::vector<std::ptrdiff_t> expanded_offsets_;
  mutable bool is_expanded_ = false;
  std::vector<double*> slot_targets_;
  std::vector<double> lowest_bounds_, highest_bounds_;

  std::int64_t begin_ = 0;
  int row_count_ = 0;
  int usable_count_ = 0;  // -1 until computed
  bool weights_are_ones_ = false;
  bool has_zero_weights_ = false;
  std::vector<char> is_skipped_;  // valid when some row is not usable
  std::vector<Cell> cells_;
  Buffer<std::uint32_t> offsets_;
  Buffer<char> bounds_;
};

}  // namespace iboss
