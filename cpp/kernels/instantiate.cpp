// Compiled once per instruction set. Everything except the Kernels table has internal linkage, and
// must not call inline library code that could be emitted as a shared symbol.
#include "kernels/families/registry.hpp"
#include "kernels/kernels.hpp"
#include "kernels/loops/columns.hpp"
#include "kernels/loops/compensated.hpp"
#include "kernels/loops/distances.hpp"
#include "kernels/loops/load.hpp"
#include "kernels/loops/out_of_bounds.hpp"
#include "kernels/loops/products.hpp"
#include "kernels/loops/quantized.hpp"
#include "kernels/loops/rows.hpp"
#include "kernels/loops/scatter.hpp"
#include "kernels/loops/signs.hpp"
#include "kernels/loops/single_gram.hpp"
#include "kernels/loops/softmax.hpp"

#define IBOSS_JOIN(level, suffix) level##suffix
#define IBOSS_TABLE(level) IBOSS_JOIN(level, _kernels)
#define IBOSS_QUOTE(level) #level
#define IBOSS_NAME(level) IBOSS_QUOTE(level)

namespace iboss {

extern const Kernels IBOSS_TABLE(IBOSS_LEVEL);
constinit const Kernels IBOSS_TABLE(IBOSS_LEVEL) = {
    .name = IBOSS_NAME(IBOSS_LEVEL),
    .loaders = {loader<Half>,
                loader<float>,
                loader<double>,
                {},
                loader<Boolean>,
                loader<std::int8_t>,
                loader<std::int16_t>,
                loader<std::int32_t>,
                loader<std::int64_t>,
                loader<std::uint8_t>,
                loader<std::uint16_t>,
                loader<std::uint32_t>,
                loader<std::uint64_t>},
    .float64_bounds = {find_out_of_bounds<double>},
    .float32_bounds = {find_out_of_bounds<float>},
    .families = families,
    .family_count = int(std::extent_v<decltype(families)>),
    .distances = distance_kernels,
    .softmax = softmax_kernels,
    .quantized = quantized_kernels,
    .generate_uniforms = generate_uniforms,
    .compute_priorities = compute_priorities,
    .encode_labels = encode_labels,
    .add_column_sums = add_column_sums,
    .compute_linear_predictor = compute_linear_predictor,
    .compute_squared_norms = compute_squared_norms,
    .add_cross_products = add_cross_products,
    .scatter_cross_products = scatter_cross_products,
    .add_scaled = add_scaled,
    .multiply_values = multiply_values,
    .divide_values = divide_values,
    .add_logarithms = add_logarithms,
    .add_exact_cross_products = add_exact_cross_products,
    .compute_weighted_design = compute_weighted_design,
    .add_gram = add_gram,
    .add_single_gram = add_single_gram,
    .add_product = add_product,
    .add_strip = add_strip,
    .add_householder = add_householder,
    .project_tile = project_tile,
    .compute_sign_patterns = compute_sign_patterns,
    .add_sign_losses = add_sign_losses,
};

}  // namespace iboss
