// Distances from many points to a few. They are computed from differences, because the expansion
// into inner products loses the distance between near points.
#pragma once

#include "kernels/distance_kernels.hpp"
#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

// The squared distances from query_count queries to `size` consecutive points of a group.
template <class T, int query_count>
struct SquaredDistances {
  using Values = xsimd::batch<T>;
  static constexpr int lanes = Values::size;
  static constexpr int batch_count = point_group_size / lanes < 4 ? point_group_size / lanes : 4;
  static constexpr int size = batch_count * lanes;

  Values values[query_count][batch_count];

  SquaredDistances(PointGroups<T> x, std::int64_t first, const T* const (&queries)[query_count]) {
    const std::int64_t slot = first % point_group_size;
    const T* source = x.data + (first - slot) * x.column_count + slot;
    IBOSS_UNROLL
    for (int q = 0; q < query_count; ++q) {
      IBOSS_UNROLL
      for (int b = 0; b < batch_count; ++b) values[q][b] = Values(T(0));
    }
    for (int column = 0; column < x.column_count; ++column, source += point_group_size) {
      IBOSS_UNROLL
      for (int b = 0; b < batch_count; ++b) {
        const Values coordinates = Values::load_unaligned(source + b * lanes);
        IBOSS_UNROLL
        for (int q = 0; q < query_count; ++q) {
          const Values difference = coordinates - Values(queries[q][column]);
          values[q][b] = xsimd::fma(difference, difference, values[q][b]);
        }
      }
    }
  }
};

template <class T>
IBOSS_FLATTEN void add_distances(PointGroups<T> x, ReferencePoints<T> references, double* sums) {
  using Distances = SquaredDistances<T, 2>;
  using Values = typename Distances::Values;
  // Short partial sums keep the rounding error of float32 small.
  constexpr int chunk_size = 64;
  for (std::int64_t begin = 0; begin < references.count; begin += chunk_size) {
    const std::int64_t end =
        begin + chunk_size < references.count ? begin + chunk_size : references.count;
    for (std::int64_t first = 0; first < x.group_count * point_group_size;
         first += Distances::size) {
      T partial_sums[Distances::size] = {};
      for (std::int64_t i = begin; i < end; i += 2) {
        const std::int64_t j = i + 1 < end ? i + 1 : i;
        const Distances distances(
            x, first, {references.data + i * x.column_count, references.data + j * x.column_count});
        const Values weights[] = {references.weights[i], j > i ? references.weights[j] : T(0)};
        IBOSS_UNROLL
        for (int b = 0; b < Distances::batch_count; ++b) {
          T* target = partial_sums + b * Distances::lanes;
          Values sum = Values::load_unaligned(target);
          sum = xsimd::fma(xsimd::sqrt(distances.values[0][b]), weights[0], sum);
          xsimd::fma(xsimd::sqrt(distances.values[1][b]), weights[1], sum).store_unaligned(target);
        }
      }
      for (int i = 0; i < Distances::size; ++i) sums[first + i] += partial_sums[i];
    }
  }
}

// With is_swap, `other` is the removed point. Otherwise it has the increments.
template <bool is_swap>
IBOSS_FLATTEN std::int64_t update_scores(PointGroups<float> x, const float* added,
                                         const float* other, const float* penalties,
                                         float* scores) {
  using Distances = SquaredDistances<float, 1 + is_swap>;
  using Values = typename Distances::Values;
  float least = HUGE_VALF;
  std::int64_t least_index = 0;
  for (std::int64_t first = 0; first < x.group_count * point_group_size; first += Distances::size) {
    const Distances distances = [&] {
      if constexpr (is_swap) {
        return Distances(x, first, {added, other});
      } else {
        return Distances(x, first, {added});
      }
    }();
    Values minimum(least);
    IBOSS_UNROLL
    for (int b = 0; b < Distances::batch_count; ++b) {
      const std::int64_t i = first + b * Distances::lanes;
      const Values increment =
          is_swap ? xsimd::sqrt(distances.values[is_swap][b]) : Values::load_unaligned(other + i);
      const Values score =
          Values::load_unaligned(scores + i) + (increment - xsimd::sqrt(distances.values[0][b]));
      score.store_unaligned(scores + i);
      minimum = xsimd::min(minimum, score + Values::load_unaligned(penalties + i));
    }
    if (xsimd::any(minimum < Values(least))) {
      least = xsimd::reduce_min(minimum);
      least_index = first;
    }
  }
  // Only the first point of the best step is known so far.
  for (std::int64_t i = least_index; i < least_index + Distances::size; ++i) {
    if (scores[i] + penalties[i] == least) return i;
  }
  return least_index;
}

template <bool are_points>
std::uint64_t measure_slots(BoxSlots boxes, const double* query, double limit, double* out) {
  constexpr int batch_count = slot_group_size / lane_count;
  std::uint64_t mask = 0;
  for (int first = 0; first < boxes.slot_count; first += slot_group_size) {
    Batch sums[batch_count];
    IBOSS_UNROLL
    for (int b = 0; b < batch_count; ++b) sums[b] = Batch(0.0);
    for (int column = 0; column < boxes.column_count; ++column) {
      const Batch coordinate(query[column]);
      IBOSS_UNROLL
      for (int b = 0; b < batch_count; ++b) {
        const int offset = column * boxes.slot_count + first + b * lane_count;
        Batch nearest = load_batch(boxes.low + offset);
        if constexpr (!are_points)
          nearest = xsimd::max(nearest, xsimd::min(coordinate, load_batch(boxes.high + offset)));
        // Not fused, so that ties are the same on processors without FMA.
        sums[b] += (nearest - coordinate) * (nearest - coordinate);
      }
    }
    IBOSS_UNROLL
    for (int b = 0; b < batch_count; ++b) {
      store_batch(out + first + b * lane_count, sums[b]);
      mask |= std::uint64_t((sums[b] <= Batch(limit)).mask()) << (first + b * lane_count);
    }
  }
  return mask;
}

IBOSS_FLATTEN std::uint64_t find_near_slots(BoxSlots boxes, const double* query, double limit,
                                            double* squared_distances) {
  return boxes.high ? measure_slots<false>(boxes, query, limit, squared_distances)
                    : measure_slots<true>(boxes, query, limit, squared_distances);
}

constexpr DistanceKernels distance_kernels = {
    .add_float32_distances = add_distances<float>,
    .add_float64_distances = add_distances<double>,
    .add_point = update_scores<false>,
    .swap_points = update_scores<true>,
    .find_near_slots = find_near_slots,
};

}  // namespace
}  // namespace iboss
