#include "select/cells.hpp"

#include <algorithm>
#include <cmath>
#include <queue>

#include "base/buffer.hpp"
#include "base/parallel.hpp"

namespace iboss {
namespace {

using Quad = Eigen::Array4f;
// Partial sums in float32 have at most this many terms, and their points stay in the cache.
constexpr std::size_t chunk_size = 128;
// The limits keep weights positive, and sums of squares finite, in float32.
constexpr double min_weight = 1e-30, max_coordinate = 1e12;

}  // namespace

WeightedPoints::WeightedPoints(std::span<const double* const> columns, const Vector& scales,
                               const Vector& weights)
    : column_count_(int(columns.size())),
      stride_(round_up(column_count_, 4)),
      values_(weights.size() * stride_),
      weights_(weights.size()) {
  Eigen::VectorXf::Map(weights_.data(), count()) =
      (weights / weights.mean()).cwiseMax(min_weight).cast<float>();
  Vector center(column_count_);
  for (int column = 0; column < column_count_; ++column)
    center[column] = Vector::Map(columns[column], count()).dot(weights) / weights.sum();
  for (std::int64_t begin = 0; begin < count(); begin += chunk_size) {
    check_interrupt();
    const std::int64_t end = std::min<std::int64_t>(begin + chunk_size, count());
    for (int column = 0; column < column_count_; ++column) {
      for (std::int64_t index = begin; index < end; ++index) {
        const double value = (columns[column][index] - center[column]) * scales[column];
        values_[index * stride_ + column] =
            float(std::clamp(value, -max_coordinate, max_coordinate));
      }
    }
  }
}

PointCell::PointCell(const WeightedPoints& points, Members cell_members)
    : members(cell_members), mean(points.column_count()) {
  const int stride = round_up(points.column_count(), 4);
  // Sums are relative to a member, so that identical points have a variance of exactly 0.
  const float* shift = points.get_point(members[0]).data();
  Eigen::ArrayX2d sums = Eigen::ArrayX2d::Zero(stride, 2);
  for (std::size_t begin = 0; begin < members.size(); begin += chunk_size) {
    const Members chunk = members.subspan(begin, std::min(chunk_size, members.size() - begin));
    for (const std::uint32_t index : chunk) weight += points.get_weight(index);
    for (int column = 0; column < stride; column += 4) {
      const Quad origin = Quad::Map(shift + column);
      Quad sum = Quad::Zero(), squares = Quad::Zero();
      for (const std::uint32_t index : chunk) {
        const Quad difference = Quad::Map(points.get_point(index).data() + column) - origin;
        const Quad weighted = difference * points.get_weight(index);
        sum += weighted;
        squares += weighted * difference;
      }
      sums.col(0).segment<4>(column) += sum.cast<double>();
      sums.col(1).segment<4>(column) += squares.cast<double>();
    }
  }
  sums *= 1 / weight;
  double max_variance = 0;
  for (int column = 0; column < points.column_count(); ++column) {
    mean[column] = float(shift[column] + sums(column, 0));
    const double column_variance =
        std::max(sums(column, 1) - sums(column, 0) * sums(column, 0), 0.0);
    variance += column_variance;
    if (column_variance > max_variance) max_variance = column_variance, widest_column = column;
  }
}

std::pair<PointCell, PointCell> split_cell(const WeightedPoints& points, const PointCell& cell) {
  check_interrupt();
  const Members members = cell.members;
  const float threshold = cell.mean[cell.widest_column];
  // A stable partition without branches.
  Buffer<std::uint32_t> buffer;
  std::uint32_t* upper = buffer.reserve(members.size());
  std::size_t lower_count = 0, upper_count = 0;
  for (const std::uint32_t index : members) {
    const bool is_lower = points.get_point(index)[cell.widest_column] < threshold;
    members[lower_count] = upper[upper_count] = index;
    lower_count += is_lower;
    upper_count += !is_lower;
  }
  std::copy_n(upper, upper_count, members.begin() + lower_count);
  if (lower_count == 0 || upper_count == 0) lower_count = members.size() / 2;
  return {PointCell(points, members.first(lower_count)),
          PointCell(points, members.subspan(lower_count))};
}

std::vector<PointCell> quantize_cell(const WeightedPoints& points, PointCell root,
                                     std::int64_t cell_count) {
  std::vector<PointCell> cells{std::move(root)};
  std::priority_queue<std::pair<double, std::size_t>> queue;
  const auto enqueue = [&](std::size_t index) {
    const PointCell& cell = cells[index];
    if (cell.variance > 0) queue.emplace(cell.weight * std::sqrt(cell.variance), index);
  };
  enqueue(0);
  while (std::ssize(cells) < cell_count && !queue.empty()) {
    const std::size_t index = queue.top().second;
    queue.pop();
    auto [lower, upper] = split_cell(points, cells[index]);
    cells[index] = std::move(lower);
    cells.push_back(std::move(upper));
    enqueue(index);
    enqueue(cells.size() - 1);
  }
  return cells;
}

}  // namespace iboss
