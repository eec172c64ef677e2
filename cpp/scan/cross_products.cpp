#include "scan/cross_products.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/parallel.hpp"
#include "scan/design.hpp"

namespace iboss {
namespace {

constexpr int capacity = 320;
constexpr std::ptrdiff_t stride = capacity + cache_line_bytes / sizeof(double);

}  // namespace

void CrossProducts::allocate_sums(const ColumnLayout* layout) {
  if (sums_.size() > 0) {
    require(sparse_.has_value() == (layout != nullptr),
            "the tables of a scan must have the same sparse columns");
    return;
  }
  tile_center_ = layout ? gather_elements(center_, layout->dense_columns) : center_;
  if (layout) sparse_.emplace(*layout);
  const int padded_size = round_up(term_count(), column_group_size);
  sums_ = Matrix::Zero(padded_size, padded_size);
}

Tile CrossProducts::prepare_tile(const Block& block) {
  allocate_sums(is_bordered_for(block) ? &block.column_layout() : nullptr);
  return sparse_ ? block.dense_tile() : block.tile();
}

double* CrossProducts::reserve_rows(int row_count) {
  if (!pending_rows_.data()) {
    double* data = pending_rows_.reserve(stride * sums_.cols());
    std::fill(data + stride * term_count(), data + stride * sums_.cols(), 0.0);
  }
  if (pending_row_count_ + row_count > capacity) flush();
  return pending_rows_.data() + std::exchange(pending_row_count_, pending_row_count_ + row_count);
}

void CrossProducts::add_block(const Block& block, const double* weight) {
  const Tile x = prepare_tile(block);
  if (sparse_) sparse_->add_block(block, tile_center_, weight);
  MemoryRange next_read = block.get_next_read();
  for (int row = 0; row < x.row_count; row += capacity) {
    const Tile slice{x.data + row, x.stride, std::min(capacity, x.row_count - row), x.column_count};
    get_kernels().compute_weighted_design(slice, tile_center_.data(), weight + row,
                                          reserve_rows(slice.row_count), stride);
    if (pending_row_count_ + slice.row_count > capacity) flush(std::exchange(next_read, {}));
  }
}

void CrossProducts::add_rows(const Block& block, std::span<const std::uint32_t> rows,
                             const double* weight) {
  if (is_bordered_for(block)) {
    RowValues all_weights{};
    for (const std::uint32_t row : rows) all_weights.values[row] = weight[row];
    return add_block(block, all_weights);
  }
  const Tile x = block.tile();
  for (const std::uint32_t row : rows) add_row(x, int(row), weight[row]);
}

void CrossProducts::add_row(Tile x, int row, double weight) {
  allocate_sums(nullptr);
  double* target = reserve_rows(1);
  const double scale = target[0] = std::sqrt(weight);
  for (int column = 0; column < x.column_count; ++column) {
    target[(1 + column) * stride] = scale * (x.data[column * x.stride + row] - center_[column]);
  }
}

void CrossProducts::flush(MemoryRange next_read) {
  if (pending_row_count_ == 0) return;
  const int row_count = round_up(pending_row_count_, row_group_size);
  for (int term = 0; term < term_count() && row_count > pending_row_count_; ++term) {
    std::fill_n(pending_rows_.data() + term * stride + pending_row_count_,
                row_count - pending_row_count_, 0.0);
  }
  if (form_ == HessianForm::gram) {
    get_kernels().add_gram({pending_rows_.data(), stride, row_count, term_count()}, sums_.data(),
                           sums_.rows(), next_read);
  } else {
    get_kernels().add_householder(pending_rows_.data(), stride, row_count, term_count(),
                                  sums_.data(), sums_.rows());
  }
  pending_row_count_ = 0;
}

void CrossProducts::merge(CrossProducts& other) {
  require(form_ == other.form_ && center_ == other.center_,
          "merged cross products must have the same hessian_form and center");
  if (other.sums_.size() == 0) return;
  allocate_sums(other.sparse_ ? &other.sparse_->layout() : nullptr);
  if (sparse_) sparse_->merge(*other.sparse_);
  if (form_ == HessianForm::gram) {
    sums_ += other.sums_;
    return;
  }
  for (int row = 0; row < term_count(); ++row) {
    check_interrupt();
    double* target = reserve_rows(1);
    for (int term = 0; term < term_count(); ++term) target[term * stride] = other.sums_(row, term);
  }
  flush();
}

Matrix CrossProducts::get_matrix() const {
  if (sparse_) return get_bordered_matrix()->to_centered_matrix(center_);
  if (sums_.size() == 0) return Matrix::Zero(center_.size() + 1, center_.size() + 1);
  return get_tile_matrix();
}

std::optional<BorderedMatrix> CrossProducts::get_bordered_matrix() const {
  if (!sparse_) return std::nullopt;
  return sparse_->get_matrix(get_tile_matrix());
}

Matrix CrossProducts::get_tile_matrix() const {
  const auto sums = sums_.topLeftCorner(term_count(), term_count());
  if (form_ == HessianForm::gram) return sums.selfadjointView<Eigen::Upper>();
  return sums;
}

}  // namespace iboss
