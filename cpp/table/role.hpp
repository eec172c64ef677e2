// The non-covariate columns of a table. To add a role, add an enumerator and a row of
// role_properties: binding, validation, slicing, gathering and tile loading follow from them.
#pragma once

namespace iboss {

enum class Role { response, weight, frequency, offset, exposure, first_group, second_group };

// The finite values that a role accepts.
enum class Domain {
  real,
  weight,  // non-negative; zero removes the row from weighted sums
  positive,
};

struct RoleProperties {
  const char* name;
  Domain domain;
};

// Indexed by Role.
constexpr RoleProperties role_properties[] = {
    {"response", Domain::real},     {"weight", Domain::weight},     {"frequency", Domain::weight},
    {"offset", Domain::real},       {"exposure", Domain::positive}, {"first_group", Domain::real},
    {"second_group", Domain::real},
};

}  // namespace iboss
