// The scans of quantile regression. In each, `whitening` is a matrix A with A Z'WZ A' = I for the
// rows z = (1, x - model.center) and their weights W, and rows of weight 0 are ignored.
#pragma once

#include "scan/model.hpp"
#include "scan/projector.hpp"
#include "scan/scan.hpp"

namespace iboss {

// The rows that a scan has collected, each with one value.
struct CollectedRows {
  RowIndices indices;
  std::vector<double> values;

  void add(std::int64_t index, double value) {
    indices.push_back(index);
    values.push_back(value);
  }
  void merge(const CollectedRows& other);
  void serialize(Archive& archive) { archive(indices, values); }
};

// A Poisson sample with probabilities min(1, weight (uniform_rate + leverage_rate |A z|^2)), which
// are the collected values.
class LeverageSampleScan final : public Scan {
 public:
  LeverageSampleScan() = default;
  LeverageSampleScan(Projector whitening, double uniform_rate, double leverage_rate,
                     std::uint64_t seed)
      : whitening_(std::move(whitening)),
        uniform_rate_(uniform_rate),
        leverage_rate_(leverage_rate),
        seed_(seed) {}

  int column_count() const override { return whitening_.column_count(); }
  double row_cost() const override { return whitening_.row_cost() + 10; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<LeverageSampleScan>(whitening_, uniform_rate_, leverage_rate_, seed_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override { rows_.merge(cast_for_merge(*this, other).rows_); }
  void append_candidate_rows(RowIndices& rows) const override {
    rows.insert(rows.end(), rows_.indices.begin(), rows_.indices.end());
  }
  void serialize(Archive& archive) override {
    archive(whitening_, uniform_rate_, leverage_rate_, seed_, rows_);
  }

  const CollectedRows& rows() const { return rows_; }

 private:
  Projector whitening_;
  double uniform_rate_ = 0, leverage_rate_ = 0;
  std::uint64_t seed_ = 0;
  CollectedRows rows_;
  Buffer<double> workspace_;
};

// Partitions the rows by their perturbed residual: r + jitter (u - 1/2), with a uniform u for each
// row, which breaks ties. It collects those within half_width |A z| of zero, with that residual.
// The rows below the band and those above it are each summed into one row.
class QuantileBandScan final : public Scan {
 public:
  struct Settings {
    double half_width = 0, jitter = 0;
    std::uint64_t seed = 0;
  };

  QuantileBandScan() = default;
  QuantileBandScan(Model model, Projector whitening, Settings settings);

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override { return whitening_.row_cost() + 3 * column_count() + 10; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<QuantileBandScan>(model_, whitening_, settings_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void append_candidate_rows(RowIndices& rows) const override {
    rows.insert(rows.end(), rows_.indices.begin(), rows_.indices.end());
  }
  void serialize(Archive& archive) override {
    archive(model_, whitening_, settings_, rows_, sums_);
  }

  const CollectedRows& rows() const { return rows_; }
  // (column_count + 2) x 2: the weighted sums of z and then of r, below and above the band.
  const Matrix& sums() const { return sums_; }

 private:
  Model model_;
  Projector whitening_;
  Settings settings_;
  CollectedRows rows_;
  Matrix sums_;
  Buffer<double> workspace_;
};

// Sums weight f (A z)(A z)', where f is the Epanechnikov kernel density of the residual at zero.
// Too few rows of high leverage lie within the bandwidth, and the fit interpolates some of them.
// So f goes linearly to pooled_density as the leverage goes from min_leverage to max_leverage.
class QuantileDensityScan final : public Scan {
 public:
  struct Settings {
    double bandwidth = 1, pooled_density = 0, min_leverage = 0, max_leverage = 1;
  };

  QuantileDensityScan() = default;
  QuantileDensityScan(Model model, Projector whitening, Settings settings);

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override { return 2 * whitening_.row_cost() + column_count() + 10; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<QuantileDensityScan>(model_, whitening_, settings_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, whitening_, settings_, matrix_, density_sum_);
  }

  const Matrix& matrix() const { return matrix_; }
  // The weighted sum of the kernel densities, with no pooling.
  double density_sum() const { return density_sum_; }

 private:
  Model model_;
  Projector whitening_;
  Settings settings_;
  Matrix matrix_;
  double density_sum_ = 0;
  Buffer<double> workspace_;
  Buffer<double> whitened_;
};

}  // namespace iboss
