// Kernels for orthogonal subsampling, which uses only a row's norm and its coordinates' signs.
#pragma once

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

using Words = xsimd::batch<std::uint64_t>;

inline void compute_sign_patterns(Tile x, const double* center, const double* scales, double* norms,
                                  std::uint64_t* words, std::ptrdiff_t stride,
                                  MemoryRange next_read) {
  constexpr int batch_count = 2;
  const auto append_bit = [](Words bits, Batch::batch_bool_type is_set) {
    return xsimd::incr_if(bits << 2, xsimd::batch_bool_cast<std::uint64_t>(is_set));
  };
  Prefetcher prefetcher(next_read, x.row_count / (batch_count * lane_count) * x.column_count);
  for (int row = 0; row < x.row_count; row += batch_count * lane_count) {
    Batch norm[batch_count] = {Batch(0), Batch(0)};
    for (int first = 0; first < x.column_count; first += signs_per_word) {
      Words above[batch_count] = {Words(0), Words(0)}, below[batch_count] = {Words(0), Words(0)};
      for (int column = first; column < min_int(first + signs_per_word, x.column_count); ++column) {
        prefetcher.advance();
        IBOSS_UNROLL for (int i = 0; i < batch_count; ++i) {
          const Batch value =
              load_batch(get_column(x, column) + row + i * lane_count) - center[column];
          norm[i] = xsimd::fma(value * scales[column], value, norm[i]);
          above[i] = append_bit(above[i], value > Batch(0));
          below[i] = append_bit(below[i], value < Batch(0));
        }
      }
      IBOSS_UNROLL for (int i = 0; i < batch_count; ++i) {
        (above[i] | (below[i] << 1))
            .store_unaligned(words + first / signs_per_word * stride + row + i * lane_count);
      }
    }
    IBOSS_UNROLL for (int i = 0; i < batch_count; ++i)
        store_batch(norms + row + i * lane_count, norm[i]);
  }
}

// Sums the 2-bit fields of each word. None of the built SIMD levels has a vector popcount.
inline Words sum_bit_fields(Words bits) {
  bits = (bits & Words(0x3333333333333333)) + ((bits >> 2) & Words(0x3333333333333333));
  bits = (bits + (bits >> 4)) & Words(0x0f0f0f0f0f0f0f0f);
#if XSIMD_WITH_AVX512BW
  return _mm512_sad_epu8(bits, Words(0));
#elif XSIMD_WITH_AVX2
  return _mm256_sad_epu8(bits, Words(0));
#else
  bits += bits >> 8;
  bits += bits >> 16;
  return (bits + (bits >> 32)) & Words(0x7f);
#endif
}

// static_word_count is 0 if the word count is known only at run time.
template <int static_word_count>
Interval add_sign_losses_impl(SignPatterns patterns, const std::uint64_t* selected_signs,
                              double base) {
  const int word_count = static_word_count ? static_word_count : patterns.word_count;
  const auto compute_losses = [=](int row) {
    Words mismatch_count(0);
    for (int first = 0; first < word_count; first += 3) {
      Words bit_fields(0);  // each 2-bit field counts up to 3
      for (int word = first; word < min_int(first + 3, word_count); ++word) {
        const Words different_bits =
            Words::load_unaligned(patterns.signs + word * patterns.stride + row) ^
            Words(selected_signs[word]);
        bit_fields += (different_bits | (different_bits >> 1)) & Words(0x5555555555555555);
      }
      mismatch_count += sum_bit_fields(bit_fields);
    }
    // Converts a small integer to a double through the low mantissa bits of 2^52.
    const Batch count =
        xsimd::bitwise_cast<double>(mismatch_count | Words(0x4330000000000000)) - 0x1p52;
    const Batch term = (base - load_batch(patterns.half_norms + row)) - count;
    return load_batch(patterns.losses + row) + term * term;
  };

  Batch minimum(HUGE_VAL), maximum(0);
  int row = 0;
  for (; row + lane_count <= patterns.count; row += lane_count) {
    const Batch loss = compute_losses(row);
    store_batch(patterns.losses + row, loss);
    minimum = min(minimum, loss);
    maximum = max(maximum, loss);
  }
  if (row < patterns.count) {
    constexpr double offsets[] = {0, 1, 2, 3, 4, 5, 6, 7};
    const auto is_in_range = load_batch(offsets) < Batch(patterns.count - row);
    const Batch loss = select(is_in_range, compute_losses(row), Batch(0));
    store_batch(patterns.losses + row, loss);
    minimum = min(minimum, select(is_in_range, loss, minimum));
    maximum = max(maximum, loss);
  }
  return {xsimd::reduce_min(minimum), xsimd::reduce_max(maximum)};
}

inline Interval add_sign_losses(SignPatterns patterns, const std::uint64_t* selected_signs,
                                double base) {
  if (patterns.word_count == 1) return add_sign_losses_impl<1>(patterns, selected_signs, base);
  return patterns.word_count == 2 ? add_sign_losses_impl<2>(patterns, selected_signs, base)
                                  : add_sign_losses_impl<0>(patterns, selected_signs, base);
}

}  // namespace
}  // namespace iboss
