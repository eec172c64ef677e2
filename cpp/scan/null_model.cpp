#include "scan/null_model.hpp"

#include <algorithm>

#include "base/matrix.hpp"

namespace iboss {

void NullModelScan::add_rows(int row_count, const double* offset, const double* y,
                             const double* weight) {
  RowValues eta, score, information;
  std::fill_n(eta.values, row_count, intercept_);
  if (offset) get_kernels().add_scaled(row_count, 1, offset, eta);
  sums_.loss += family_.get_functions().compute_derivatives(family_.parameter(), row_count, eta, y,
                                                            weight, true, score, information);
  sums_.score += Vector::Map(score, row_count).sum();
  sums_.information += Vector::Map(information, row_count).sum();
}

void NullModelScan::update(Block& block) {
  const int row_count = block.padded_row_count();
  const double *y = block.response(), *weight = block.weight();
  const double weight_sum = Vector::Map(weight, row_count).sum();
  const double response_sum = Vector::Map(weight, row_count).dot(Vector::Map(y, row_count));
  sums_.weight += weight_sum;
  sums_.response += response_sum;
  sums_.saturated_log_likelihood += family_.get_functions().sum_saturated_log_likelihood(
      family_.parameter(), row_count, y, weight, block.frequency());

  RowValues labels;
  if (block.offset() || !get_kernels().encode_labels(y, row_count, 0, 1, labels))
    return add_rows(row_count, block.offset(), y, weight);
  // Without an offset, the rows of a binary response collapse into two.
  const double outcomes[row_group_size] = {0, 1};
  const double totals[row_group_size] = {weight_sum - response_sum, response_sum};
  add_rows(row_group_size, nullptr, outcomes, totals);
}

void NullModelScan::merge(Scan& other) {
  const NullModelScan& source = cast_for_merge(*this, other);
  require(intercept_ == source.intercept_, "merged scans must have the same intercept");
  sums_.loss += source.sums_.loss;
  sums_.score += source.sums_.score;
  sums_.information += source.sums_.information;
  sums_.weight += source.sums_.weight;
  sums_.response += source.sums_.response;
  sums_.saturated_log_likelihood += source.sums_.saturated_log_likelihood;
}

// A difference of losses is linear in y, so it equals that of one row with the mean response,
// whose loss is zero at the best intercept.
double NullModelScan::compute_minimum_loss() const {
  const double y[row_group_size] = {sums_.response / sums_.weight};
  const double weight[row_group_size] = {sums_.weight};
  NullModelScan mean_row(family_, intercept_);
  mean_row.add_rows(row_group_size, nullptr, y, weight);
  return sums_.loss - mean_row.sums_.loss;
}

}  // namespace iboss
