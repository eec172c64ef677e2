// SIMD levels and response families.
#include "bindings/bindings.hpp"
#include "kernels/family_spec.hpp"

namespace iboss::bindings {

void bind_kernels(py::module_& module) {
  module.def("get_simd_levels", [] {
    std::vector<std::string> names;
    for (auto level = get_available_kernels(); *level; ++level) names.emplace_back((*level)->name);
    return names;
  });
  module.def("get_simd_level", [] { return get_kernels().name; });
  module.def(
      "set_simd_level", [](const std::string& name) { return set_kernels(name.c_str()); },
      "name"_a);

  py::class_<FamilySpec>(module, "FamilySpec")
      .def(py::init<std::string_view, double>(), "name"_a, "parameter"_a = 0.0)
      .def_property_readonly("name", &FamilySpec::name)
      .def_property_readonly("parameter", &FamilySpec::parameter)
      .def("__reduce__", [](const FamilySpec& family) {
        return py::make_tuple(py::type::of<FamilySpec>(),
                              py::make_tuple(family.name(), family.parameter()));
      });
}

}  // namespace iboss::bindings
