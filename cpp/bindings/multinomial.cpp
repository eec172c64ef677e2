// Multinomial models and their scans.
#include "scan/multinomial.hpp"

#include "bindings/bindings.hpp"

namespace iboss::bindings {
namespace {

void bind_class_models(py::module_& module) {
  module.def(
      "select_class",
      [](Model model, int class_index) {
        require(0 <= class_index && class_index <= model.predictor_count(),
                "class_index must be from 0 to predictor_count");
        model.reduction.class_index = class_index;
        return model;
      },
      "model"_a, "class_index"_a);
  module.def(
      "scale_classes",
      [](Model model, Vector class_scales) {
        require_size("class_scales", class_scales.size(), model.predictor_count() + 1);
        model.reduction.class_scales = std::move(class_scales);
        return model;
      },
      "model"_a, "class_scales"_a);
  module.def(
      "predict_probabilities",
      [](const Model& model, const BoundTable& table, int thread_count) {
        ColumnMajorArray values(
            {py::ssize_t(table.row_count), py::ssize_t(model.predictor_count() + 1)});
        double* data = values.mutable_data();
        run_without_gil([&] { predict_probabilities(table, model, data, thread_count); });
        return values;
      },
      "model"_a, "table"_a, "thread_count"_a);
}

}  // namespace

void bind_multinomial(py::module_& module) {
  bind_class_models(module);

  bind_scan_class<MultinomialScan>(module, "MultinomialScan")
      .def(py::init([](const Model& model, bool with_hessian, const std::optional<Matrix>& basis,
                       const std::optional<Vector>& scales) {
             return std::make_unique<MultinomialScan>(
                 model, with_hessian,
                 basis ? std::optional(Projector(model.center, *basis)) : std::nullopt,
                 scales ? std::optional(HessianSubsampling{scales->cwiseAbs2()}) : std::nullopt);
           }),
           "model"_a, "with_hessian"_a = false, "basis"_a = py::none(),
           "subsampling_scales"_a = py::none())
      .def_property_readonly("loss", &MultinomialScan::loss)
      .def_property_readonly("observation_count", &MultinomialScan::observation_count)
      .def_property_readonly("negative_gradient", &MultinomialScan::negative_gradient)
      .def("get_hessian", &MultinomialScan::get_hessian);

  bind_scan_class<MultinomialMeatScan>(module, "MultinomialMeatScan")
      .def(py::init([](const Model& model, const Matrix& whitening, int exponent, bool is_bounded) {
             return std::make_unique<MultinomialMeatScan>(model, Projector(model.center, whitening),
                                                          exponent, is_bounded);
           }),
           "model"_a, "whitening"_a, "exponent"_a, "is_bounded"_a)
      .def_property_readonly("max_leverage", &MultinomialMeatScan::max_leverage)
      .def("get_meat", &MultinomialMeatScan::get_meat);

  bind_scan_class<ClassWeightScan>(module, "ClassWeightScan")
      .def(py::init<int>(), "class_count"_a)
      .def_property_readonly("weights", &ClassWeightScan::weights);
}

}  // namespace iboss::bindings
