// Partitions of weighted points into boxes, by splits at the mean of the most variable column.
// Unlike a median, the mean separates the two values of an indicator and isolates outliers.
#pragma once

#include <cstdint>
#include <span>
#include <utility>
#include <vector>

#include "base/matrix.hpp"

namespace iboss {

// Row-major float32 points with positive weights. Rows are zero-padded to a multiple of 4 values.
class WeightedPoints {
 public:
  // Column j is (columns[j] - its mean) * scales[j]. Each column has weights.size() values.
  WeightedPoints(std::span<const double* const> columns, const Vector& scales,
                 const Vector& weights);

  std::int64_t count() const { return std::ssize(weights_); }
  int column_count() const { return column_count_; }
  std::span<const float> get_point(std::int64_t index) const {
    return {values_.data() + index * stride_, std::size_t(column_count_)};
  }
  // The weights have a mean of 1.
  float get_weight(std::int64_t index) const { return weights_[index]; }

 private:
  int column_count_, stride_;
  std::vector<float> values_, weights_;
};

// Point indices in ascending order.
using Members = std::span<std::uint32_t>;

// A nonempty set of points with its weighted moments.
struct PointCell {
  PointCell(const WeightedPoints& points, Members cell_members);

  Members members;
  double weight = 0;
  std::vector<float> mean;
  double variance = 0;  // summed over the columns
  int widest_column = 0;
};

// Reorders the members, of which there are at least 2, into two cells.
std::pair<PointCell, PointCell> split_cell(const WeightedPoints& points, const PointCell& cell);

// Splits the cell with the greatest weight times standard deviation, until there are cell_count
// cells or each has identical points.
std::vector<PointCell> quantize_cell(const WeightedPoints& points, PointCell root,
                                     std::int64_t cell_count);

}  // namespace iboss
