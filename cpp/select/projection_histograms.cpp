#include "select/projection_histograms.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace iboss {
namespace {

// The bits of a double that is at least 1, less these, are a piecewise linear base-2 logarithm in
// fixed point.
constexpr std::int64_t bits_of_one = std::bit_cast<std::int64_t>(1.0);
constexpr int mantissa_bits = 52;

}  // namespace

ProjectionHistogramScan::ProjectionHistogramScan(Vector center, Matrix directions, int octave_count,
                                                 int resolution_bits)
    : center_(std::move(center)),
      directions_(std::move(directions)),
      octave_count_(octave_count),
      resolution_bits_(resolution_bits) {
  require(center_.size() > 1, "center must have at least 2 values");
  require_size("axis 0 of directions", directions_.rows(), center_.size());
  require(octave_count > 0 && octave_count <= 64, "octave_count must be from 1 to 64");
  require(resolution_bits >= 0 && resolution_bits <= 20, "resolution_bits must be from 0 to 20");
  weights_.setZero(2 * middle_knot() + 1, directions_.cols());
}

void ProjectionHistogramScan::update(Block& block) {
  Tile tile = block.tile();
  ++tile.column_count;  // the response follows the covariates
  const int shift = mantissa_bits - resolution_bits_;
  const std::int64_t max_logarithm = (std::int64_t(octave_count_) << mantissa_bits) - 1;
  const std::int64_t fraction_mask = (std::int64_t(1) << shift) - 1;
  const double fraction_scale = std::ldexp(1.0, -shift), *weight = block.weight();
  RowValues projections;
  for (Index direction = 0; direction < directions_.cols(); ++direction) {
    get_kernels().compute_linear_predictor(tile, center_.data(), 0,
                                           directions_.col(direction).data(), projections);
    double* middle = &weights_(middle_knot(), direction);
    for (int row = 0; row < block.row_count(); ++row) {
      const double z = projections[row];
      const std::int64_t logarithm =
          std::min(std::bit_cast<std::int64_t>(1 + std::abs(z)) - bits_of_one, max_logarithm);
      const std::int64_t sign = std::bit_cast<std::int64_t>(z) >> 63;
      const std::int64_t position = (logarithm ^ sign) - sign;
      const double upper_share = weight[row] * fraction_scale * double(position & fraction_mask);
      middle[position >> shift] += weight[row] - upper_share;
      middle[(position >> shift) + 1] += upper_share;
    }
  }
}

void ProjectionHistogramScan::merge(Scan& other) {
  const Matrix& weights = cast_for_merge(*this, other).weights_;
  require(weights.rows() == weights_.rows() && weights.cols() == weights_.cols(),
          "other must have the same knots and directions");
  weights_ += weights;
}

Vector ProjectionHistogramScan::compute_knots() const {
  Vector knots(weights_.rows());
  for (std::int64_t i = 0; i <= middle_knot(); ++i) {
    const double z = std::bit_cast<double>(bits_of_one + (i << (mantissa_bits - resolution_bits_)));
    knots[middle_knot() - i] = 1 - z;
    knots[middle_knot() + i] = z - 1;
  }
  return knots;
}

}  // namespace iboss
