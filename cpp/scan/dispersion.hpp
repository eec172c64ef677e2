// The scans behind estimates of a family's dispersion or parameter, and its log-likelihood.
#pragma once

#include "scan/model.hpp"
#include "scan/scan.hpp"

namespace iboss {

// Sums a model's weighted scores, information weights, and squared scores over information weights.
// With the expected information, the last is Pearson's statistic.
class ResidualScan final : public Scan {
 public:
  ResidualScan() = default;
  explicit ResidualScan(Model model) : model_(std::move(model)) {}

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override { return column_count() + 10; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<ResidualScan>(model_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, score_sum_, information_sum_, pearson_sum_);
  }

  double score_sum() const { return score_sum_; }
  double information_sum() const { return information_sum_; }
  double pearson_sum() const { return pearson_sum_; }

 private:
  Model model_;
  double score_sum_ = 0, information_sum_ = 0, pearson_sum_ = 0;
};

// A quadrature rule for the rows with y > 0. With u = log(case weight * y^exponent), the sum of
// frequency * f(u) over them is counts . f(nodes), to the accuracy of cubic interpolation. So f can
// depend on a dispersion that is known only after the pass. It reads no covariate.
class ShapeScan final : public Scan {
 public:
  ShapeScan() = default;
  explicit ShapeScan(double exponent) : exponent_(exponent), counts_(Vector::Zero(node_count)) {}

  int column_count() const override { return 0; }
  double row_cost() const override { return 10; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<ShapeScan>(exponent_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override { counts_ += cast_for_merge(*this, other).counts_; }
  void serialize(Archive& archive) override { archive(exponent_, counts_); }

  static Vector make_nodes() { return Vector::LinSpaced(node_count, -max_node, max_node); }
  const Vector& counts() const { return counts_; }

 private:
  static constexpr int nodes_per_unit = 32, max_node = 160;
  static constexpr int node_count = 2 * max_node * nodes_per_unit + 1;

  double exponent_ = 0;
  Vector counts_;
};

}  // namespace iboss
