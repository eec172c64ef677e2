// Design searches on a scan's state or on fetched rows. The first `fixed_count` rows of `points`
// always stay in the design.
#include "bindings/bindings.hpp"
#include "select/block_exchange.hpp"
#include "select/box_design.hpp"
#include "select/exchange.hpp"
#include "select/oss.hpp"
#include "select/relaxation.hpp"

namespace iboss::bindings {
namespace {

using MatrixRef = const Eigen::Ref<const Matrix>&;

Matrix compute_unweighted_information(MatrixRef points, int thread_count) {
  return Points(points, thread_count).compute_information(Vector::Ones(points.rows()));
}

Strata check_strata(const IndexArray& strata, Index free_count) {
  if (strata.size() > 0) require_size("strata", strata.size(), free_count);
  return to_span(strata);
}

void check_points(MatrixRef points, Index min_row_count, const DesignCriterion& criterion) {
  require(points.cols() > 0, "points must have at least 1 column");
  require(min_row_count >= 0 && min_row_count <= points.rows(),
          "fixed_count and size must not exceed the row count of points");
  if (criterion.contrast)
    require_size("axis 1 of points", points.cols(), criterion.contrast->cols());
}

}  // namespace

void bind_select(py::module_& module) {
  bind_scan_class<SignPatternScan>(module, "SignPatternScan")
      .def(py::init<Vector, Vector>(), "minimum"_a, "maximum"_a)
      .def(
          "select_orthogonal_rows",
          [](SignPatternScan& scan, std::int64_t k, std::uint64_t tie_seed, int thread_count) {
            return to_array(compute_without_gil(
                [&] { return select_orthogonal_rows(scan, k, {tie_seed}, thread_count); }));
          },
          "k"_a, "tie_seed"_a, "thread_count"_a);

  py::class_<RelaxedDesign>(module, "RelaxedDesign")
      .def_readonly("weights", &RelaxedDesign::weights)
      .def_readonly("scores", &RelaxedDesign::scores)
      .def_readonly("rounding_tolerance", &RelaxedDesign::rounding_tolerance)
      .def_property_readonly("value",
                             [](const RelaxedDesign& design) { return design.evaluation.value; })
      .def("get_score_matrix", [](const RelaxedDesign& design) {
        return compute_without_gil(
            [&] { return compute_lower_triangular_factor(design.evaluation.score_matrix); });
      });

  py::class_<DesignCriterion>(module, "DesignCriterion")
      .def(py::init<std::optional<Matrix>>(), "contrast"_a = py::none())
      .def(
          "compute_value",
          [](const DesignCriterion& criterion, MatrixRef points, int thread_count) {
            check_points(points, 0, criterion);
            const auto evaluation = compute_without_gil([&] {
              return criterion.evaluate(compute_unweighted_information(points, thread_count),
                                        thread_count);
            });
            return evaluation ? evaluation->value : -HUGE_VAL;
          },
          "points"_a, "thread_count"_a)
      .def(
          "solve_relaxation",
          [](const DesignCriterion& criterion, MatrixRef points, Index fixed_count,
             const Vector& weights, double tolerance, const IndexArray& strata, int thread_count,
             double rounding_fraction) {
            check_points(points, fixed_count, criterion);
            require_size("weights", weights.size(), points.rows() - fixed_count);
            const Strata codes = check_strata(strata, weights.size());
            require(std::ranges::is_sorted(codes), "strata must be ascending");
            return compute_without_gil([&] {
              return solve_relaxation(
                  Points(points.bottomRows(weights.size()), thread_count),
                  compute_unweighted_information(points.topRows(fixed_count), thread_count),
                  criterion, weights, tolerance, codes, rounding_fraction);
            });
          },
          "points"_a, "fixed_count"_a, "weights"_a, "tolerance"_a, "strata"_a, "thread_count"_a,
          "rounding_fraction"_a = 0.0)
      .def(
          "exchange_rows",
          [](const DesignCriterion& criterion, MatrixRef points, Index fixed_count, Index size,
             bool use_best_swap, std::int64_t max_pass_count, const IndexArray& strata,
             int thread_count) {
            require(fixed_count >= 0 && size >= 0, "fixed_count and size must be non-negative");
            check_points(points, fixed_count + size, criterion);
            const Strata codes = check_strata(strata, points.rows() - fixed_count);
            return to_array(compute_without_gil([&] {
              return exchange_rows(
                  points.bottomRows(points.rows() - fixed_count), size,
                  compute_unweighted_information(points.topRows(fixed_count), thread_count),
                  criterion, use_best_swap ? SwapRule::best : SwapRule::first, max_pass_count,
                  codes, thread_count);
            }));
          },
          "points"_a, "fixed_count"_a, "size"_a, "use_best_swap"_a, "max_pass_count"_a, "strata"_a,
          "thread_count"_a);

  module.def(
      "exchange_blocks",
      [](MatrixRef points, Index fixed_count, Index size, double min_gain, int thread_count) {
        require(fixed_count >= 0 && size >= 0, "fixed_count and size must be non-negative");
        check_points(points, fixed_count + size, {});
        return to_array(compute_without_gil([&] {
          return exchange_blocks(
              points.bottomRows(points.rows() - fixed_count), size,
              compute_unweighted_information(points.topRows(fixed_count), thread_count), min_gain,
              thread_count);
        }));
      },
      "points"_a, "fixed_count"_a, "size"_a, "min_gain"_a, "thread_count"_a);

  module.def(
      "compute_box_design",
      [](FamilySpec family, const Vector& coefficients, bool intercept, int thread_count) {
        return compute_without_gil(
            [&] { return compute_box_design(family, coefficients, intercept, thread_count); });
      },
      "family"_a, "coefficients"_a, "intercept"_a, "thread_count"_a);
}

}  // namespace iboss::bindings
