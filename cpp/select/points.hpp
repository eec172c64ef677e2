#pragma once

#include <functional>

#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

// Quantized products are about 3 times faster, with a relative error of about 1e-4.
enum class Precision { full, quantized };

// A size x dimension matrix of design points, such as whitened rows, stored as consecutive tiles.
class Points {
 public:
  static constexpr int tile_row_count = row_group_size;
  using TileMatrix = Eigen::Map<Eigen::Matrix<double, tile_row_count, Eigen::Dynamic>>;
  using ProductVisitor = std::function<void(Index tile_index, TileMatrix product)>;

  // The values are uninitialized.
  Points(Index size, Index dimension, int thread_count);
  Points(const Eigen::Ref<const Matrix>& rows, int thread_count);
  Points(Points&&) = default;
  Points& operator=(Points&&) = default;

  Index size() const { return size_; }
  Index tile_count() const { return round_up(size_, tile_row_count) / tile_row_count; }
  Index padded_size() const { return tile_count() * tile_row_count; }
  Index dimension() const { return origin_.size(); }
  int thread_count() const { return thread_count_; }

  auto map_point(Index index) const {
    return Vector::Map(get_pointer(index), dimension(), Eigen::InnerStride<tile_row_count>());
  }
  TileMatrix map_tile(Index tile_index) const {
    return {get_pointer(tile_index * tile_row_count), tile_row_count, dimension()};
  }

  // Multiplies the first d columns of the tiles by `directions` (d x m), in one sweep. Several
  // threads may call `visit`, once for each tile.
  void multiply_tiles(IndexRange tiles, const Eigen::Ref<const Matrix>& directions,
                      const ProductVisitor& visit) const;
  // The same, to the rows of `out` (at least as many as the tiles have, x m).
  void write_products(IndexRange tiles, const Eigen::Ref<const Matrix>& directions,
                      Eigen::Ref<Matrix> out) const;
  // Returns |matrix z|^2 for each point z.
  Vector compute_squared_norms(const Matrix& matrix, Precision precision = Precision::full) const;
  // Returns the sum of weight z z' (dimension x dimension), for non-negative weights.
  Matrix compute_information(const Vector& weights, Precision precision = Precision::full) const;

 private:
  Tile get_tile(Index index) const;
  double* get_pointer(Index index) const {
    return data_.data() + index / tile_row_count * tile_row_count * dimension() +
           index % tile_row_count;
  }
  Matrix estimate_information(const Vector& weights) const;

  Index size_;
  Vector origin_;  // zeros, passed to the kernels as the center
  int thread_count_;
  Buffer<double> data_;
};

}  // namespace iboss
