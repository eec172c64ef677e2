#pragma once

#include <optional>

#include "scan/cross_products.hpp"
#include "scan/model.hpp"
#include "scan/scan.hpp"
#include "scan/single_cross_products.hpp"

namespace iboss {

// Estimates a Hessian from a Poisson sample of rows. A row has inclusion probability min(1,
// information weight * |scales * z|^2) and inverse probability weight, so rows of large norm are
// always included. With sparse columns, the exact Gram matrix costs less and replaces it.
struct HessianSubsampling {
  Vector squared_scales;
  std::uint64_t seed = 0;

  void serialize(Archive& archive) { archive(squared_scales, seed); }
};

// Sums a model's weighted loss (half the deviance), its negative gradient (1 + column_count) and
// optionally its expected Hessian, with respect to the centered coefficients.
class DerivativeScan final : public Scan {
 public:
  DerivativeScan() = default;
  // With single_scales, the Hessian's products are in float32; see SingleCrossProducts. With a
  // single_interval above 1, it is then estimated from one run of rows in each so many.
  DerivativeScan(Model model, std::optional<HessianForm> hessian_form,
                 std::optional<HessianSubsampling> subsampling,
                 const std::optional<Vector>& single_scales = {}, int single_interval = 1);

  int column_count() const override { return model_.column_count(); }
  double row_cost() const override {
    return 2 * column_count() + (hessian_ ? hessian_->row_cost() : 0);
  }
  std::unique_ptr<Scan> clone_empty() const override;
  void update(Block& block) override;
  void finish() override;
  void merge(Scan& other) override;
  void serialize(Archive& archive) override {
    archive(model_, loss_, observation_count_, negative_gradient_, hessian_, single_hessian_,
            single_interval_, subsampling_);
  }

  double loss() const { return loss_; }
  double observation_count() const { return observation_count_; }
  const Vector& negative_gradient() const { return negative_gradient_; }
  Matrix get_hessian() const {
    return single_hessian_ ? single_hessian_->get_matrix() : hessian_.value().get_matrix();
  }
  std::optional<BorderedMatrix> get_bordered_hessian() const {
    return hessian_.value().get_bordered_matrix();
  }

 private:
  void add_subsampled_hessian(Block& block, const double* information_weight);
  void add_single_hessian(const Block& block, double* information_weight);

  Model model_;
  std::optional<HessianSubsampling> subsampling_;
  double loss_ = 0, observation_count_ = 0;
  Vector negative_gradient_;
  std::optional<CrossProducts> hessian_;
  std::optional<SingleCrossProducts> single_hessian_;
  int single_interval_ = 1;
};

}  // namespace iboss
