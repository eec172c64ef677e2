#include "scan/evaluate.hpp"

#include <algorithm>
#include <array>
#include <limits>

#include "base/parallel.hpp"
#include "scan/scan.hpp"

namespace iboss {
namespace {

// compute(block, values, workspace) writes output_count columns with a stride of max_tile_rows.
template <class Compute>
void evaluate_rows(const TableView& table, int column_count, int output_count, double row_cost,
                   double* out, int thread_count, Compute compute) {
  require_size("axis 1 of table", table.column_count(), column_count);
  require(!table.subset, "table must not have a subset");
  constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();
  std::fill_n(out, table.row_count * output_count, not_a_number);
  const Workers workers =
      plan_workers((column_count + row_cost) * double(table.row_count), thread_count);
  std::vector<Buffer<double>> results(workers);
  std::vector<Projector::Workspace> workspace(workers);
  for_each_block(std::array{&table}, AccessMode::tiled, workers, [&](Block& block, int worker) {
    double* values = results[worker].reserve(std::size_t(output_count) * max_tile_rows);
    compute(block, values, workspace[worker]);
    for (int output = 0; output < output_count; ++output) {
      double* target = out + output * table.row_count + (block.get_row_index(0) - table.first_row);
      std::copy_n(values + output * max_tile_rows, block.row_count(), target);
      if (block.usable_count() == block.row_count()) continue;
      for (int row = 0; row < block.row_count(); ++row) {
        if (!block.is_usable(row)) target[row] = not_a_number;
      }
    }
  });
}

// Applies one of the family's functions of the linear predictor to every row.
void map_predictor(const TableView& table, const Model& model,
                   FamilyKernels::MapFunction map_values, double* out, int thread_count) {
  evaluate_rows(table, model.column_count(), 1, 0, out, thread_count,
                [&](Block& block, double* values, auto&) {
                  model.compute_predictor(block, values);
                  map_values(model.family.parameter(), block.padded_row_count(), values);
                });
}

}  // namespace

void compute_row_derivatives(const TableView& table, const Model& model, double* out,
                             int thread_count) {
  RowValues ones;
  std::ranges::fill(ones.values, 1.0);
  evaluate_rows(table, model.column_count(), 3, 0, out, thread_count,
                [&](Block& block, double* eta, auto&) {
                  model.compute_predictor(block, eta);
                  if (model.predictor_count() > 1) {
                    compute_reduced_derivatives(model, block, ones, false, eta + max_tile_rows,
                                                eta + 2 * max_tile_rows);
                    return;
                  }
                  model.family.get_functions().compute_derivatives(
                      model.family.parameter(), block.padded_row_count(), eta, block.response(),
                      ones, false, eta + max_tile_rows, eta + 2 * max_tile_rows);
                });
}

void predict_mean(const TableView& table, const Model& model, double* out, int thread_count) {
  map_predictor(table, model, model.family.get_functions().compute_mean, out, thread_count);
}

void compute_variance(const TableView& table, const Model& model, double* out, int thread_count) {
  map_predictor(table, model, model.family.get_functions().compute_variance, out, thread_count);
}

void project_rows(const TableView& table, const Projector& projector, double* out,
                  int thread_count) {
  evaluate_rows(table, projector.column_count(), projector.output_count(), projector.row_cost(),
                out, thread_count,
                [&](Block& block, double* values, Projector::Workspace& workspace) {
                  projector.project_block(block, workspace, nullptr, values, max_tile_rows);
                });
}

void evaluate_scores(const TableView& table, const Score& score, double* out, int thread_count) {
  evaluate_rows(table, score.column_count(), 1, score.row_cost(), out, thread_count,
                [&](Block& block, double* values, Projector::Workspace& workspace) {
                  score.evaluate(block, workspace, values);
                });
}

}  // namespace iboss
