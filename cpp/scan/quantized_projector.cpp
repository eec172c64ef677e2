// With the terms scaled so that the matrix B has unit columns, let B = Q + E and m z = w + e, where
// Q and w are the roundings and |m z| <= row_norm. Then m B z = Q w + E w + B e, so
//
//   |B z| <= (|Q w| + |E| max_quantized_norm + |B| sqrt(term count) / 2) / m
//
// in spectral norms. Q w is exact, except for the float32 sum of its squares.
#include "scan/quantized_projector.hpp"

#include <algorithm>
#include <cmath>

#include "algebra/product.hpp"

namespace iboss {
namespace {

constexpr double max_term_scale = 1e100;
// Keeps the squares of the outputs above the subnormal range of float32.
constexpr double min_output_norm = 1e-6;
// Covers all float64 rounding errors, both here and in a Projector, for up to 1e5 terms.
constexpr double rounding_margin = 1 + 1e-5;

// Gershgorin's bound on the spectral norm.
double bound_spectral_norm(const Matrix& transposed) {
  const Matrix gram = compute_gram(transposed.transpose(), 1);
  return rounding_margin * std::sqrt(gram.cwiseAbs().colwise().sum().maxCoeff());
}

}  // namespace

double compute_quantization_norm(Index size) {
  return max_quantized_norm - 1 - std::sqrt(double(size)) / 2;
}

QuantizedProjector::QuantizedProjector(Vector center, Matrix transposed, bool is_bounding)
    : center_(std::move(center)), row_norm_(compute_quantization_norm(transposed.rows())) {
  Vector magnitudes = squared_scales_ = Vector::Zero(transposed.rows());
  for (const auto& output : transposed.colwise()) {
    squared_scales_ += output.cwiseAbs2();
    magnitudes += output.cwiseAbs();
  }
  term_scales_ = squared_scales_.cwiseSqrt();
  const auto scales = term_scales_.array();
  is_valid_ =
      (magnitudes.array() == 0 || (scales > 1 / max_term_scale && scales < max_term_scale)).all();
  if (!is_valid_) return;
  const Eigen::ArrayXd inverse_scales = (scales > 0).select(1 / scales, 0);
  transposed.array().colwise() *= inverse_scales;
  if (!is_bounding) {
    quantize_outputs(transposed, nullptr);
    return;
  }
  Matrix errors = transposed;
  quantize_outputs(transposed, &errors);
  const double matrix_norm = bound_spectral_norm(transposed);
  max_norm_ratio_ = matrix_norm * matrix_norm;
  allowance_.factor = 1 + 0x1p-23 * double(transposed.cols() + 8);
  allowance_.slope = rounding_margin *
                     (bound_spectral_norm(errors) * max_quantized_norm +
                      matrix_norm * (std::sqrt(double(transposed.rows())) / 2 + 1)) /
                     row_norm_;
}

// Subtracts the rounded outputs from `errors`, unless that is null.
void QuantizedProjector::quantize_outputs(const Matrix& outputs, Matrix* errors) {
  for (Index first = 0; first < outputs.cols(); first += quantized_panel_size) {
    const auto panel =
        outputs.middleCols(first, std::min<Index>(quantized_panel_size, outputs.cols() - first));
    Index length = panel.rows();
    while (length > 0 && panel.row(length - 1).isZero(0)) --length;
    const std::size_t start = panels_.size();
    panels_.resize(start + quantized_panel_size * pair_counts_.emplace_back(int(length + 1) / 2));
    output_scales_.resize(first + quantized_panel_size);
    for (Index index = 0; index < panel.cols(); ++index) {
      const auto output = panel.col(index).head(length);
      const float scale = float(std::max(output.norm(), min_output_norm) / row_norm_);
      output_scales_[first + index] = scale;
      const double multiplier = 1.0 / scale;
      for (Index term = 0; term < length; term += 2) {
        const bool has_second = term + 1 < length;
        const std::int32_t pair = round_to_pair(output[term] * multiplier,
                                                has_second ? output[term + 1] * multiplier : 0);
        panels_[start + term / 2 * quantized_panel_size + index] = pair;
        if (!errors) continue;
        (*errors)(term, first + index) -= double(scale) * std::int16_t(pair);
        if (has_second) (*errors)(term + 1, first + index) -= double(scale) * (pair >> 16);
      }
    }
  }
}

void QuantizedProjector::compute_scaled_norms(Tile x, double* squared_norms) const {
  constexpr double min_squared_norm = 1e-200;  // exceeds the terms that underflow
  get_kernels().compute_squared_norms(x, center_.data(), squared_scales_[0] + min_squared_norm,
                                      squared_scales_.data() + 1, squared_norms);
}

void QuantizedProjector::estimate_norms(Tile x, const double* squared_norms, Workspace& workspace,
                                        double* out, MemoryRange next_read) const {
  get_kernels().quantized.estimate_projected_norms(
      x,
      {panels_.data(), pair_counts_.data(), int(pair_counts_.size()), output_scales_.data(),
       center_.data(), term_scales_.data(), row_norm_},
      squared_norms, allowance_,
      workspace.reserve(std::size_t(quantized_group_size) * (1 + x.column_count / 2)), out,
      next_read);
}

}  // namespace iboss
