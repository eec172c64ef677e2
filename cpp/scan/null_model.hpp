#pragma once

#include "kernels/family_spec.hpp"
#include "scan/scan.hpp"

namespace iboss {

// Weighted sums for the model eta = intercept + offset, and for the saturated model.
struct NullSums {
  double loss = 0, score = 0, information = 0;
  double weight = 0, response = 0;
  double saturated_log_likelihood = 0;  // for a dispersion of 1, without the constant of a density
};

// Computes NullSums. It reads no covariate.
class NullModelScan final : public Scan {
 public:
  NullModelScan() = default;
  NullModelScan(FamilySpec family, double intercept) : family_(family), intercept_(intercept) {}

  int column_count() const override { return 0; }
  double row_cost() const override { return 10; }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<NullModelScan>(family_, intercept_);
  }
  void update(Block& block) override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override { archive(family_, intercept_, sums_); }

  double intercept() const { return intercept_; }
  const NullSums& sums() const { return sums_; }
  // The loss that remains at the best intercept, if the table has no offset.
  double compute_minimum_loss() const;

 private:
  void add_rows(int row_count, const double* offset, const double* y, const double* weight);

  FamilySpec family_;
  double intercept_ = 0;
  NullSums sums_;
};

}  // namespace iboss
