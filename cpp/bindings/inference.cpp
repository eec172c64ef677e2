// The scans behind covariances and fit statistics.
#include <unordered_map>

#include "bindings/bindings.hpp"
#include "scan/cluster_sums.hpp"
#include "scan/meat.hpp"
#include "scan/null_model.hpp"

namespace iboss::bindings {
namespace {

void bind_meat(py::module_& module) {
  py::class_<BorderedInverse>(module, "BorderedInverse")
      .def(py::init([](BorderedMatrix elements, Matrix regressions, Vector diagonal_inverse,
                       double leverage_cutoff) {
             require_size("axis 0 of regressions", regressions.rows(), elements.border.rows());
             for (const Index size : {regressions.cols(), diagonal_inverse.size()})
               require_size("diagonal_inverse and axis 1 of regressions", size,
                            elements.diagonal.size());
             return BorderedInverse{std::move(elements), std::move(regressions),
                                    std::move(diagonal_inverse), leverage_cutoff};
           }),
           "elements"_a, "regressions"_a, "diagonal_inverse"_a, "leverage_cutoff"_a);

  bind_scan_class<MeatScan>(module, "MeatScan")
      .def(py::init([](Model model, HessianForm form) {
             return std::make_unique<MeatScan>(std::move(model), form, std::nullopt);
           }),
           "model"_a, "form"_a)
      .def(
          py::init([](const Model& model, HessianForm form, const Matrix& whitening, int exponent) {
            require(exponent == 1 || exponent == 2, "exponent must be 1 or 2");
            return std::make_unique<MeatScan>(
                model, form, LeverageCorrection{{model.center, whitening}, exponent, std::nullopt});
          }),
          "model"_a, "form"_a, "whitening"_a, "exponent"_a)
      .def(py::init([](const Model& model, HessianForm form, const Matrix& whitening,
                       double threshold, const Vector& bound_scales, const Matrix& influence,
                       const std::optional<Vector>& single_scales) {
             const LeverageCorrection::Screening screening{
                 threshold, bound_scales, {model.center, influence}};
             return std::make_unique<MeatScan>(
                 model, form, LeverageCorrection{{model.center, whitening}, 1, screening},
                 single_scales);
           }),
           "model"_a, "form"_a, "whitening"_a, "threshold"_a, "bound_scales"_a, "influence"_a,
           "single_scales"_a = py::none())
      .def(py::init([](const Model& model, const BorderedInverse& inverse, int exponent,
                       std::optional<double> threshold) {
             require(exponent == 1 || exponent == 2, "exponent must be 1 or 2");
             LeverageCorrection correction{{}, exponent, std::nullopt, inverse};
             if (threshold)
               correction.screening = LeverageCorrection::Screening{*threshold, {}, {}};
             return std::make_unique<MeatScan>(model, HessianForm::gram, std::move(correction));
           }),
           "model"_a, "inverse"_a, "exponent"_a, "threshold"_a = py::none())
      .def("get_bordered_meat", &MeatScan::get_bordered_meat)
      .def("get_bordered_model_meat", &MeatScan::get_bordered_model_meat)
      .def("get_meat", &MeatScan::get_meat)
      .def("get_model_meat", &MeatScan::get_model_meat)
      .def_property_readonly("corrected_count", &MeatScan::corrected_count)
      .def_property_readonly("influence_sums", &MeatScan::influence_sums);
}

// Returns the cluster index, level, score sum and information sum of each pair.
py::tuple get_level_sums(const ClusterScan& scan) {
  std::unordered_map<std::uint64_t, std::int64_t> cluster_indices;
  for (const std::uint64_t key : scan.keys()) cluster_indices.emplace(key, cluster_indices.size());
  const auto& pairs = scan.level_sums().pairs();
  RowIndices clusters, levels;
  Vector scores(pairs.size()), information(pairs.size());
  for (const LevelSums::Pair& pair : pairs) {
    scores[std::ssize(levels)] = pair.score;
    information[std::ssize(levels)] = pair.information;
    clusters.push_back(cluster_indices.at(pair.key));
    levels.push_back(pair.level);
  }
  return py::make_tuple(to_array(clusters), to_array(levels), scores, information);
}

void bind_clusters(py::module_& module) {
  py::enum_<Clustering>(module, "Clustering")
      .value("first", Clustering::first)
      .value("second", Clustering::second)
      .value("intersection", Clustering::intersection);

  bind_scan_class<ClusterScan>(module, "ClusterScan")
      .def(py::init<Model, Clustering, std::uint64_t, std::int64_t, std::int64_t,
                    std::optional<ColumnLayout>>(),
           "model"_a, "clustering"_a, "first_key"_a, "max_count"_a, "max_detailed_count"_a,
           "layout"_a = py::none())
      .def("get_level_sums", &get_level_sums)
      .def_property_readonly("cluster_count", &ClusterScan::cluster_count)
      .def_property_readonly("last_key", &ClusterScan::last_key)
      .def_property_readonly("is_detailed", &ClusterScan::is_detailed)
      .def_property_readonly("squared_score_sum", &ClusterScan::squared_score_sum)
      .def("get_sizes", &ClusterScan::get_sizes)
      .def("get_score_sums", &ClusterScan::get_score_sums, "begin"_a, "end"_a)
      .def("get_information_sums", &ClusterScan::get_information_sums)
      .def(
          "transform_score_sums",
          [](ClusterScan& scan, const Matrix& matrix, int thread_count) {
            run_without_gil([&] { scan.transform_score_sums(matrix, thread_count); });
          },
          "matrix"_a, "thread_count"_a);
}

void bind_null_model(py::module_& module) {
  py::class_<NullSums>(module, "NullSums")
      .def_readonly("loss", &NullSums::loss)
      .def_readonly("score", &NullSums::score)
      .def_readonly("information", &NullSums::information)
      .def_readonly("weight", &NullSums::weight)
      .def_readonly("response", &NullSums::response)
      .def_readonly("saturated_log_likelihood", &NullSums::saturated_log_likelihood);

  bind_scan_class<NullModelScan>(module, "NullModelScan")
      .def(py::init<FamilySpec, double>(), "family"_a, "intercept"_a)
      .def_property_readonly("intercept", &NullModelScan::intercept)
      .def_property_readonly("sums", &NullModelScan::sums)
      .def("compute_minimum_loss", &NullModelScan::compute_minimum_loss);
}

}  // namespace

void bind_inference(py::module_& module) {
  bind_meat(module);
  bind_clusters(module);
  bind_null_model(module);
}

}  // namespace iboss::bindings
