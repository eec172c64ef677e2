// Spatially balanced sampling.
#include "bindings/bindings.hpp"
#include "select/pivotal_tree.hpp"

namespace iboss::bindings {
namespace {

template <class T>
using RowMajorArray = py::array_t<T, py::array::c_style>;

template <class T>
std::span<const T> get_values(const RowMajorArray<T>& array) {
  return {array.data(), std::size_t(array.size())};
}

}  // namespace

void bind_spread(py::module_& module) {
  module.def(
      "sample_pivotal_tree",
      [](const RowMajorArray<float>& coordinates, const RowMajorArray<double>& probabilities,
         const RowMajorArray<double>& surpluses, std::uint64_t seed) {
        require(coordinates.ndim() == 2, "coordinates must be 2-dimensional");
        const PivotalProblem problem{get_values(coordinates), int(coordinates.shape(1)),
                                     get_values(probabilities), get_values(surpluses), seed};
        return to_array(compute_without_gil([&] { return sample_pivotal_tree(problem); }));
      },
      "coordinates"_a, "probabilities"_a, "surpluses"_a, "seed"_a);
}

}  // namespace iboss::bindings
