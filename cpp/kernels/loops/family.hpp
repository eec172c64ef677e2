// Generates the FamilyKernels of a type that implements the interface in families/family.hpp.
// The loops are flattened, so that the vector exp and log are inlined and their constants hoisted.
#pragma once

#include "kernels/families/family.hpp"

namespace iboss {
namespace {

template <class Family>
Family make_family(double parameter) {
  Family family{};
  family.parameter = parameter;
  return family;
}

template <class Family, bool with_loss>
IBOSS_FLATTEN double compute_weighted_derivatives(Family family, int row_count, const double* eta,
                                                  const double* y, const double* weight,
                                                  double* score, double* information_weight) {
  Batch loss(0);
  for (int row = 0; row < row_count; row += lane_count) {
    const RowDerivatives derivatives =
        family.template compute_derivatives<with_loss>(load_batch(eta + row), load_batch(y + row));
    const Batch scale = load_batch(weight + row);
    store_batch(score + row, scale * derivatives.score);
    store_batch(information_weight + row, scale * derivatives.information_weight);
    // The loss of a zero-weight row may overflow, and 0 * infinity is NaN.
    if (with_loss)
      loss = xsimd::fma(scale, xsimd::select(scale > Batch(0), derivatives.loss, Batch(0)), loss);
  }
  return xsimd::reduce_add(loss);
}

template <class Family>
double compute_derivatives(double parameter, int row_count, const double* eta, const double* y,
                           const double* weight, bool with_loss, double* score,
                           double* information_weight) {
  const auto compute_rows = with_loss ? compute_weighted_derivatives<Family, true>
                                      : compute_weighted_derivatives<Family, false>;
  return compute_rows(make_family<Family>(parameter), row_count, eta, y, weight, score,
                      information_weight);
}

template <class Family>
IBOSS_FLATTEN double sum_saturated_log_likelihood(double parameter, int row_count, const double* y,
                                                  const double* weight, const double* frequency) {
  const auto family = make_family<Family>(parameter);
  Batch sum(0);
  for (int row = 0; row < row_count; row += lane_count) {
    const Batch total_weight = load_batch(weight + row);
    const Batch copies = frequency ? replace_zeros(load_batch(frequency + row)) : Batch(1);
    const Batch term = family.compute_saturated_log_likelihood(
        load_batch(y + row), replace_zeros(frequency ? total_weight / copies : total_weight));
    sum += xsimd::select(total_weight > Batch(0), copies * term, Batch(0));
  }
  return xsimd::reduce_add(sum);
}

template <class Family, auto method>
IBOSS_FLATTEN void map_predictor(double parameter, int row_count, double* values) {
  const auto family = make_family<Family>(parameter);
  for (int row = 0; row < row_count; row += lane_count)
    store_batch(values + row, (family.*method)(load_batch(values + row)));
}

template <class Family>
void multiply_separation_violation(double parameter, int row_count, const double* eta,
                                   const double* y, const double* weight, double* target) {
  const auto family = make_family<Family>(parameter);
  for (int row = 0; row < row_count; row += lane_count) {
    const Batch violation =
        family.compute_separation_violation(load_batch(eta + row), load_batch(y + row));
    store_batch(target + row, xsimd::select(load_batch(weight + row) > Batch(0),
                                            load_batch(target + row) * violation, Batch(0)));
  }
}

template <class Family, auto method, class... Arguments>
double call_scalar_method(double parameter, Arguments... arguments) {
  return (make_family<Family>(parameter).*method)(arguments...);
}

template <class Family>
constexpr FamilyKernels family_kernels{
    .name = Family::name,
    .has_constant_information = Family::has_constant_information,
    .compute_derivatives = compute_derivatives<Family>,
    .sum_saturated_log_likelihood = sum_saturated_log_likelihood<Family>,
    .compute_mean = map_predictor<Family, &Family::compute_mean>,
    .compute_variance = map_predictor<Family, &Family::compute_variance>,
    .multiply_separation_violation = multiply_separation_violation<Family>,
    .compute_log_information = call_scalar_method<Family, &Family::compute_log_information, double>,
    .compute_log_information_slope =
        call_scalar_method<Family, &Family::compute_log_information_slope, double>,
    .find_max_information_predictor =
        call_scalar_method<Family, &Family::find_max_information_predictor, double, double>,
};

}  // namespace
}  // namespace iboss
