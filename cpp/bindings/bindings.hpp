// Helpers for the binding files, of which there is one per directory of cpp/. No other directory
// depends on Python.
#pragma once

#include <pybind11/eigen.h>
#include <pybind11/numpy.h>
#include <pybind11/pybind11.h>
#include <pybind11/stl.h>

#include <exception>
#include <span>

#include "scan/row_set.hpp"
#include "scan/scan.hpp"

namespace iboss::bindings {

namespace py = pybind11;
using namespace pybind11::literals;

using IndexArray = py::array_t<std::int64_t, py::array::c_style>;
using ColumnMajorArray = py::array_t<double, py::array::f_style>;

// A TableView that holds references to its arrays.
struct BoundTable : TableView {
  std::vector<py::array> owners;
};

inline std::span<const std::int64_t> to_span(const IndexArray& values) {
  return {values.data(), std::size_t(values.size())};
}

inline IndexArray to_array(const RowIndices& rows) {
  return IndexArray(std::ssize(rows), rows.data());
}

// These return their argument as the core's type, or throw ValueError.
std::vector<const TableView*> check_same_columns(const std::vector<const BoundTable*>& tables);
std::span<const std::int64_t> check_subset(const TableView& table, const IndexArray& offsets);

// Not a scope guard: when the interpreter exits, a daemon thread terminates inside
// PyEval_RestoreThread, which would abort the process if that ran in a destructor.
template <class Task>
void run_without_gil(Task task) {
  std::exception_ptr error;
  PyThreadState* state = PyEval_SaveThread();
  try {
    task();
  } catch (...) {
    error = std::current_exception();
  }
  PyEval_RestoreThread(state);
  if (error) std::rethrow_exception(error);
}

template <class Task>
auto compute_without_gil(Task task) {
  std::optional<decltype(task())> result;
  run_without_gil([&] { result.emplace(task()); });
  return std::move(*result);
}

// The pickle methods of a type that has `serialize`.
template <class T>
auto make_pickler() {
  return py::pickle(
      [](T& value) {
        Archive archive;
        value.serialize(archive);
        return py::bytes(archive.bytes());
      },
      [](const py::bytes& bytes) {
        Archive archive(bytes);
        auto value = std::make_unique<T>();
        value->serialize(archive);
        return value;
      });
}

// Declares a picklable subclass of Scan.
template <class ScanType>
auto bind_scan_class(py::module_& module, const char* name) {
  return py::class_<ScanType, Scan>(module, name).def(make_pickler<ScanType>());
}

void bind_base(py::module_& module);
void bind_kernels(py::module_& module);
void bind_algebra(py::module_& module);
void bind_table(py::module_& module);
void bind_grouping(py::module_& module);
void bind_scan(py::module_& module);
void bind_tails(py::module_& module);
void bind_inference(py::module_& module);
void bind_multinomial(py::module_& module);
void bind_quantile(py::module_& module);
void bind_fit(py::module_& module);
void bind_select(py::module_& module);
void bind_spread(py::module_& module);
void bind_energy(py::module_& module);

}  // namespace iboss::bindings
