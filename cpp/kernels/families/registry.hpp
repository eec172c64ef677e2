// The list of families. To add one, write its header and add it here.
#pragma once

#include "kernels/families/binomial.hpp"
#include "kernels/families/gamma.hpp"
#include "kernels/families/gaussian.hpp"
#include "kernels/families/negative_binomial.hpp"
#include "kernels/families/poisson.hpp"
#include "kernels/families/probit.hpp"
#include "kernels/families/quantile.hpp"
#include "kernels/families/tweedie.hpp"
#include "kernels/loops/family.hpp"

namespace iboss {
namespace {

constexpr FamilyKernels families[] = {
    family_kernels<Gaussian>,
    family_kernels<Binomial>,
    family_kernels<Poisson>,
    family_kernels<Quantile>,
    family_kernels<Probit<Information::expected>>,
    family_kernels<Probit<Information::observed>>,
    family_kernels<Gamma<Information::expected>>,
    family_kernels<Gamma<Information::observed>>,
    family_kernels<Tweedie<Information::expected>>,
    family_kernels<Tweedie<Information::observed>>,
    family_kernels<NegativeBinomial<Information::expected>>,
    family_kernels<NegativeBinomial<Information::observed>>,
    family_kernels<NegativeBinomialAlpha>,
};

}  // namespace
}  // namespace iboss
