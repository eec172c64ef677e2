#include "kernels/family_spec.hpp"

#include <cmath>
#include <stdexcept>
#include <string>

namespace iboss {

FamilySpec::FamilySpec(std::string_view name, double parameter) : parameter_(parameter) {
  if (!std::isfinite(parameter)) {
    throw std::invalid_argument("parameter must be finite; got " + std::to_string(parameter));
  }
  const Kernels& kernels = get_kernels();
  for (index_ = 0; index_ < kernels.family_count; ++index_) {
    if (name == kernels.families[index_].name) return;
  }
  std::string message = "name must be one of ";
  for (int i = 0; i < kernels.family_count; ++i)
    message.append(i ? ", " : "").append(kernels.families[i].name);
  throw std::invalid_argument(message.append("; got '").append(name).append("'"));
}

}  // namespace iboss
