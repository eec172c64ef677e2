// The kernels of Euclidean distances between points.
#pragma once

#include <cstdint>

namespace iboss {

constexpr int point_group_size = 32;
// The slot count of a tree node is a multiple of this.
constexpr int slot_group_size = 16;

// Points in an array of shape (group_count, column_count, point_group_size). An array with a value
// per point has group_count * point_group_size values.
template <class T>
struct PointGroups {
  const T* data;
  std::int64_t group_count;
  int column_count;
};

// Row-major points, each with a weight.
template <class T>
struct ReferencePoints {
  const T *data, *weights;
  std::int64_t count;
};

// Boxes in arrays of shape (column_count, slot_count). If they are points, `high` is null.
struct BoxSlots {
  const double *low, *high;
  int slot_count;  // at most 64
  int column_count;
};

struct DistanceKernels {
  // sums[i] += the weighted sum of |x_i - reference| over the references
  void (*add_float32_distances)(PointGroups<float> x, ReferencePoints<float> references,
                                double* sums);
  void (*add_float64_distances)(PointGroups<double> x, ReferencePoints<double> references,
                                double* sums);
  // scores[i] += increments[i] - |x_i - added|. Returns the first i with the least
  // scores[i] + penalties[i].
  std::int64_t (*add_point)(PointGroups<float> x, const float* added, const float* increments,
                            const float* penalties, float* scores);
  // scores[i] += |x_i - removed| - |x_i - added|. Returns the same.
  std::int64_t (*swap_points)(PointGroups<float> x, const float* added, const float* removed,
                              const float* penalties, float* scores);
  // Writes the squared distance from `query` to each box, and returns the bit mask of those that
  // are at most `limit`. Every instruction set gives the same values, and the value of a box never
  // exceeds that of a point in it.
  std::uint64_t (*find_near_slots)(BoxSlots boxes, const double* query, double limit,
                                   double* squared_distances);
};

}  // namespace iboss
