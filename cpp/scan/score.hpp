// A score per row: a factor from a model, times a squared norm of z = (1, x - center). Leverages,
// design sensitivities and sampling probabilities all have this form.
#pragma once

#include <optional>

#include "scan/model.hpp"
#include "scan/projector.hpp"

namespace iboss {

enum class RowFactor {
  one,
  information_weight,  // times the row's weight
  squared_score,       // the square of the score times the row's weight
  // Treats the model's coefficients as a direction, and so ignores the offset. It is positive if
  // the row's loss grows without bound along the direction, and 0 for a row of zero weight. A
  // separating direction has no positive value.
  separation_violation,
};

struct Score {
  RowFactor factor = RowFactor::one;
  Model model;  // provides the center for every factor
  // The squared norm is |projector z|^2 + |scales * z|^2, for whichever of projector and
  // squared_scales (1 + column_count) are set. With neither, it is 1.
  std::optional<Projector> projector;
  Vector squared_scales;
  // RowFactor::squared_score adds the square of this times the row's weight.
  double score_floor = 0;

  int column_count() const { return model.column_count(); }
  double row_cost() const { return 2 * column_count() + (projector ? projector->row_cost() : 0); }

  // Writes one value per tile row. Each thread needs its own `workspace`.
  void evaluate(const Block& block, Projector::Workspace& workspace, double* out) const;
  void multiply_by_factor(const Block& block, double* out) const;

  void serialize(Archive& archive) {
    archive(factor, model, projector, squared_scales, score_floor);
  }
};

}  // namespace iboss
