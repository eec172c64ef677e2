// The inner loop of IBOSS, optimized for nearly all values lying between the two thresholds.
#pragma once

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

template <class T, bool is_periodic>
int find_out_of_bounds_impl(const T* values, int count, const T* low, const T* high, int period,
                            std::uint32_t* offsets, const T* next_values) {
  using Values = xsimd::batch<T>;
  constexpr int width = Values::size;
  constexpr int values_per_step = unroll_count * width;
  static_assert(values_per_step <= bounds_check_step);

  const Values scalar_low(*low), scalar_high(*high);
  const int prefetch_distance =
      next_values ? min_int(prefetch_bytes / sizeof(T), count) : prefetch_bytes / sizeof(T);
  int found_count = 0, index = 0, phase = 0;
  for (; index + values_per_step <= count; index += values_per_step) {
    const bool prefetches_next = next_values && index + prefetch_distance >= count;
    const T* prefetch_base = prefetches_next ? next_values : values;
    const int prefetch_index = index + prefetch_distance - (prefetches_next ? count : 0);
    typename Values::batch_bool_type is_inside[unroll_count];
    IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) {
      if (i * width * sizeof(T) % 64 == 0)
        prefetch(prefetch_base, (prefetch_index + i * width) * sizeof(T));
      const Values value = Values::load_unaligned(values + index + i * width);
      const Values lower_bound =
          is_periodic ? Values::load_unaligned(low + phase + i * width) : scalar_low;
      const Values upper_bound =
          is_periodic ? Values::load_unaligned(high + phase + i * width) : scalar_high;
      is_inside[i] = (value > lower_bound) & (value < upper_bound);
    }
    if (!xsimd::all((is_inside[0] & is_inside[1]) & (is_inside[2] & is_inside[3]))) {
      std::uint64_t bits = 0;
      IBOSS_UNROLL for (int i = 0; i < unroll_count; ++i) bits |= (~is_inside[i]).mask()
                                                                  << (i * width);
      for (; bits; bits &= bits - 1) offsets[found_count++] = index + find_lowest_bit(bits);
    }
    if constexpr (is_periodic)
      phase += phase + values_per_step >= period ? values_per_step - period : values_per_step;
  }
  for (; index < count; ++index, phase += is_periodic) {
    if (!(values[index] > low[phase] && values[index] < high[phase]))
      offsets[found_count++] = index;
  }
  return found_count;
}

template <class T>
int find_out_of_bounds(const T* values, int count, const T* low, const T* high, int period,
                       std::uint32_t* offsets, const T* next_values) {
  return period ? find_out_of_bounds_impl<T, true>(values, count, low, high, period, offsets,
                                                   next_values)
                : find_out_of_bounds_impl<T, false>(values, count, low, high, period, offsets,
                                                    next_values);
}

}  // namespace
}  // namespace iboss
