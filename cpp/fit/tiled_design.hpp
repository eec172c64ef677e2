// A design matrix in cache-sized tiles, with the products that an iterative solver needs.
#pragma once

#include <functional>
#include <vector>

#include "base/matrix.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

// Consecutive tiles form parts, which threads visit independently. The parts do not depend on the
// thread count, so neither does a sum that is accumulated by part.
class TiledDesign {
 public:
  static constexpr int max_tile_row_count = 256;

  // Rows `begin` to `begin + count` of the design. `tile` pads them with rows of zeros.
  struct Rows {
    Tile tile;
    Index begin, count;
  };

  // One value for each row of a tile, padding included.
  using Values = Eigen::Array<double, max_tile_row_count, 1>;

  // `design` must outlive this object.
  TiledDesign(const Eigen::Ref<const Matrix>& design, int thread_count);

  int part_count() const { return int(parts_.size()); }
  // Calls visit(rows, part) on every tile.
  void for_each_tile(const std::function<void(const Rows&, int)>& visit) const;

  // out = design coefficients
  void multiply(const Rows& rows, const Vector& coefficients, Values& out) const;
  // These add to the part's sums, and overwrite the padding of their last argument.
  void add_gradient(const Rows& rows, int part, Values& values);
  void add_gram(const Rows& rows, int part, Values& weights);
  // These return design' values and design' diag(weights) design, and reset the sums.
  Vector take_gradient();
  Matrix take_gram();

 private:
  // The kernels prepend a constant term, so both sums start with an unused one.
  struct Part {
    Vector gradient;
    Matrix gram, weighted_rows;
  };

  Vector center_;  // zeros
  Matrix last_rows_;
  std::vector<Rows> tiles_;
  std::vector<Part> parts_;
  Workers workers_;
};

}  // namespace iboss
