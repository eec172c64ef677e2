// Selection and measurement by energy distance.
#include "select/energy.hpp"

#include <numeric>

#include "bindings/bindings.hpp"
#include "select/distance_sums.hpp"
#include "select/projection_histograms.hpp"
#include "select/twinning.hpp"

namespace iboss::bindings {
namespace {

using MatrixRef = const Eigen::Ref<const Matrix>&;
using Column = py::array_t<double, py::array::c_style>;

void check_point_count(std::int64_t count) {
  require(count > 0 && count <= UINT32_MAX, "the point count must be from 1 to 2^32 - 1");
}

IndexArray select_by_energy(const std::vector<Column>& columns, const Vector& scales,
                            const Vector& weights, std::int64_t fixed_count, std::int64_t k,
                            std::int64_t max_block_size, std::int64_t pool_ratio,
                            std::int64_t cell_ratio, int exchange_pass_count, int thread_count) {
  check_point_count(weights.size());
  require(!columns.empty(), "columns must not be empty");
  require_size("scales", scales.size(), std::ssize(columns));
  require(0 <= fixed_count && fixed_count <= k && k <= weights.size(),
          "k must be from fixed_count to the point count");
  require(std::min({max_block_size, pool_ratio, cell_ratio, std::int64_t(thread_count)}) > 0,
          "max_block_size, pool_ratio, cell_ratio and thread_count must be positive");
  std::vector<const double*> values;
  for (const Column& column : columns) {
    require_size("each column", column.size(), weights.size());
    values.push_back(column.data());
  }
  return to_array(compute_without_gil([&] {
    return select_energy_points(WeightedPoints(values, scales, weights), fixed_count, k,
                                {max_block_size, pool_ratio, cell_ratio, exchange_pass_count},
                                thread_count);
  }));
}

IndexArray select_by_twinning(MatrixRef points, const IndexArray& starts,
                              const IndexArray& group_sizes, int thread_count) {
  check_point_count(points.rows());
  const auto start_span = to_span(starts), sizes = to_span(group_sizes);
  require(!start_span.empty() && start_span.size() <= sizes.size(),
          "starts must have from 1 to len(group_sizes) values");
  require(std::ranges::min(start_span) >= 0 && std::ranges::max(start_span) < points.rows(),
          "starts must be rows of points");
  require(std::ranges::min(sizes) > 0, "group_sizes must be positive");
  require_size("axis 0 of points", points.rows(), std::reduce(sizes.begin(), sizes.end()));
  require(points.cols() > 0 && (points.array().abs() < 1e30).all(),
          "points must have a column, and values below 1e30");
  return to_array(compute_without_gil(
      [&] { return select_twin_points(points, start_span, sizes, thread_count); }));
}

Vector sum_weighted_distances(MatrixRef points, MatrixRef references, const Vector& weights,
                              int thread_count) {
  require_size("axis 1 of references", references.cols(), points.cols());
  require_size("weights", weights.size(), references.rows());
  return compute_without_gil([&]() -> Vector {
    ReferenceSet<double> reference_set;
    Vector row;
    for (Index i = 0; i < references.rows(); ++i) {
      row = references.row(i);
      reference_set.append({row.data(), std::size_t(row.size())}, weights[i]);
    }
    const PackedPoints<double> packed(points.rows(), int(points.cols()), std::cref(points));
    return Vector::Map(sum_distances(packed, reference_set, thread_count).data(), points.rows());
  });
}

}  // namespace

void bind_energy(py::module_& module) {
  module.def("select_energy_points", select_by_energy, "columns"_a, "scales"_a, "weights"_a,
             "fixed_count"_a, "k"_a, "max_block_size"_a, "pool_ratio"_a, "cell_ratio"_a,
             "exchange_pass_count"_a, "thread_count"_a);
  module.def("select_twin_points", select_by_twinning, "points"_a, "starts"_a, "group_sizes"_a,
             "thread_count"_a);
  module.def("sum_distances", sum_weighted_distances, "points"_a, "references"_a, "weights"_a,
             "thread_count"_a);

  bind_scan_class<ProjectionHistogramScan>(module, "ProjectionHistogramScan")
      .def(py::init<Vector, Matrix, int, int>(), "center"_a, "directions"_a, "octave_count"_a,
           "resolution_bits"_a)
      .def_property_readonly("weights", &ProjectionHistogramScan::weights)
      .def("compute_knots", &ProjectionHistogramScan::compute_knots);
}

}  // namespace iboss::bindings
