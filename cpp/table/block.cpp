// Block sizes, and searches for out-of-bounds cells and invalid rows.
#include "table/block.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "base/errors.hpp"
#include "base/random.hpp"

namespace iboss {
namespace {

constexpr int max_tile_cells = 16384, max_expanded_cells = 1 << 24;
constexpr int min_block_rows = 64;

bool is_readable_in_place(const TableView& table, const MemoryLayout& layout) {
  if (table.column_layout) return false;
  const Dtype dtype = table.covariates.front().dtype;
  if (!table.roles.empty() || (dtype != Dtype::float32 && dtype != Dtype::float64)) return false;
  const bool is_contiguous =
      layout.row_stride > 0 && layout.row_stride <= 2 * table.column_count() + 8;
  return layout.kind == MemoryLayout::Kind::column_major || (is_contiguous && !layout.mask);
}

int compute_block_capacity(const TableView& table, const MemoryLayout& layout, bool is_tiled) {
  const int width = table.column_count();
  if (is_tiled) {
    const int row_count =
        std::min(max_tile_cells / std::max(table.dense_count(), 1), max_expanded_cells / width);
    return std::clamp(row_count / row_group_size * row_group_size, min_block_rows, max_tile_rows);
  }
  // Column-major blocks must be long, to amortize the start of each memory stream.
  const int cells = layout.kind == MemoryLayout::Kind::column_major ? 1 << 22 : 1 << 18;
  return std::clamp(cells / width, min_block_rows, 8192);
}

// Converts `bound` to T, rounding toward `direction`.
template <class T>
T round_bound(double bound, T direction) {
  const T rounded = T(bound);
  const bool is_rounded_inward = direction > 0 ? rounded < bound : rounded > bound;
  return is_rounded_inward ? std::nextafter(rounded, direction) : rounded;
}

}  // namespace

Block::Block(const TableView& table, const MemoryLayout& layout, AccessMode access_mode)
    : table_(table),
      layout_(layout),
      continues_in_place_(access_mode != AccessMode::tiled && is_readable_in_place(table, layout)),
      is_tiled_(access_mode != AccessMode::in_place || !continues_in_place_),
      capacity_(compute_block_capacity(table, layout, is_tiled_)),
      next_row_count_(capacity_),
      lowest_bounds_(table.dense_count(), -HUGE_VAL),
      highest_bounds_(table.dense_count(), HUGE_VAL) {
  if (!is_tiled_) return;
  stride_ = capacity_ + cache_line_bytes / sizeof(double);  // avoids cache set conflicts
  const Role last_role =
      table.roles.empty() ? Role::weight : std::max(Role::weight, table.roles.back().role);
  tile_.reserve(stride_ * (dense_count() + int(last_role) + 1));
  std::fill_n(get_role_column(Role::response), stride_, 0.0);
  slot_targets_.resize(round_up(layout.slot_columns.size(), 8));
  for (std::size_t slot = 0; slot < layout.slot_columns.size(); ++slot) {
    const int column = layout.slot_columns[slot];
    if (column >= 0) slot_targets_[slot] = get_tile_column(column);
  }
}

void Block::move_to(std::int64_t begin, std::int64_t end) {
  if (is_tiled_ && continues_in_place_ && row_count_ > 0) {
    is_tiled_ = false;
    capacity_ = compute_block_capacity(table_, layout_, false);
  }
  begin_ = begin;
  row_count_ = int(std::min<std::int64_t>(next_row_count_, end - begin));
  next_row_count_ =
      std::min(capacity_, round_up(next_row_count_ + next_row_count_ / 4, bounds_check_step));
  usable_count_ = -1;
  if (is_tiled_) load_tile();
}

void Block::generate_uniforms(std::uint64_t seed, double* out) const {
  get_kernels().generate_uniforms(seed, get_row_index(0),
                                  is_tiled_ ? padded_row_count() : row_count_, out);
  if (!table_.subset) return;
  for (int row = 0; row < row_count_; ++row)
    out[row] = generate_row_uniform(seed, get_row_index(row));
}

int Block::usable_count() {
  if (usable_count_ < 0) find_out_of_bounds(lowest_bounds_.data(), highest_bounds_.data());
  return usable_count_;
}

double Block::get_value(int row, int column) const {
  if (is_sparse()) return get_tile_column(column_layout().slots[column] - 1)[row];
  if (is_tiled_) return get_tile_column(column)[row];
  const Column& source = table_.covariates[column];
  return is_float32() ? *source.get_pointer<float>(begin_ + row)
                      : *source.get_pointer<double>(begin_ + row);
}

std::span<const Cell> Block::find_out_of_bounds(const double* low, const double* high) {
  cells_.clear();
  if (is_tiled_) {
    for (int index = 0; index < dense_count(); ++index) {
      const int column = table_.get_dense_column(index);
      find_in_column(get_tile_column(index), column, low[column], high[column]);
    }
    return remove_unusable_cells();
  }
  const auto find_cells = [&]<class T>(T) {
    if (layout_.kind == MemoryLayout::Kind::row_major) return find_in_rows<T>(low, high);
    for (int column = 0; column < column_count(); ++column) {
      const T* next_values = column + 1 < column_count()
                                 ? table_.covariates[column + 1].get_pointer<T>(begin_)
                                 : table_.covariates[0].get_pointer<T>(begin_) + row_count_;
      find_in_column(table_.covariates[column].get_pointer<T>(begin_), column, low[column],
                     high[column], next_values);
    }
  };
  is_float32() ? find_cells(0.0f) : find_cells(0.0);
  if (usable_count_ < 0) skip_invalid_rows();
  return remove_unusable_cells();
}

std::span<const Cell> Block::find_out_of_bounds(Tile values, const double* low,
                                                const double* high) {
  cells_.clear();
  for (int column = 0; column < values.column_count; ++column) {
    find_in_column(values.data + column * values.stride, column, low[column], high[column]);
  }
  return remove_unusable_cells();
}

std::span<const std::uint32_t> Block::find_rows_out_of_bounds(const double* values, double low,
                                                              double high) {
  const bool are_all_usable = usable_count() == row_count_;
  std::uint32_t* offsets = offsets_.reserve(capacity_);
  std::uint32_t* end = offsets + get_bounds_kernels<double>().find_out_of_bounds(
                                     values, row_count_, &low, &high, 0, offsets, nullptr);
  if (!are_all_usable)
    end = std::remove_if(offsets, end, [&](auto row) { return is_skipped_[row]; });
  return {offsets, end};
}

template <class T>
void Block::find_in_column(const T* values, int column, double low, double high,
                           const T* next_values) {
  const T lower_bound = round_bound(low, T(-HUGE_VAL)),
          upper_bound = round_bound(high, T(HUGE_VAL));
  std::uint32_t* offsets = offsets_.reserve(capacity_);
  const int found_count = get_bounds_kernels<T>().find_out_of_bounds(
      values, row_count_, &lower_bound, &upper_bound, 0, offsets, next_values);
  for (int i = 0; i < found_count; ++i)
    cells_.push_back({int(offsets[i]), column, values[offsets[i]]});
}

// Reads the rows as one contiguous array, and compares it with bounds that repeat every row.
template <class T>
void Block::find_in_rows(const double* low, const double* high) {
  const auto& slot_columns = layout_.slot_columns;
  const std::uint32_t stride = std::uint32_t(layout_.row_stride);
  const std::uint32_t slot_count = std::uint32_t(slot_columns.size());
  const int period = round_up(bounds_check_step, stride), length = period + bounds_check_step;
  T* lower_bound = reinterpret_cast<T*>(bounds_.reserve(2 * length * sizeof(T)));
  T* upper_bound = lower_bound + length;
  for (std::uint32_t slot = 0; slot < stride; ++slot) {
    const int column = slot < slot_count ? slot_columns[slot] : -1;
    lower_bound[slot] = round_bound(column < 0 ? -HUGE_VAL : low[column], T(-HUGE_VAL));
    upper_bound[slot] = round_bound(column < 0 ? HUGE_VAL : high[column], T(HUGE_VAL));
  }
  for (int index = stride; index < length; ++index) {
    lower_bound[index] = lower_bound[index - stride];
    upper_bound[index] = upper_bound[index - stride];
  }

  const T* values = static_cast<const T*>(row_start());
  std::uint32_t* offsets = offsets_.reserve(std::size_t(capacity_) * stride);
  const int count = (row_count_ - 1) * stride + slot_count;
  const int found_count = get_bounds_kernels<T>().find_out_of_bounds(
      values, count, lower_bound, upper_bound, period, offsets, nullptr);
  for (int i = 0; i < found_count; ++i) {
    const std::uint32_t row = offsets[i] / stride, slot = offsets[i] % stride;
    if (slot < slot_count && slot_columns[slot] >= 0) {
      cells_.push_back({int(row), slot_columns[slot], values[offsets[i]]});
    }
  }
}

// Expects cells_ to include every non-finite value, and of the role columns only invalid values.
void Block::skip_invalid_rows() {
  usable_count_ = row_count_;
  const Cell* first_error = nullptr;
  for (const Cell& cell : cells_) {
    if (cell.column < column_count() && std::isfinite(cell.value)) continue;
    if (usable_count_ == row_count_) is_skipped_.assign(row_count_, false);
    usable_count_ -= !std::exchange(is_skipped_[cell.row], true);
    const bool is_error = std::isnan(cell.value) ? table_.missing == MissingPolicy::fail
                                                 : table_.missing != MissingPolicy::skip_invalid;
    if (is_error && (!first_error || std::tie(cell.row, cell.column) <
                                         std::tie(first_error->row, first_error->column))) {
      first_error = &cell;
    }
  }
  if (first_error) {
    throw InvalidCellError{get_row_index(first_error->row), first_error->column,
                           first_error->value};
  }
}

std::span<const Cell> Block::remove_unusable_cells() {
  if (usable_count_ < row_count_)
    std::erase_if(cells_, [&](const Cell& cell) { return is_skipped_[cell.row]; });
  return cells_;
}

}  // namespace iboss
