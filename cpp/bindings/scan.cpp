// Passes, models, row scores and scans.
#include "bindings/bindings.hpp"
#include "scan/derivatives.hpp"
#include "scan/evaluate.hpp"
#include "scan/exact_residuals.hpp"
#include "scan/extreme_rows.hpp"
#include "scan/moments.hpp"
#include "scan/ranking.hpp"
#include "scan/uniform_sample.hpp"

namespace iboss::bindings {
namespace {

void bind_passes(py::module_& module) {
  py::class_<Scan>(module, "Scan")
      .def("clone_empty", &Scan::clone_empty)
      .def("merge", &Scan::merge, "other"_a)
      .def(
          "get_candidate_rows",
          [](const Scan& scan, std::int64_t from_row) {
            RowIndices rows;
            scan.append_candidate_rows(rows);
            std::erase_if(rows, [&](std::int64_t row) { return row < from_row; });
            return to_array(rows);
          },
          "from_row"_a = 0);

  module.def(
      "run_pass",
      [](const std::vector<const BoundTable*>& bound_tables, const std::vector<Scan*>& scans,
         int thread_count) {
        const auto tables = check_same_columns(bound_tables);
        return compute_without_gil([&] { return run_pass(tables, scans, thread_count); });
      },
      "tables"_a, "scans"_a, "thread_count"_a);
  module.def(
      "run_subset_pass",
      [](const BoundTable& table,
         const std::vector<std::pair<IndexArray, std::vector<Scan*>>>& pairs, int thread_count) {
        std::vector<SubsetJob> jobs;
        for (const auto& [offsets, scans] : pairs)
          jobs.push_back({check_subset(table, offsets), scans});
        run_without_gil([&] { run_subset_pass(table, jobs, thread_count); });
      },
      "table"_a, "jobs"_a, "thread_count"_a);
}

// Returns the (row_count, output_count) array that a function of scan/evaluate.hpp writes.
template <auto evaluate, int output_count, class Evaluator>
ColumnMajorArray evaluate_to_array(const Evaluator& evaluator, const BoundTable& table,
                                   int thread_count) {
  ColumnMajorArray values({py::ssize_t(table.row_count), py::ssize_t(output_count)});
  double* data = values.mutable_data();
  run_without_gil([&] { evaluate(table, evaluator, data, thread_count); });
  return values;
}

void bind_evaluation(py::module_& module) {
  py::class_<Model>(module, "Model")
      .def(py::init<FamilySpec, Vector, Vector>(), "family"_a, "center"_a, "coefficients"_a)
      .def_readonly("family", &Model::family)
      .def_readonly("center", &Model::center)
      .def_readonly("coefficients", &Model::coefficients)
      .def_property_readonly("predictor_count", &Model::predictor_count)
      .def("compute_row_derivatives", &evaluate_to_array<compute_row_derivatives, 3, Model>,
           "table"_a, "thread_count"_a)
      .def("predict_mean", &evaluate_to_array<predict_mean, 1, Model>, "table"_a, "thread_count"_a)
      .def("compute_variance", &evaluate_to_array<compute_variance, 1, Model>, "table"_a,
           "thread_count"_a);

  module.def(
      "project_rows",
      [](const BoundTable& table, Vector center, const Matrix& matrix, int thread_count) {
        const Projector projector(std::move(center), matrix);
        ColumnMajorArray values({py::ssize_t(table.row_count), py::ssize_t(matrix.rows())});
        double* data = values.mutable_data();
        run_without_gil([&] { project_rows(table, projector, data, thread_count); });
        return values;
      },
      "table"_a, "center"_a, "matrix"_a, "thread_count"_a);

  py::enum_<RowFactor>(module, "RowFactor")
      .value("one", RowFactor::one)
      .value("information_weight", RowFactor::information_weight)
      .value("squared_score", RowFactor::squared_score)
      .value("separation_violation", RowFactor::separation_violation);

  py::class_<Score>(module, "Score")
      .def(py::init([](Model model, RowFactor factor, const std::optional<Matrix>& matrix,
                       const std::optional<Vector>& scales, double score_floor) {
             Score score{factor, std::move(model), std::nullopt, {}, score_floor};
             if (matrix) score.projector.emplace(score.model.center, *matrix);
             if (scales) {
               require_size("scales", scales->size(), score.column_count() + 1);
               score.squared_scales = scales->cwiseAbs2();
             }
             return score;
           }),
           "model"_a, "factor"_a, py::kw_only(), "matrix"_a = py::none(), "scales"_a = py::none(),
           "score_floor"_a = 0.0)
      .def("evaluate", &evaluate_to_array<evaluate_scores, 1, Score>, "table"_a, "thread_count"_a);
}

IndexArray to_index_array(const std::vector<int>& values) {
  return to_array(RowIndices(values.begin(), values.end()));
}

void bind_sum_scans(py::module_& module) {
  bind_scan_class<MomentScan>(module, "MomentScan")
      .def(py::init<int>(), "column_count"_a)
      .def_property_readonly("weight_sum", &MomentScan::weight_sum)
      .def_property_readonly("row_count", &MomentScan::row_count)
      .def_property_readonly("mean", &MomentScan::mean)
      .def_property_readonly("variance", &MomentScan::variance)
      .def_property_readonly("minimum", &MomentScan::minimum)
      .def_property_readonly("maximum", &MomentScan::maximum);

  py::class_<ColumnLayout>(module, "ColumnLayout")
      .def_property_readonly("dense_count",
                             [](const ColumnLayout& layout) { return layout.dense_columns.size(); })
      .def_property_readonly(
          "corner_terms",
          [](const ColumnLayout& layout) { return to_index_array(layout.corner_terms); })
      .def_property_readonly("diagonal_terms", [](const ColumnLayout& layout) {
        return to_index_array(layout.diagonal_terms);
      });

  py::class_<BorderedMatrix>(module, "BorderedMatrix")
      .def(py::init([](const ColumnLayout& layout, Matrix corner, Matrix border, Vector diagonal) {
             for (const Index size : {corner.rows(), corner.cols(), border.rows()})
               require_size("corner and axis 0 of border", size, std::ssize(layout.corner_terms));
             for (const Index size : {border.cols(), diagonal.size()})
               require_size("diagonal and axis 1 of border", size,
                            std::ssize(layout.diagonal_terms));
             return BorderedMatrix{layout, std::move(corner), std::move(border),
                                   std::move(diagonal)};
           }),
           "layout"_a, "corner"_a, "border"_a, "diagonal"_a)
      .def_readonly("layout", &BorderedMatrix::layout)
      .def_readonly("corner", &BorderedMatrix::corner)
      .def_readonly("border", &BorderedMatrix::border)
      .def_readonly("diagonal", &BorderedMatrix::diagonal)
      .def("to_centered_matrix", &BorderedMatrix::to_centered_matrix, "center"_a);

  py::enum_<HessianForm>(module, "HessianForm")
      .value("gram", HessianForm::gram)
      .value("qr", HessianForm::qr);

  bind_scan_class<DerivativeScan>(module, "DerivativeScan")
      .def(py::init([](Model model, std::optional<HessianForm> hessian_form,
                       const std::optional<Vector>& scales, std::uint64_t seed,
                       const std::optional<Vector>& single_scales, int single_interval) {
             return std::make_unique<DerivativeScan>(
                 std::move(model), hessian_form,
                 scales ? std::optional(HessianSubsampling{scales->cwiseAbs2(), seed})
                        : std::nullopt,
                 single_scales, single_interval);
           }),
           "model"_a, "hessian_form"_a = py::none(), "subsampling_scales"_a = py::none(),
           "seed"_a = 0, "single_scales"_a = py::none(), "single_interval"_a = 1)
      .def_property_readonly("loss", &DerivativeScan::loss)
      .def_property_readonly("observation_count", &DerivativeScan::observation_count)
      .def_property_readonly("negative_gradient", &DerivativeScan::negative_gradient)
      .def("get_hessian", &DerivativeScan::get_hessian)
      .def("get_bordered_hessian", &DerivativeScan::get_bordered_hessian);

  bind_scan_class<ExactResidualScan>(module, "ExactResidualScan")
      .def(py::init<Vector>(), "params"_a)
      .def_property_readonly("sum_of_squares", &ExactResidualScan::sum_of_squares)
      .def("get_negative_gradient", &ExactResidualScan::get_negative_gradient, "center"_a);
}

void bind_extreme_rows(py::module_& module) {
  py::class_<TailTransform>(module, "TailTransform")
      .def(py::init([](Model model, std::optional<std::pair<double, double>> band) {
             TailTransform transform{std::move(model), std::nullopt};
             if (band) transform.band = {band->first, band->second};
             return transform;
           }),
           "model"_a, "band"_a = py::none());

  bind_scan_class<ExtremeRowsScan>(module, "ExtremeRowsScan")
      .def(py::init([](const std::vector<std::int64_t>& depths, std::uint64_t seed,
                       bool ties_by_position, const IndexArray& excluded,
                       std::optional<TailTransform> transform,
                       std::optional<std::int64_t> total_quota) {
             return std::make_unique<ExtremeRowsScan>(depths, TieOrder{seed, ties_by_position},
                                                      RowSet(to_span(excluded)),
                                                      std::move(transform), total_quota);
           }),
           "depths"_a, "seed"_a, "ties_by_position"_a, "excluded"_a, "transform"_a = py::none(),
           "total_quota"_a = py::none())
      .def("get_varying_columns", &ExtremeRowsScan::get_varying_columns)
      .def(
          "select_rows",
          [](const ExtremeRowsScan& scan, const std::vector<std::int64_t>& quotas, bool exclusive) {
            const auto selection =
                compute_without_gil([&] { return scan.select_rows(quotas, exclusive); });
            return py::make_tuple(to_array(selection.rows), selection.completed_tail_count);
          },
          "quotas"_a, "exclusive"_a);
}

void bind_uniform_sample(py::module_& module) {
  bind_scan_class<UniformSampleScan>(module, "UniformSampleScan")
      .def(py::init([](std::int64_t size, std::uint64_t seed, const IndexArray& excluded,
                       bool by_class) {
             return std::make_unique<UniformSampleScan>(size, seed, RowSet(to_span(excluded)),
                                                        by_class);
           }),
           "size"_a, "seed"_a, "excluded"_a, "by_class"_a = false)
      .def(
          "get_rows",
          [](const UniformSampleScan& scan, bool include_zero_weights) {
            return to_array(scan.get_rows(include_zero_weights));
          },
          "include_zero_weights"_a = false)
      .def(
          "get_class_rows",
          [](UniformSampleScan& scan, bool nonzero) {
            return to_array(scan.get_class_rows(nonzero));
          },
          "nonzero"_a)
      .def_property_readonly("row_count", &UniformSampleScan::row_count)
      .def_property_readonly("nonzero_count", &UniformSampleScan::nonzero_count);

  module.def(
      "generate_uniforms",
      [](std::uint64_t seed, const IndexArray& rows) {
        ColumnMajorArray variates(rows.size());
        std::ranges::transform(to_span(rows), variates.mutable_data(),
                               [=](std::int64_t row) { return generate_row_uniform(seed, row); });
        return variates;
      },
      "seed"_a, "rows"_a);
}

py::tuple to_rows_and_scores(const std::vector<Entry>& entries) {
  ColumnMajorArray scores(std::ssize(entries));
  std::ranges::transform(entries, scores.mutable_data(), &Entry::score);
  return py::make_tuple(to_array(get_row_indices(entries)), scores);
}

void bind_ranking(py::module_& module) {
  py::class_<PrioritySampling>(module, "PrioritySampling")
      .def(py::init<std::int64_t, std::uint64_t, bool, double, double>(), "count"_a, "seed"_a,
           "use_square_root"_a = false, "slope"_a = 1.0, "offset"_a = 0.0);

  bind_scan_class<RankingScan>(module, "RankingScan")
      .def(py::init([](Score score, const IndexArray& excluded, std::int64_t top_count,
                       std::uint64_t tie_seed, std::optional<PrioritySampling> sampling) {
             return std::make_unique<RankingScan>(std::move(score), top_count, TieOrder{tie_seed},
                                                  sampling.value_or(PrioritySampling{}),
                                                  RowSet(to_span(excluded)));
           }),
           "score"_a, "excluded"_a, py::kw_only(), "top_count"_a = 0, "tie_seed"_a = 0,
           "sampling"_a = py::none())
      .def("set_min_top_score", &RankingScan::set_min_top_score, "score"_a)
      .def("get_top_rows",
           [](RankingScan& scan) { return to_rows_and_scores(scan.get_top_entries()); })
      .def("get_sampled_rows",
           [](RankingScan& scan) { return to_rows_and_scores(scan.get_sampled_entries()); });
}

}  // namespace

void bind_scan(py::module_& module) {
  bind_passes(module);
  bind_evaluation(module);
  bind_sum_scans(module);
  bind_extreme_rows(module);
  bind_uniform_sample(module);
  bind_ranking(module);
}

}  // namespace iboss::bindings
