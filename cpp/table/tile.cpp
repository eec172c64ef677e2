// Loading and validation of a block's tile.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "base/errors.hpp"
#include "base/matrix.hpp"
#include "table/block.hpp"

namespace iboss {
namespace {

// Requests every cache line of scattered rows at once, if the cells of a row are adjacent. Reading
// them column by column would wait for each line of the rows in turn.
void prefetch_rows([[maybe_unused]] std::span<const Column> columns,
                   [[maybe_unused]] std::span<const std::int64_t> offsets) {
#ifdef __GNUC__
  if (columns.size() < 2) return;
  const Column& first = columns.front();
  const std::intptr_t width = std::intptr_t(columns.back().data) - std::intptr_t(first.data);
  if (width <= 0 || width >= std::min<std::ptrdiff_t>(first.stride, 1024)) return;
  for (const std::int64_t offset : offsets) {
    const char* row = first.data + offset * first.stride;
    for (std::intptr_t byte = 0; byte < width; byte += cache_line_bytes)
      __builtin_prefetch(row + byte);
    __builtin_prefetch(row + width);
  }
#endif
}

}  // namespace

// Converts the block's rows from first_row on, and returns whether they are all finite.
bool Block::read_values(const Column& column, int first_row, double* out) const {
  if (!table_.subset)
    return column.read_values(begin_ + first_row, row_count_ - first_row, out + first_row);
  column.gather_values(table_.subset->data() + begin_, row_count_, out);
  return are_all_finite(out, row_count_);
}

void Block::load_tile() {
  cells_.clear();
  has_zero_weights_ = false;
  if (!load_covariates()) {
    for (int column = 0; column < dense_count(); ++column) {
      find_in_column(get_tile_column(column), table_.get_dense_column(column), -HUGE_VAL, HUGE_VAL);
    }
  }
  if (is_sparse()) sparse_tile_.load_rows(table_, begin_, row_count_, cells_);
  is_expanded_ = false;
  for (const auto& [role, column] : table_.roles) {
    find_invalid_role_cells(role, read_values(column, 0, get_role_column(role)));
  }
  if (!weights_are_ones_ && !table_.find_role(Role::weight)) {
    std::fill_n(get_role_column(Role::weight), capacity_, 1.0);
    weights_are_ones_ = true;
  }

  skip_invalid_rows();
  if (usable_count_ == 0) return;
  if (usable_count_ < padded_row_count()) fill_unusable_rows();
  if (table_.labels && table_.find_role(Role::response)) encode_response();
  combine_roles();
}

Tile Block::expand_tile() const {
  const std::ptrdiff_t size = stride_ * column_count();  // the response follows, as in dense_tile()
  if (!expanded_tile_.data()) std::fill_n(expanded_tile_.reserve(size + stride_), size, 0.0);
  double* values = expanded_tile_.data();
  if (!is_expanded_) {
    for (const std::ptrdiff_t offset : expanded_offsets_) values[offset] = 0;
    expanded_offsets_.clear();
    for (const Cell& cell : sparse_tile_.cells())
      values[expanded_offsets_.emplace_back(cell.column * stride_ + cell.row)] = cell.value;
    for (int index = 0; index < dense_count(); ++index) {
      std::copy_n(get_tile_column(index), padded_row_count(),
                  values + table_.get_dense_column(index) * stride_);
    }
    std::copy_n(response(), padded_row_count(), values + size);
    is_expanded_ = true;
  }
  return {values, stride_, padded_row_count(), column_count()};
}

// Appends to cells_ the values that are not finite or are outside the role's domain.
void Block::find_invalid_role_cells(Role role, bool is_finite) {
  const Domain domain = role_properties[int(role)].domain;
  if (is_finite && domain == Domain::real) return;
  const auto previous_count = std::ssize(cells_);
  find_in_column(get_role_column(role), column_count() + int(role),
                 domain == Domain::real ? -HUGE_VAL : 0, HUGE_VAL);
  if (domain != Domain::weight) return;
  const auto end = std::remove_if(cells_.begin() + previous_count, cells_.end(),
                                  [](const Cell& cell) { return cell.value == 0; });
  has_zero_weights_ |= end != cells_.end();
  cells_.erase(end, cells_.end());
}

// Multiplies the frequency into the weight, and adds log(exposure) to the offset.
void Block::combine_roles() {
  const int padded_count = padded_row_count();
  if (const double* frequencies = frequency()) {
    get_kernels().multiply_values(padded_count, frequencies, get_role_column(Role::weight));
    weights_are_ones_ = false;
  }
  if (const double* exposures = find_role_values(Role::exposure)) {
    if (!table_.find_role(Role::offset))
      std::fill_n(get_role_column(Role::offset), padded_count, 0.0);
    get_kernels().add_logarithms(padded_count, exposures, get_role_column(Role::offset));
  }
}

MemoryRange Block::get_next_read() const {
  if (layout_.kind != MemoryLayout::Kind::row_major || table_.subset) return {};
  const std::int64_t next_row = begin_ + row_count_, stride = table_.covariates.front().stride;
  if (stride <= 0 || stride > 16 * dense_count() || next_row >= table_.row_count) return {};
  const std::int64_t count = std::min<std::int64_t>(capacity_, table_.row_count - next_row);
  return {layout_.start + next_row * stride, count * stride};
}

double Block::count_observations() const {
  const double* frequencies = frequency();
  if (!frequencies && !has_zero_weights_) return usable_count_;
  const auto is_present = Eigen::ArrayXd::Map(weight(), row_count_) > 0;
  if (!frequencies) return double(is_present.count());
  const auto counts = Eigen::ArrayXd::Map(frequencies, row_count_);
  return has_zero_weights_ ? is_present.select(counts, 0.0).sum() : counts.sum();
}

bool Block::load_covariates() {
  bool is_finite = true;
  int loaded_count = 0;
  if (layout_.kind == MemoryLayout::Kind::row_major) {
    // Vector loads read up to 7 elements past a row, which is unsafe for the last rows in memory.
    const std::int64_t row_stride = std::abs(layout_.row_stride),
                       unsafe_row_count = (7 + row_stride - 1) / row_stride;
    const std::int64_t safe_row_count = layout_.row_stride > 0
                                            ? table_.row_count - unsafe_row_count - begin_
                                        : begin_ >= unsafe_row_count ? row_count_
                                                                     : 0;
    loaded_count = int(std::clamp<std::int64_t>(safe_row_count, 0, row_count_)) / 8 * 8;
    is_finite = table_.covariates.front().loader().load_rows(
        row_start(), layout_.row_stride, loaded_count, int(layout_.slot_columns.size()),
        slot_targets_.data());
    if (layout_.mask) is_finite &= apply_mask(loaded_count);
  }
  if (loaded_count == row_count_) return is_finite;
  if (table_.subset) prefetch_rows(table_.covariates, table_.subset->subspan(begin_, row_count_));
  for (int column = 0; column < dense_count(); ++column) {
    is_finite &= read_values(table_.covariates[column], loaded_count, get_tile_column(column));
  }
  return is_finite;
}

// Writes NaN to the masked cells of the first row_count rows, a multiple of 8. Returns true if no
// cell is masked.
bool Block::apply_mask(int row_count) {
  const char* mask = layout_.mask + begin_ * dense_count();
  bool is_unmasked = true;
  for (int first = 0; first < row_count * dense_count(); first += 8) {
    std::uint64_t mask_bytes;
    std::memcpy(&mask_bytes, mask + first, sizeof mask_bytes);
    if (mask_bytes == 0) continue;
    is_unmasked = false;
    for (int index = first; index < first + 8; ++index) {
      if (mask[index]) get_tile_column(index % dense_count())[index / dense_count()] = NAN;
    }
  }
  return is_unmasked;
}

void Block::fill_unusable_rows() {
  int source_row = 0;
  while (!is_usable(source_row)) ++source_row;
  int source_rows[max_tile_rows], filled_rows[max_tile_rows], filled_count = 0;
  const bool are_all_usable = usable_count_ == row_count_;
  for (int row = 0; row < padded_row_count(); ++row) {
    const bool is_kept = row < row_count_ && (are_all_usable || !is_skipped_[row]);
    source_rows[row] = is_kept ? row : source_row;
    filled_rows[filled_count] = row;
    filled_count += !is_kept;
  }
  const auto fill_rows = [&](double* values, double value) {
    for (int index = 0; index < filled_count; ++index) values[filled_rows[index]] = value;
  };
  for (int column = 0; column < dense_count(); ++column)
    fill_rows(get_tile_column(column), get_tile_column(column)[source_row]);
  for (const auto& [role, column] : table_.roles) {
    const bool is_weight = role_properties[int(role)].domain == Domain::weight;
    fill_rows(get_role_column(role), is_weight ? 0 : get_role_column(role)[source_row]);
  }
  fill_rows(get_role_column(Role::weight), 0);
  if (is_sparse()) sparse_tile_.copy_rows(std::span(source_rows, padded_row_count()));
  weights_are_ones_ = false;
}

void Block::encode_response() {
  const auto [zero_label, one_label] = *table_.labels;
  double* labels = get_role_column(Role::response);
  if (get_kernels().encode_labels(labels, padded_row_count(), zero_label, one_label, labels))
    return;
  read_values(*table_.find_role(Role::response), 0, labels);
  for (int row = 0; row < row_count_; ++row) {
    if (is_usable(row) && labels[row] != zero_label && labels[row] != one_label) {
      throw InvalidCellError{get_row_index(row), column_count(), labels[row]};
    }
  }
}

}  // namespace iboss
