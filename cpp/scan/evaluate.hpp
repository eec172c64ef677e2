// Passes that write values for every row. `out` is column-major with table.row_count rows, and is
// NaN for unusable rows.
#pragma once

#include "scan/score.hpp"

namespace iboss {

// 3 columns: the linear predictor, the score and the information weight, all unweighted.
void compute_row_derivatives(const TableView& table, const Model& model, double* out,
                             int thread_count);
// 1 column: the inverse link of the linear predictor.
void predict_mean(const TableView& table, const Model& model, double* out, int thread_count);
// 1 column: the variance function at the mean.
void compute_variance(const TableView& table, const Model& model, double* out, int thread_count);
// projector.output_count() columns.
void project_rows(const TableView& table, const Projector& projector, double* out,
                  int thread_count);
// 1 column.
void evaluate_scores(const TableView& table, const Score& score, double* out, int thread_count);

}  // namespace iboss
