#include "scan/score.hpp"

#include <algorithm>

namespace iboss {

void Score::evaluate(const Block& block, Projector::Workspace& workspace, double* out) const {
  const int row_count = block.padded_row_count();
  auto values = Eigen::ArrayXd::Map(out, row_count);
  if (squared_scales.size() > 0) {
    compute_squared_norms(block, model.center, squared_scales, out,
                          projector ? Prefetch::none : Prefetch::first_half);
    if (projector) {
      RowValues norms;
      projector->project_block(block, workspace, norms);
      values += Eigen::ArrayXd::Map(norms, row_count);
    }
  } else if (projector) {
    projector->project_block(block, workspace, out);
  } else {
    std::fill_n(out, row_count, 1.0);
  }
  multiply_by_factor(block, out);
}

void Score::multiply_by_factor(const Block& block, double* out) const {
  if (factor == RowFactor::one) return;
  const int row_count = block.padded_row_count();
  auto values = Eigen::ArrayXd::Map(out, row_count);
  if (factor == RowFactor::separation_violation) {
    if (model.predictor_count() > 1) return multiply_class_violation(model, block, out);
    RowValues eta;
    model.compute_predictor_without_offset(block, eta);
    model.family.get_functions().multiply_separation_violation(
        model.family.parameter(), row_count, eta, block.response(), block.weight(), out);
    return;
  }
  RowValues score, information_weight;
  model.compute_derivatives(block, false, score, information_weight,
                            projector ? Prefetch::none : Prefetch::second_half);
  if (factor == RowFactor::information_weight) {
    values *= Eigen::ArrayXd::Map(information_weight, row_count);
  } else if (score_floor > 0) {
    values *= Eigen::ArrayXd::Map(score, row_count).square() +
              (score_floor * Eigen::ArrayXd::Map(block.weight(), row_count)).square();
  } else {
    values *= Eigen::ArrayXd::Map(score, row_count).square();
  }
}

}  // namespace iboss
