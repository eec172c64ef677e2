#include "scan/softmax.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "scan/model.hpp"
#include "scan/scan.hpp"

namespace iboss {
namespace {

using Array = Eigen::ArrayXd;

// Writes the linear predictors to the `probabilities` of the result.
ClassColumns compute_class_predictors(const Model& model, const Block& block) {
  thread_local Buffer<double> workspace;
  const Tile x = block.tile();
  const int class_count = model.predictor_count() + 1;
  const std::ptrdiff_t stride = x.row_count + sum_lane_count, size = class_count * stride;
  double* values = workspace.reserve(3 * size);
  std::fill_n(values, x.row_count, 0.0);
  for (int index = 1; index < class_count; ++index) {
    const double* coefficients = model.coefficients.data() + (index - 1) * (1 + x.column_count);
    get_kernels().compute_linear_predictor(x, model.center.data(), coefficients[0],
                                           coefficients + 1, values + index * stride);
  }
  return {class_count, x.row_count, stride, values, values + size, values + 2 * size};
}

auto get_class_column(const ClassColumns& columns, const double* values, int index) {
  return Array::Map(values + index * columns.stride, columns.row_count);
}

}  // namespace

ClassColumns compute_class_columns(const Model& model, const Block& block, double* loss) {
  const ClassColumns columns = compute_class_predictors(model, block);
  const double sum = get_kernels().softmax.compute_softmax(columns, block.response(),
                                                           loss ? block.weight() : nullptr);
  if (loss) *loss = sum;
  return columns;
}

void compute_information_weight(const ClassColumns& columns, const double* weight, double* out) {
  std::fill_n(out, columns.row_count, 0.0);
  for (int index = 0; index < columns.class_count; ++index)
    get_kernels().add_scaled(columns.row_count, 0.5, columns.variances + index * columns.stride,
                             out);
  get_kernels().multiply_values(columns.row_count, weight, out);
}

double compute_reduced_derivatives(const Model& model, const Block& block, const double* weight,
                                   bool with_loss, double* score, double* information_weight) {
  double loss = 0;
  const ClassColumns columns = compute_class_columns(model, block, with_loss ? &loss : nullptr);
  const auto& [class_index, class_scales] = model.reduction;
  const auto weights = Array::Map(weight, columns.row_count);
  auto scores = Array::Map(score, columns.row_count);
  if (class_index >= 0) {
    scores = weights * get_class_column(columns, columns.scores, class_index);
    Array::Map(information_weight, columns.row_count) =
        weights * get_class_column(columns, columns.variances, class_index);
    return loss;
  }
  scores.setZero();
  for (int index = 0; index < columns.class_count; ++index) {
    const double scale = class_scales.size() > 0 ? class_scales[index] : 1;
    scores += (scale * get_class_column(columns, columns.scores, index)).square();
  }
  scores = weights * (scores / 2).sqrt();
  compute_information_weight(columns, weight, information_weight);
  return loss;
}

void multiply_class_violation(const Model& model, const Block& block, double* target) {
  const ClassColumns columns = compute_class_predictors(model, block);
  const double *y = block.response(), *weight = block.weight();
  for (int row = 0; row < columns.row_count; ++row) {
    double maximum = 0, observed = 0;
    for (int index = 1; index < columns.class_count; ++index) {
      const double predictor = columns.probabilities[index * columns.stride + row];
      maximum = std::max(maximum, predictor);
      observed = y[row] == index ? predictor : observed;
    }
    target[row] = weight[row] > 0 ? target[row] * (maximum - observed) : 0;
  }
}

void predict_probabilities(const TableView& table, const Model& model, double* out,
                           int thread_count) {
  require_size("axis 1 of table", table.column_count(), model.column_count());
  require(!table.subset, "table must not have a subset");
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  std::fill_n(out, table.row_count * (model.predictor_count() + 1), not_a_number);
  const double cost = double(table.row_count) * double(model.coefficients.size() + 50);
  const auto predict_block = [&](Block& block, int) {
    const ClassColumns columns = compute_class_columns(model, block, nullptr);
    for (int index = 0; index < columns.class_count; ++index) {
      double* target = out + index * table.row_count + (block.get_row_index(0) - table.first_row);
      std::copy_n(columns.probabilities + index * columns.stride, block.row_count(), target);
      if (block.usable_count() == block.row_count()) continue;
      for (int row = 0; row < block.row_count(); ++row) {
        if (!block.is_usable(row)) target[row] = not_a_number;
      }
    }
  };
  for_each_block(std::array{&table}, AccessMode::tiled, plan_workers(cost, thread_count),
                 predict_block);
}

}  // namespace iboss
