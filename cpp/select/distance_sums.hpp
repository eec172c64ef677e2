// Sums of distances from each of some points to a weighted set.
#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "base/buffer.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

// Points in the layout of PointGroups, padded with zeros.
template <class T>
class PackedPoints {
 public:
  // get_value(point, column) returns a coordinate.
  PackedPoints(std::int64_t count, int column_count, auto get_value)
      : count_(count), column_count_(column_count) {
    std::fill_n(values_.reserve(padded_count() * column_count), padded_count() * column_count, 0);
    for (std::int64_t point = 0; point < count; ++point) {
      const std::int64_t slot = point % point_group_size;
      T* target = values_.data() + (point - slot) * column_count + slot;
      for (int column = 0; column < column_count; ++column)
        target[column * point_group_size] = get_value(point, column);
    }
  }

  std::int64_t count() const { return count_; }
  std::int64_t padded_count() const { return round_up(count_, point_group_size); }
  int column_count() const { return column_count_; }
  // Both bounds are multiples of point_group_size.
  PointGroups<T> get_groups(std::int64_t begin, std::int64_t end) const {
    return {values_.data() + begin * column_count_, (end - begin) / point_group_size,
            column_count_};
  }

 private:
  std::int64_t count_;
  int column_count_;
  Buffer<T> values_;
};

// The storage of ReferencePoints.
template <class T>
struct ReferenceSet {
  std::vector<T> values, weights;

  void append(std::span<const T> point, double weight) {
    values.insert(values.end(), point.begin(), point.end());
    weights.push_back(T(weight));
  }
};

// Returns padded_count() weighted sums, which do not depend on thread_count.
template <class T>
std::vector<double> sum_distances(const PackedPoints<T>& points, const ReferenceSet<T>& references,
                                  int thread_count) {
  const DistanceKernels& kernels = get_kernels().distances;
  const std::int64_t reference_count = std::ssize(references.weights);
  const int column_count = points.column_count();
  // The work between two interrupt checks is bounded for any column count.
  const std::int64_t point_step = 8 * point_group_size;
  const std::int64_t reference_step = round_up((1 << 17) / (column_count + 4) + 1, 64);
  std::vector<double> sums(points.padded_count());
  const Workers workers =
      plan_workers(double(points.count()) * reference_count * column_count / 8, thread_count);
  parallel_for(workers, [&](int worker) {
    const auto [begin, end] =
        get_worker_range(points.padded_count(), worker, workers, point_group_size);
    for (std::int64_t first = 0; first < reference_count; first += reference_step) {
      const ReferencePoints<T> part{references.values.data() + first * column_count,
                                    references.weights.data() + first,
                                    std::min(reference_step, reference_count - first)};
      for (std::int64_t point = begin; point < end; point += point_step) {
        check_interrupt();
        const PointGroups<T> groups = points.get_groups(point, std::min(point + point_step, end));
        if constexpr (std::is_same_v<T, float>) {
          kernels.add_float32_distances(groups, part, &sums[point]);
        } else {
          kernels.add_float64_distances(groups, part, &sums[point]);
        }
      }
    }
  });
  return sums;
}

}  // namespace iboss
