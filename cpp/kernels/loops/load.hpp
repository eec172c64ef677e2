// Conversion of input arrays to tile columns.
#pragma once

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

inline Batch load_batch(const float* source) {
#if XSIMD_WITH_AVX512F
  return _mm512_maskz_cvtps_pd(0xff, _mm256_loadu_ps(source));
#elif XSIMD_WITH_AVX
  return _mm256_cvtps_pd(_mm_loadu_ps(source));
#else
  return Batch::load_unaligned(source);
#endif
}

// The other dtypes. The compiler vectorizes the loop, except for 1-byte types and float16.
template <class T>
Batch load_batch(const T* source) {
#if XSIMD_WITH_AVX512F
  if constexpr (sizeof(T) == 1) {
    __m128i bytes = _mm_loadl_epi64(reinterpret_cast<const __m128i*>(source));
    if (std::is_same_v<T, Boolean>) bytes = _mm_min_epu8(bytes, _mm_set1_epi8(1));
    const __m256i words =
        std::is_signed_v<T> ? _mm256_cvtepi8_epi32(bytes) : _mm256_cvtepu8_epi32(bytes);
    return _mm512_maskz_cvtepi32_pd(0xff, words);
  }
  if constexpr (std::is_same_v<T, Half>) {
    const __m128i halves = _mm_loadu_si128(reinterpret_cast<const __m128i*>(source));
    return _mm512_maskz_cvtps_pd(0xff, _mm256_maskz_cvtph_ps(0xff, halves));
  }
#endif
  double values[lane_count];
  for (int i = 0; i < lane_count; ++i) values[i] = to_double(source[i]);
  return Batch::load_unaligned(values);
}

inline void transpose_batches(Batch (&batches)[lane_count]) {
#if XSIMD_WITH_AVX512F
  // xsimd has no in-register 8 x 8 transpose; three perfect shuffles are equivalent.
  const __m512i low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
  const __m512i high = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
  IBOSS_UNROLL for (int round = 0; round < 3; ++round) {
    Batch shuffled[lane_count];
    IBOSS_UNROLL for (int i = 0; i < 4; ++i) {
      shuffled[2 * i] = _mm512_permutex2var_pd(batches[i], low, batches[i + 4]);
      shuffled[2 * i + 1] = _mm512_permutex2var_pd(batches[i], high, batches[i + 4]);
    }
    IBOSS_UNROLL for (int i = 0; i < lane_count; ++i) batches[i] = shuffled[i];
  }
#else
  xsimd::transpose(batches, batches + lane_count);
#endif
}

// x - x is +0 for a finite x and NaN otherwise, and an OR of the bits keeps a NaN.
inline Batch flag_non_finite(Batch flags, Batch value) { return flags | (value - value); }
inline bool are_flags_clear(Batch flags) { return xsimd::all(flags == Batch(0)); }

template <class T>
bool load_column(const void* bytes, int row_count, double* target) {
  const T* source = static_cast<const T*>(bytes);
  Batch flags(0);
  int row = 0;
  for (; row + lane_count <= row_count; row += lane_count) {
    prefetch(source + row, row_count * sizeof(T));  // the same column of the next tile
    const Batch value = load_batch(source + row);
    flags = flag_non_finite(flags, value);
    store_batch(target + row, value);
  }
  for (; row < row_count; ++row)
    flags = flag_non_finite(flags, Batch(target[row] = to_double(source[row])));
  return are_flags_clear(flags);
}

template <class T>
bool load_rows(const void* bytes, std::ptrdiff_t stride, int row_count, int slot_count,
               double* const* targets) {
  const T* source = static_cast<const T*>(bytes);
  // Hardware prefetchers do not detect interleaved reads of several rows.
  const std::ptrdiff_t row_bytes = stride * sizeof(T);
  const std::ptrdiff_t prefetch_offset =
      (prefetch_bytes / (stride < 0 ? -row_bytes : row_bytes) / 2 + lane_count) * row_bytes;
  Batch flags(0);
  for (int row = 0; row < row_count; row += lane_count) {
    for (int slot = 0; slot < slot_count; slot += lane_count) {
      Batch batches[lane_count];
      IBOSS_UNROLL for (int i = 0; i < lane_count; ++i) {
        const T* values = source + (row + i) * stride + slot;
        prefetch(values, prefetch_offset);
        batches[i] = load_batch(values);
      }
      transpose_batches(batches);
      IBOSS_UNROLL for (int i = 0; i < lane_count; ++i) {
        if (double* target = targets[slot + i]) {
          flags = flag_non_finite(flags, batches[i]);
          store_batch(target + row, batches[i]);
        }
      }
    }
  }
  return are_flags_clear(flags);
}

template <class T>
constexpr Loader loader{sizeof(T), load_column<T>, load_rows<T>};

inline bool encode_labels(const double* labels, int row_count, double zero_label, double one_label,
                          double* out) {
  Batch::batch_bool_type is_known_label(true);
  for (int row = 0; row < row_count; row += lane_count) {
    const Batch label = load_batch(labels + row);
    is_known_label = is_known_label & ((label == Batch(zero_label)) | (label == Batch(one_label)));
    store_batch(out + row, xsimd::select(label == Batch(one_label), Batch(1), Batch(0)));
  }
  return xsimd::all(is_known_label);
}

}  // namespace
}  // namespace iboss
