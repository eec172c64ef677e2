// Exceptions, signal handling, OpenMP and a small matrix-vector product.
#include "base/parallel.hpp"
#include "bindings/bindings.hpp"

namespace iboss::bindings {
namespace {

unsigned long main_thread_id;

// Python runs signal handlers on its main thread only, so other threads do not acquire the GIL.
bool poll_signals() {
  if (PyThread_get_thread_ident() != main_thread_id) return false;
  py::gil_scoped_acquire gil;
  return PyErr_CheckSignals() != 0;
}

void install_interrupt_hook() {
  main_thread_id =
      py::module_::import("threading").attr("main_thread")().attr("ident").cast<unsigned long>();
  const py::module_ os = py::module_::import("os");
  if (py::hasattr(os, "register_at_fork")) {
    os.attr("register_at_fork")("after_in_child"_a = py::cpp_function(
                                    [] { main_thread_id = PyThread_get_thread_ident(); }));
  }
  set_interrupt_hook(poll_signals);
}

void register_exceptions(py::module_& module) {
  static py::handle error_type =
      py::exception<InvalidCellError>(module, "InvalidCellError").release();
  py::register_local_exception_translator([](std::exception_ptr thrown) {
    try {
      if (thrown) std::rethrow_exception(thrown);
    } catch (const InvalidCellError& error) {
      py::set_error(error_type, py::make_tuple(error.row, error.column, error.value));
    } catch (const Interrupted&) {
    }
  });
}

// For small operands of any layout, on which the overhead of a call is the whole cost.
py::array_t<double> multiply_vector(const py::array_t<double>& matrix,
                                    const py::array_t<double>& vector) {
  const auto left = matrix.unchecked<2>();
  const auto right = vector.unchecked<1>();
  require_size("vector", right.shape(0), left.shape(1));
  py::array_t<double> product(left.shape(0));
  double* out = product.mutable_data();
  for (py::ssize_t row = 0; row < left.shape(0); ++row) {
    double sum = 0;
    for (py::ssize_t column = 0; column < left.shape(1); ++column)
      sum += left(row, column) * right(column);
    out[row] = sum;
  }
  return product;
}

}  // namespace

void bind_base(py::module_& module) {
  install_interrupt_hook();
  register_exceptions(module);
  module.def("multiply_vector", multiply_vector, "matrix"_a, "vector"_a);
  module.def("has_openmp", has_openmp);
  module.def("get_openmp_thread_count", get_openmp_thread_count);
}

}  // namespace iboss::bindings
