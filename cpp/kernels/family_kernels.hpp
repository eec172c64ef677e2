// The compiled functions of one response family. kernels/loops/family.hpp generates them from the
// family's header in kernels/families/.
#pragma once

namespace iboss {

// `parameter` is FamilySpec::parameter() and `eta` the linear predictor. Arrays have `row_count`
// values, a multiple of row_group_size.
struct FamilyKernels {
  // Replaces each linear predictor in `values` by a function of it.
  using MapFunction = void (*)(double parameter, int row_count, double* values);

  const char* name;
  bool has_constant_information;

  // Writes weight * score and weight * information weight. Returns the weighted sum of the losses
  // if `with_loss`, and otherwise 0.
  double (*compute_derivatives)(double parameter, int row_count, const double* eta, const double* y,
                                const double* weight, bool with_loss, double* score,
                                double* information_weight);
  // `weight` includes `frequency`, which may be null.
  double (*sum_saturated_log_likelihood)(double parameter, int row_count, const double* y,
                                         const double* weight, const double* frequency);
  MapFunction compute_mean;
  MapFunction compute_variance;  // the variance function at the mean
  // target *= the separation violation, or 0 where the weight is 0
  void (*multiply_separation_violation)(double parameter, int row_count, const double* eta,
                                        const double* y, const double* weight, double* target);

  // The logarithm of the information weight, its derivative in eta, and its maximizer on
  // [low, high].
  double (*compute_log_information)(double parameter, double eta);
  double (*compute_log_information_slope)(double parameter, double eta);
  double (*find_max_information_predictor)(double parameter, double low, double high);
};

}  // namespace iboss
