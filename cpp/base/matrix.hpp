// Eigen is compiled for the baseline instruction set only, so it is for small dense operations.
// Work proportional to the row count belongs in kernels/, and cubic work in algebra/.
#pragma once

#include <Eigen/Core>

namespace iboss {

using Index = Eigen::Index;
using Vector = Eigen::VectorXd;
using Matrix = Eigen::MatrixXd;

}  // namespace iboss
