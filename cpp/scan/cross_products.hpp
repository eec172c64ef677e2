#pragma once

#include <optional>

#include "base/archive.hpp"
#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "scan/bordered_matrix.hpp"
#include "table/block.hpp"

namespace iboss {

enum class HessianForm { gram, qr };

// The weighted sum of z z' over rows z = (1, x - center). HessianForm::gram stores the matrix
// itself. HessianForm::qr stores its R factor, which is slower but does not square the condition
// number. A Gram matrix costs the square of the nonzero cells of a row; a QR expands the row.
class CrossProducts {
 public:
  CrossProducts() = default;
  CrossProducts(Vector center, HessianForm form) : center_(std::move(center)), form_(form) {}
  CrossProducts clone_empty() const { return {center_, form_}; }
  double row_cost() const { return 0.1 * double((center_.size() + 1) * (center_.size() + 1)); }

  // Whether this block's sums go to a bordered matrix, with no cost for the zeros.
  bool is_bordered_for(const Block& block) const {
    return block.is_sparse() && form_ == HessianForm::gram;
  }
  void add_block(const Block& block, const double* weight);
  // The same for a few rows. `weight` is indexed by row.
  void add_rows(const Block& block, std::span<const std::uint32_t> rows, const double* weight);
  void add_row(Tile x, int row, double weight);
  // Accumulates the buffered rows. Call it before merge and get_matrix.
  void flush(MemoryRange next_read = {});
  void merge(CrossProducts& other);

  // term_count x term_count: symmetric for gram, upper triangular for qr.
  Matrix get_matrix() const;
  // The same sums before the sparse columns are centered, if is_bordered_for the blocks.
  std::optional<BorderedMatrix> get_bordered_matrix() const;

  void serialize(Archive& archive) { archive(center_, form_, tile_center_, sums_, sparse_); }

 private:
  int term_count() const { return int(tile_center_.size()) + 1; }
  void allocate_sums(const ColumnLayout* layout);
  Tile prepare_tile(const Block& block);
  Matrix get_tile_matrix() const;
  double* reserve_rows(int row_count);

  Vector center_;
  HessianForm form_ = HessianForm::gram;
  // The first rows determine whether sums_ covers all columns, or the dense ones beside sparse_.
  Vector tile_center_;
  Matrix sums_;  // upper triangle, padded; empty until then
  std::optional<SparseProducts> sparse_;
  Buffer<double> pending_rows_;
  int pending_row_count_ = 0;
};

}  // namespace iboss
