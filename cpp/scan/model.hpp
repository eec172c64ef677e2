#pragma once

#include "base/archive.hpp"
#include "base/matrix.hpp"
#include "kernels/family_spec.hpp"
#include "scan/design.hpp"
#include "scan/softmax.hpp"
#include "table/block.hpp"

namespace iboss {

// A generalized linear model in centered coordinates: eta = (1, x - center) coefficients + offset.
// Several consecutive sets of coefficients make it a multinomial model; see softmax.hpp.
struct Model {
  Model() = default;
  Model(FamilySpec family_spec, Vector center_values, Vector coefficient_values)
      : family(family_spec),
        center(std::move(center_values)),
        coefficients(std::move(coefficient_values)) {
    require(center.size() > 0, "center must not be empty");
    require_size("coefficients", coefficients.size(),
                 std::max(predictor_count(), 1) * (center.size() + 1));
  }

  FamilySpec family;
  Vector center;        // column_count
  Vector coefficients;  // 1 + column_count, the intercept first
  ClassReduction reduction;

  int column_count() const { return int(center.size()); }
  int predictor_count() const { return int(coefficients.size() / (center.size() + 1)); }

  // The output arrays of these functions have one value per tile row.
  void compute_predictor_without_offset(const Block& block, double* eta,
                                        Prefetch prefetch = Prefetch::none) const {
    compute_linear_predictor(block, center, coefficients, eta, prefetch);
  }

  void compute_predictor(const Block& block, double* eta,
                         Prefetch prefetch = Prefetch::none) const {
    compute_predictor_without_offset(block, eta, prefetch);
    if (const double* offset = block.offset())
      get_kernels().add_scaled(block.padded_row_count(), 1, offset, eta);
  }

  // See FamilyKernels::compute_derivatives.
  double compute_derivatives(const Block& block, bool with_loss, double* score,
                             double* information_weight, Prefetch prefetch = Prefetch::none) const {
    if (predictor_count() > 1) {
      return compute_reduced_derivatives(*this, block, block.weight(), with_loss, score,
                                         information_weight);
    }
    RowValues eta;
    compute_predictor(block, eta, prefetch);
    return family.get_functions().compute_derivatives(family.parameter(), block.padded_row_count(),
                                                      eta, block.response(), block.weight(),
                                                      with_loss, score, information_weight);
  }

  void serialize(Archive& archive) { archive(family, center, coefficients, reduction); }
};

}  // namespace iboss
