#pragma once

#include "base/matrix.hpp"
#include "scan/scan.hpp"

namespace iboss {

// The weighted mean and variance, and the range, of the rows with positive weight. Each vector has
// column_count + 1 values: the covariates, then the response.
class MomentScan final : public Scan {
 public:
  MomentScan() = default;
  explicit MomentScan(int column_count);

  int column_count() const override { return int(sum_.size()) - 1; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<MomentScan>(column_count());
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(weight_sum_, row_count_, shift_, sum_, squares_, minimum_, maximum_, stored_counts_,
            sparse_row_count_);
  }

  double weight_sum() const { return weight_sum_; }
  // The sum of the frequencies (1 if absent) of the usable rows with a positive weight.
  double row_count() const { return row_count_; }
  Vector mean() const;
  Vector variance() const;  // the divisor is weight_sum()
  Vector minimum() const;
  Vector maximum() const;

 private:
  void add_tile(Tile tile, const Block& block);
  void add_sparse_tile(Tile tile, const Block& block);
  void add_with_zero_weights(Tile tile, const Block& block);
  void shift_to(const Vector& shift);

  double weight_sum_ = 0, row_count_ = 0;
  Buffer<double> tile_copy_;
  // Sums are relative to shift_, a row of the data, to avoid cancellation when the mean is large.
  Vector shift_, sum_, squares_, minimum_, maximum_;
  // With sparse columns, their shift is 0, and minimum_ and maximum_ omit their zeros. A column has
  // sparse_row_count_ - stored_counts_ of those.
  Vector stored_counts_;
  double sparse_row_count_ = 0;
};

}  // namespace iboss
