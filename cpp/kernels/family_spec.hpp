#pragma once

#include <string_view>

#include "kernels/kernels.hpp"

namespace iboss {

// A response family with its link, and the value of its parameter if it has one.
class FamilySpec {
 public:
  FamilySpec() = default;
  // Throws std::invalid_argument unless `name` is in kernels/families/registry.hpp.
  FamilySpec(std::string_view name, double parameter);

  const char* name() const { return get_functions().name; }
  double parameter() const { return parameter_; }

  // The only dispatch on the family: its functions at the current SIMD level.
  const FamilyKernels& get_functions() const { return get_kernels().families[index_]; }

 private:
  int index_ = 0;
  double parameter_ = 0;
};

}  // namespace iboss
