#pragma once

#include <cstdint>
#include <vector>

#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

// The norm to which a vector of this size is scaled, so that its rounding has a valid norm.
double compute_quantization_norm(Index size);

// Packs the roundings of two values as in quantized_kernels.hpp.
inline std::int32_t round_to_pair(double first, double second) {
  const auto round_value = [](double value) {
    return std::uint32_t(std::int32_t(value + 65536.5)) & 0xffff;
  };
  return std::int32_t(round_value(first) | round_value(second) << 16);
}

// Estimates or bounds |matrix z|^2 for z = (1, x - center) from int16 products, at about a third of
// the cost of a Projector. The error grows with the condition number of the matrix, after its
// columns are scaled to unit norm.
class QuantizedProjector {
 public:
  using Workspace = Buffer<std::int32_t>;

  // `transposed` is (1 + center.size()) x output count. With is_bounding, the results are upper
  // bounds on those of a Projector, and the construction has a cubic cost.
  QuantizedProjector(Vector center, Matrix transposed, bool is_bounding);

  // False if the scales of the columns are so extreme that squares may underflow or overflow.
  bool is_valid() const { return is_valid_; }

  // The norms that the other functions need, at a cost that is linear in the column count.
  void compute_scaled_norms(Tile x, double* squared_norms) const;
  // With is_bounding, |matrix z|^2 is at most this times the scaled norm.
  double max_norm_ratio() const { return max_norm_ratio_; }
  void estimate_norms(Tile x, const double* squared_norms, Workspace& workspace, double* out,
                      MemoryRange next_read = {}) const;

 private:
  void quantize_outputs(const Matrix& outputs, Matrix* errors);

  Vector center_, term_scales_, squared_scales_;
  double row_norm_, max_norm_ratio_ = 0;
  bool is_valid_;
  std::vector<std::int32_t> panels_;
  std::vector<int> pair_counts_;
  std::vector<float> output_scales_;
  ErrorAllowance allowance_;
};

}  // namespace iboss
