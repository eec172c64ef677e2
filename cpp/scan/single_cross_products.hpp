#pragma once

#include <algorithm>
#include <utility>

#include "base/archive.hpp"
#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

// The weighted sum of z z' over rows z = (1, x - center), in float32 within a tile and in float64
// across tiles. `scales` (1 + column_count, positive) must bring the terms of z to the order of 1.
class SingleCrossProducts {
 public:
  SingleCrossProducts() = default;
  SingleCrossProducts(Vector center, Vector scales)
      : center_(std::move(center)), scales_(std::move(scales)) {
    require_size("single_scales", scales_.size(), center_.size() + 1);
    const Index padded_size = round_up(scales_.size(), column_group_size);
    sums_ = Matrix::Zero(padded_size, padded_size);
  }

  const Vector& scales() const { return scales_; }

  // Overwrites `weight`.
  void add_tile(Tile x, double* weight, MemoryRange next_read) {
    const std::ptrdiff_t stride = x.stride + sum_lane_count;
    float* workspace = workspace_.reserve(stride * sums_.cols());
    if (std::exchange(workspace_stride_, stride) != stride)
      std::fill_n(workspace, stride * sums_.cols(), 0.0f);
    get_kernels().add_single_gram(x, center_.data(), scales_.data(), weight, workspace,
                                  sums_.data(), sums_.rows(), next_read);
  }

  void merge(const SingleCrossProducts& other) { sums_ += other.sums_; }

  Matrix get_matrix() const {
    const Index size = scales_.size();
    const Matrix scaled = sums_.topLeftCorner(size, size).selfadjointView<Eigen::Upper>();
    return scaled.cwiseQuotient(scales_ * scales_.transpose());
  }

  void serialize(Archive& archive) { archive(center_, scales_, sums_); }

 private:
  Vector center_, scales_;
  Matrix sums_;  // upper triangle, padded
  Buffer<float> workspace_;
  std::ptrdiff_t workspace_stride_ = 0;
};

}  // namespace iboss
