// The scans and the solver of quantile regression.
#include "scan/quantile.hpp"

#include "bindings/bindings.hpp"
#include "fit/quantile.hpp"

namespace iboss::bindings {
namespace {

template <class ScanType>
py::tuple get_collected_rows(const ScanType& scan) {
  const auto& [indices, values] = scan.rows();
  return py::make_tuple(to_array(indices), py::array_t<double>(std::ssize(values), values.data()));
}

}  // namespace

void bind_quantile(py::module_& module) {
  bind_scan_class<LeverageSampleScan>(module, "LeverageSampleScan")
      .def(py::init([](const Vector& center, const Matrix& whitening, double uniform_rate,
                       double leverage_rate, std::uint64_t seed) {
             return std::make_unique<LeverageSampleScan>(Projector(center, whitening), uniform_rate,
                                                         leverage_rate, seed);
           }),
           "center"_a, "whitening"_a, "uniform_rate"_a, "leverage_rate"_a, "seed"_a)
      .def("get_rows", &get_collected_rows<LeverageSampleScan>);

  bind_scan_class<QuantileBandScan>(module, "QuantileBandScan")
      .def(py::init([](const Model& model, const Matrix& whitening, double half_width,
                       double jitter, std::uint64_t seed) {
             return std::make_unique<QuantileBandScan>(
                 model, Projector(model.center, whitening),
                 QuantileBandScan::Settings{half_width, jitter, seed});
           }),
           "model"_a, "whitening"_a, "half_width"_a, "jitter"_a, "seed"_a)
      .def("get_rows", &get_collected_rows<QuantileBandScan>)
      .def_property_readonly("sums", &QuantileBandScan::sums);

  bind_scan_class<QuantileDensityScan>(module, "QuantileDensityScan")
      .def(py::init([](const Model& model, const Matrix& whitening, double bandwidth,
                       double pooled_density, double min_leverage, double max_leverage) {
             return std::make_unique<QuantileDensityScan>(
                 model, Projector(model.center, whitening),
                 QuantileDensityScan::Settings{bandwidth, pooled_density, min_leverage,
                                               max_leverage});
           }),
           "model"_a, "whitening"_a, "bandwidth"_a, "pooled_density"_a, "min_leverage"_a,
           "max_leverage"_a)
      .def_property_readonly("matrix", &QuantileDensityScan::matrix)
      .def_property_readonly("density_sum", &QuantileDensityScan::density_sum);

  py::class_<QuantileSolution>(module, "QuantileSolution")
      .def_readonly("coefficients", &QuantileSolution::coefficients)
      .def_readonly("iteration_count", &QuantileSolution::iteration_count)
      .def_readonly("has_converged", &QuantileSolution::has_converged);

  module.def(
      "solve_quantile_program",
      [](const Eigen::Ref<const Matrix>& design, const Vector& response, double quantile,
         int thread_count) {
        return compute_without_gil(
            [&] { return solve_quantile_program(design, response, quantile, thread_count); });
      },
      "design"_a, "response"_a, "quantile"_a, "thread_count"_a);
}

}  // namespace iboss::bindings
