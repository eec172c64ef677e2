// Factorizations, dispersion scans and the lasso.
#include "bindings/bindings.hpp"
#include "fit/factorization.hpp"
#include "fit/lasso.hpp"
#include "fit/sparse_lasso.hpp"
#include "scan/dispersion.hpp"

namespace iboss::bindings {

namespace {

void bind_sparse_lasso(py::module_& module) {
  module.def(
      "solve_sparse_lasso_path",
      [](const IndexArray& column_starts, const IndexArray& rows, const Vector& values,
         const Vector& y, const Vector& weights, bool intercept, const Vector& alphas,
         const IndexArray& folds, int thread_count) {
        const SparseLassoData data{
            to_span(column_starts), to_span(rows), values, y, weights, intercept};
        const auto fold_indices = to_span(folds);
        const SparseLassoPath path = compute_without_gil(
            [&] { return solve_sparse_lasso_path(data, alphas, fold_indices, thread_count); });
        return std::tuple(path.slopes, path.intercepts, path.errors, path.converged);
      },
      "column_starts"_a, "rows"_a, "values"_a, "y"_a, "weights"_a, "intercept"_a, "alphas"_a,
      "folds"_a, "thread_count"_a);
}

}  // namespace

void bind_fit(py::module_& module) {
  bind_sparse_lasso(module);
  py::class_<Factorization>(module, "Factorization")
      .def_readonly("estimable_terms", &Factorization::estimable_terms)
      .def_readonly("inverse_factor", &Factorization::inverse_factor)
      .def_readonly("max_variance_inflation", &Factorization::max_variance_inflation);
  module.def(
      "factor_gram",
      [](const Matrix& gram, bool intercept, double inflation_limit, int thread_count) {
        return compute_without_gil(
            [&] { return factor_gram(gram, intercept, inflation_limit, thread_count); });
      },
      "gram"_a, "intercept"_a, "inflation_limit"_a, "thread_count"_a);
  module.def(
      "factor_qr",
      [](const Matrix& r_factor, const Vector& center, bool intercept, double row_count) {
        return compute_without_gil(
            [&] { return factor_qr(r_factor, center, intercept, row_count); });
      },
      "r_factor"_a, "center"_a, "intercept"_a, "row_count"_a);

  bind_scan_class<ResidualScan>(module, "ResidualScan")
      .def(py::init<Model>(), "model"_a)
      .def_property_readonly("score_sum", &ResidualScan::score_sum)
      .def_property_readonly("information_sum", &ResidualScan::information_sum)
      .def_property_readonly("pearson_sum", &ResidualScan::pearson_sum);
  bind_scan_class<ShapeScan>(module, "ShapeScan")
      .def(py::init<double>(), "exponent"_a)
      .def_property_readonly("log_shapes", [](const ShapeScan&) { return ShapeScan::make_nodes(); })
      .def_property_readonly("counts", &ShapeScan::counts);

  py::class_<LassoLoss>(module, "LassoLoss")
      .def(py::init<FamilySpec, Vector, double>(), "family"_a, "offset"_a, "initial_intercept"_a);
  py::class_<LassoPath>(module, "LassoPath")
      .def_readonly("slopes", &LassoPath::slopes)
      .def_readonly("intercepts", &LassoPath::intercepts)
      .def_readonly("errors", &LassoPath::errors)
      .def_readonly("converged", &LassoPath::converged);
  module.def(
      "solve_lasso_path",
      [](const Eigen::Ref<const Matrix>& x, const Vector& y, const Vector& weights, bool intercept,
         const Vector& alphas, const IndexArray& folds, int thread_count, double l1_ratio,
         const std::optional<LassoLoss>& loss) {
        const auto fold_indices = to_span(folds);
        return compute_without_gil([&] {
          return solve_lasso_path({x, y, weights, intercept}, loss, alphas, l1_ratio, fold_indices,
                                  thread_count);
        });
      },
      "x"_a, "y"_a, "weights"_a, "intercept"_a, "alphas"_a, "folds"_a, "thread_count"_a,
      "l1_ratio"_a = 1.0, "loss"_a = py::none());
}

}  // namespace iboss::bindings
