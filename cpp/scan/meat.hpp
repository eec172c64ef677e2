#pragma once

#include <optional>

#include "scan/cross_products.hpp"
#include "scan/model.hpp"
#include "scan/projector.hpp"
#include "scan/scan.hpp"
#include "scan/single_cross_products.hpp"

namespace iboss {

// Leverages h are the information weight of one copy of a row times |whitening z|^2.
// With only `whitening`, each squared score is divided by (1 - h)^exponent, as in HC2 and HC3.
// With `screening`, only rows with h above its threshold are corrected; see compute_blend.
// For a table with sparse columns, `inverse` can replace `whitening`, bound_scales and `influence`.
struct LeverageCorrection {
  struct Screening {
    double threshold = 0;
    Vector bound_scales;  // 1 + column_count: sum(bound_scales z^2) >= |whitening z|^2
    Projector influence;  // from z to the change of each coefficient per unit of score

    void serialize(Archive& archive) { archive(threshold, bound_scales, influence); }
  };

  Projector whitening;
  int exponent = 1;
  std::optional<Screening> screening;
  std::optional<BorderedInverse> inverse = {};

  void serialize(Archive& archive) { archive(whitening, exponent, screening, inverse); }
};

// Sums score^2 z z' over rows z = (1, x - center), where a row counts as `frequency` copies: the
// middle matrix of a heteroskedasticity-consistent sandwich.
class MeatScan final : public Scan {
 public:
  MeatScan() = default;
  // With single_scales, the products are in float32; see SingleCrossProducts.
  MeatScan(Model model, HessianForm form, std::optional<LeverageCorrection> correction,
           const std::optional<Vector>& single_scales = {});

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override { return 2 * column_count() + meat_.row_cost(); }
  std::unique_ptr<Scan> clone_empty() const override {
    return std::make_unique<MeatScan>(
        model_, form_, correction_,
        single_meat_ ? std::optional(single_meat_->scales()) : std::nullopt);
  }
  void update(Block& block) override;
  void finish() override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, form_, correction_, meat_, single_meat_, model_meat_, corrected_count_,
            influence_sums_);
  }

  Matrix get_meat() const { return single_meat_ ? single_meat_->get_matrix() : meat_.get_matrix(); }
  // The part of the meat that is proportional to the dispersion, if a row has a high leverage.
  std::optional<Matrix> get_model_meat() const;
  // The same two, for a table with sparse columns and HessianForm::gram.
  std::optional<BorderedMatrix> get_bordered_meat() const { return meat_.get_bordered_matrix(); }
  std::optional<BorderedMatrix> get_bordered_model_meat() const {
    return model_meat_ ? model_meat_->get_bordered_matrix() : std::nullopt;
  }
  std::int64_t corrected_count() const { return corrected_count_; }
  // (1 + column_count) x 3, over the corrected rows and for a dispersion of 1: each coefficient's
  // variance, the expectation of its estimate, and half the variance of that estimate.
  const Matrix& influence_sums() const { return influence_sums_; }

 private:
  void correct_all_rows(const Block& block, const double* information, double* variance);
  void correct_screened_rows(Block& block, const double* information, double* variance);
  Tile copy_candidates(const Block& block, std::span<const std::uint32_t> rows);
  void add_influences(Tile candidates, int count, const RowValues (&weights)[3]);

  Model model_;
  HessianForm form_ = HessianForm::gram;
  std::optional<LeverageCorrection> correction_;
  CrossProducts meat_;
  std::optional<SingleCrossProducts> single_meat_;
  std::optional<CrossProducts> model_meat_;
  std::int64_t corrected_count_ = 0;
  Matrix influence_sums_;
  Projector::Workspace workspace_;
  Buffer<double> candidates_, influences_;
};

}  // namespace iboss
