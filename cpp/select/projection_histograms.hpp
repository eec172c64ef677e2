#pragma once

#include "base/matrix.hpp"
#include "scan/scan.hpp"

namespace iboss {

// Weighted histograms of the projections z = (x - center) direction, where x has the response as
// its last column. The knots are equally spaced within each doubling of 1 + |z|, so that heavy
// tails need few. A row's weight is shared linearly between the two nearest knots, and so a
// cumulative sum is the mean of the distribution function between two knots.
class ProjectionHistogramScan final : public Scan {
 public:
  ProjectionHistogramScan() = default;
  // `directions` has one column per histogram. Each of the octave_count doublings has
  // 2^resolution_bits intervals, and a larger |z| counts as the largest.
  ProjectionHistogramScan(Vector center, Matrix directions, int octave_count, int resolution_bits);

  int column_count() const override { return int(center_.size()) - 1; }
  double row_cost() const override { return double(directions_.cols()) * (center_.size() + 8); }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<ProjectionHistogramScan>(center_, directions_, octave_count_,
                                                     resolution_bits_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(center_, directions_, octave_count_, resolution_bits_, weights_);
  }

  // One row per knot, in ascending order, and one column per direction.
  const Matrix& weights() const { return weights_; }
  Vector compute_knots() const;

 private:
  std::int64_t middle_knot() const { return std::int64_t(octave_count_) << resolution_bits_; }

  Vector center_;
  Matrix directions_;
  int octave_count_ = 0, resolution_bits_ = 0;
  Matrix weights_;
};

}  // namespace iboss
