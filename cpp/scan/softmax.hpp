// Row values of a Model with several predictors. The response is a class index, class 0 has a
// predictor of 0, and the probabilities p are the softmax. A row's score vector is onehot(y) - p.
#pragma once

#include "base/archive.hpp"
#include "base/matrix.hpp"
#include "table/block.hpp"

namespace iboss {

struct Model;

// How a row's score vector s and information matrix reduce to the scalars of the other scans. The
// default, |s| / sqrt(2) and (1 - |p|^2) / 2, gives the binomial magnitudes for two classes.
struct ClassReduction {
  int class_index = -1;  // if not negative, that class's signed score and its variance
  Vector class_scales;   // if not empty, factors of s

  void serialize(Archive& archive) { archive(class_index, class_scales); }
};

// Returns a block's columns, which are valid until the thread's next call of a function in this
// header. If `loss` is not null, it receives the weighted loss.
ClassColumns compute_class_columns(const Model& model, const Block& block, double* loss);

// out = weight * (1 - |p|^2) / 2
void compute_information_weight(const ClassColumns& columns, const double* weight, double* out);

// Model::compute_derivatives, by model.reduction.
double compute_reduced_derivatives(const Model& model, const Block& block, const double* weight,
                                   bool with_loss, double* score, double* information_weight);

// target *= the largest predictor minus that of the row's class, or 0 where the weight is 0
void multiply_class_violation(const Model& model, const Block& block, double* target);

// Writes the probabilities in column-major order, with NaN for unusable rows.
void predict_probabilities(const TableView& table, const Model& model, double* out,
                           int thread_count);

}  // namespace iboss
