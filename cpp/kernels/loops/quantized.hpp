// The kernels of quantized_kernels.hpp.
#pragma once

#include "kernels/loops/simd.hpp"

namespace iboss {
namespace {

using PairBatch = xsimd::batch<std::int32_t>;
constexpr int pair_lane_count = PairBatch::size;
constexpr int pair_batch_count = 2 * pair_lane_count <= quantized_group_size ? 2 : 1;
constexpr int pair_step_size = pair_batch_count * pair_lane_count;
using PairSums = PairBatch[quantized_panel_size][pair_batch_count];

// The dot product of the two pairs in each lane.
XSIMD_INLINE PairBatch multiply_pairs(PairBatch a, PairBatch b) {
#if XSIMD_WITH_AVX512BW
  return _mm512_madd_epi16(a, b);
#elif XSIMD_WITH_AVX2
  return _mm256_madd_epi16(a, b);
#elif XSIMD_WITH_SSE2 && !XSIMD_WITH_AVX
  return _mm_madd_epi16(a, b);
#else
  return ((a << 16) >> 16) * ((b << 16) >> 16) + (a >> 16) * (b >> 16);
#endif
}

// Multiplies pair_step_size vectors of a group by a panel.
XSIMD_INLINE void multiply_panel(PairSums& sums, const std::int32_t* group,
                                 const std::int32_t* panel, int pair_count) {
  IBOSS_UNROLL for (int j = 0; j < quantized_panel_size; ++j) {
    IBOSS_UNROLL for (int i = 0; i < pair_batch_count; ++i) sums[j][i] = PairBatch(0);
  }
  for (const std::int32_t* end = panel + pair_count * quantized_panel_size; panel < end;
       panel += quantized_panel_size, group += quantized_group_size) {
    PairBatch values[pair_batch_count];
    IBOSS_UNROLL for (int i = 0; i < pair_batch_count; ++i) values[i] =
        PairBatch::load_unaligned(group + i * pair_lane_count);
    IBOSS_UNROLL for (int j = 0; j < quantized_panel_size; ++j) {
      const PairBatch factor(panel[j]);
      IBOSS_UNROLL for (int i = 0; i < pair_batch_count; ++i) sums[j][i] +=
          multiply_pairs(values[i], factor);
    }
  }
}

// Writes the pairs of pair_lane_count rows of x, from `row` on. Lanes 2 i and 2 i + 1 have the rows
// i and lane_count + i.
inline void quantize_rows(Tile x, int row, const QuantizedProjection& projection,
                          const double* squared_norms, std::int32_t* out) {
  using Bits = xsimd::batch<std::uint64_t>;
  Batch multipliers[2];
  for (int i = 0; i < 2; ++i) {
    multipliers[i] =
        projection.row_norm / xsimd::sqrt(load_batch(squared_norms + row + i * lane_count));
  }
  // Adding 1.5 * 2^52 leaves the nearest integer in the low mantissa bits.
  const auto round_values = [&](Batch values, int i) {
    return xsimd::bitwise_cast<std::uint64_t>(xsimd::fma(values, multipliers[i], Batch(0x1.8p52))) &
           Bits(0xffff);
  };
  const auto round_term = [&](int term) {
    const double* values = get_column(x, term - 1) + row;
    const Batch center(projection.center[term - 1]), scale(projection.term_scales[term]);
    return round_values((load_batch(values) - center) * scale, 0) |
           round_values((load_batch(values + lane_count) - center) * scale, 1) << 32;
  };
  const Batch intercept(projection.term_scales[0]);
  for (int term = 0; term <= x.column_count; term += 2, out += quantized_group_size) {
    Bits pairs =
        term ? round_term(term) : round_values(intercept, 0) | round_values(intercept, 1) << 32;
    if (term < x.column_count) pairs |= round_term(term + 1) << 16;
    xsimd::bitwise_cast<std::int32_t>(pairs).store_unaligned(out);
  }
}

inline void estimate_projected_norms(const Tile& x, const QuantizedProjection& projection,
                                     const double* squared_norms, ErrorAllowance allowance,
                                     std::int32_t* workspace, double* out,
                                     const MemoryRange& next_read) {
  using Floats = xsimd::batch<float>;
  Prefetcher prefetcher(next_read, x.row_count / pair_step_size * projection.panel_count);
  for (int row = 0; row < x.row_count; row += pair_step_size) {
    Floats norms[pair_batch_count];
    IBOSS_UNROLL for (int i = 0; i < pair_batch_count; ++i) {
      quantize_rows(x, row + i * pair_lane_count, projection, squared_norms,
                    workspace + i * pair_lane_count);
      norms[i] = Floats(0);
    }
    const std::int32_t* panel = projection.panels;
    for (int index = 0; index < projection.panel_count; ++index) {
      prefetcher.advance();
      PairSums sums;
      multiply_panel(sums, workspace, panel, projection.pair_counts[index]);
      panel += projection.pair_counts[index] * quantized_panel_size;
      IBOSS_UNROLL for (int j = 0; j < quantized_panel_size; ++j) {
        const Floats scale(projection.output_scales[index * quantized_panel_size + j]);
        IBOSS_UNROLL for (int i = 0; i < pair_batch_count; ++i) {
          const Floats value = xsimd::to_float(sums[j][i]) * scale;
          // Not fused, so that every instruction set gives the same estimate.
          norms[i] += value * value;
        }
      }
    }
    for (int i = 0; i < pair_batch_count; ++i) {
      float lanes[pair_lane_count];
      xsimd::sqrt(norms[i]).store_unaligned(lanes);
      for (int lane = 0; lane < pair_lane_count; ++lane)
        out[row + i * pair_lane_count + lane % 2 * lane_count + lane / 2] = lanes[lane];
    }
  }
  const double factor = allowance.factor / projection.row_norm;
  for (int row = 0; row < x.row_count; row += lane_count) {
    const Batch ratio = load_batch(out + row) * factor + allowance.slope;
    store_batch(out + row, ratio * ratio * load_batch(squared_norms + row));
  }
}

inline void add_quantized_gram(QuantizedOperand left, QuantizedOperand right, int vector_count,
                               int pair_count, double* gram, std::ptrdiff_t stride) {
  for (int row = 0; row < vector_count; row += pair_step_size) {
    const int offset = row % quantized_group_size;
    const std::int32_t* group = left.pairs + std::ptrdiff_t(row - offset) * pair_count + offset;
    for (int column = row - row % quantized_panel_size; column < vector_count;
         column += quantized_panel_size) {
      for (int j = 0; j < quantized_panel_size; ++j) {
        for (int i = 0; i < pair_step_size; i += 8)
          prefetch(gram + (column + j) * stride + row + i, 0);
      }
      PairSums sums;
      multiply_panel(sums, group, right.pairs + std::ptrdiff_t(column) * pair_count, pair_count);
      std::int32_t totals[quantized_panel_size][pair_step_size];
      IBOSS_UNROLL for (int j = 0; j < quantized_panel_size; ++j) {
        IBOSS_UNROLL for (int i = 0; i < pair_batch_count; ++i) sums[j][i].store_unaligned(
            totals[j] + i * pair_lane_count);
      }
      for (int j = 0; j < quantized_panel_size; ++j) {
        double* __restrict target = gram + (column + j) * stride + row;
        const double scale = right.scales[column + j];
        for (int i = 0; i < pair_step_size; ++i)
          target[i] += totals[j][i] * scale * left.scales[row + i];
      }
    }
  }
}

constexpr QuantizedKernels quantized_kernels{estimate_projected_norms, add_quantized_gram};

}  // namespace
}  // namespace iboss
