// Dense matrix products.
#include "algebra/product.hpp"
#include "bindings/bindings.hpp"

namespace iboss::bindings {
namespace {

using StridedArray = py::array_t<double, 0>;

Operand to_operand(const StridedArray& array) {
  constexpr py::ssize_t item_size = sizeof(double);
  require(
      array.ndim() == 2 && array.strides(0) % item_size == 0 && array.strides(1) % item_size == 0,
      "a matrix operand must be 2-dimensional, with strides that are multiples of 8 bytes");
  return {array.data(), array.shape(0), array.shape(1), array.strides(0) / item_size,
          array.strides(1) / item_size};
}

}  // namespace

void bind_algebra(py::module_& module) {
  module.def(
      "multiply_matrices",
      [](const StridedArray& left, const StridedArray& right, int thread_count) {
        return compute_without_gil([=, a = to_operand(left), b = to_operand(right)] {
          return multiply_matrices(a, b, thread_count);
        });
      },
      "left"_a, "right"_a, "thread_count"_a);
  module.def(
      "multiply_symmetric",
      [](const StridedArray& left, const StridedArray& right, int thread_count) {
        return compute_without_gil([=, a = to_operand(left), b = to_operand(right)] {
          return multiply_symmetric(a, b, thread_count);
        });
      },
      "left"_a, "right"_a, "thread_count"_a);
  module.def(
      "compute_gram",
      [](const StridedArray& root, int thread_count) {
        return compute_without_gil(
            [=, a = to_operand(root)] { return compute_gram(a, thread_count); });
      },
      "root"_a, "thread_count"_a);
}

}  // namespace iboss::bindings
