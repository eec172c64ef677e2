#pragma once

#include "base/matrix.hpp"
#include "scan/scan.hpp"

namespace iboss {

// Sums the least-squares residuals r = y - offset - (1, x) params in double-double precision, for
// iterative refinement. `params` (1 + column_count) is uncentered.
class ExactResidualScan final : public Scan {
 public:
  ExactResidualScan() = default;
  explicit ExactResidualScan(Vector params);

  int column_count() const override { return int(params_.size()) - 1; }
  double row_cost() const override { return 4 * column_count(); }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<ExactResidualScan>(params_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override { archive(params_, sum_of_squares_, high_, low_); }

  double sum_of_squares() const { return sum_of_squares_; }
  // Returns (1, x - center)' (weight r), with 1 + column_count values.
  Vector get_negative_gradient(const Vector& center) const;

 private:
  void add_sparse_block(const Block& block);

  Vector params_;
  double sum_of_squares_ = 0;
  Matrix high_, low_;  // sum_lane_count x (1 + column_count)
};

}  // namespace iboss
