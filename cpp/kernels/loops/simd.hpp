// Types, constants and helpers shared by the kernels.
#pragma once

#include <xsimd/xsimd.hpp>

#include "kernels/kernels.hpp"

#ifdef __GNUC__
#define IBOSS_UNROLL _Pragma("GCC unroll 32")
#define IBOSS_FLATTEN __attribute__((flatten))
#else
#define IBOSS_UNROLL
#define IBOSS_FLATTEN
#endif

namespace iboss {
namespace {

using Batch = xsimd::batch<double>;
constexpr int lane_count = Batch::size;

// The number of independent accumulators that hides the latency of an addition.
constexpr int unroll_count = 4;
constexpr int step_size = unroll_count * lane_count;
static_assert(row_group_size % step_size == 0);

inline Batch load_batch(const double* source) { return Batch::load_unaligned(source); }
inline void store_batch(double* target, Batch value) { value.store_unaligned(target); }
inline const double* get_column(Tile tile, int column) { return tile.data + column * tile.stride; }
inline int min_int(int a, int b) { return a < b ? a : b; }
// Replaces values that are not positive by 1, for a divisor or the argument of a logarithm.
inline Batch replace_zeros(Batch values) {
  return xsimd::select(values > Batch(0), values, Batch(1));
}

// Lets a kernel skip the tile for a model without slopes or a response.
inline bool are_all_zero(const double* values, int count) {
  for (int i = 0; i < count; ++i) {
    if (values[i] != 0) return false;
  }
  return true;
}

// The prefetch distance for sequential reads.
constexpr int prefetch_bytes = 8192;

inline void prefetch([[maybe_unused]] const void* base, [[maybe_unused]] std::ptrdiff_t bytes) {
#ifdef __GNUC__
  // Uses integer arithmetic, because the address may be outside the array.
  __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(base) + bytes));
#endif
}

// Prefetches a range in step_count equal parts.
class Prefetcher {
 public:
  Prefetcher(MemoryRange range, int step_count)
      : range_(range),
        lines_per_step_(min_int(int(range.byte_count / 64 / (step_count + 1)) + 1, 32)) {}

  void advance() {
    for (int line = 0; line < lines_per_step_ && position_ < range_.byte_count; ++line) {
      prefetch(range_.data, position_);
      position_ += 64;
    }
  }

 private:
  MemoryRange range_;
  int lines_per_step_;
  std::ptrdiff_t position_ = 0;
};

// Prefetches a tile's next_read during a sweep, which calls advance every step_size values.
class TilePrefetcher {
 public:
  explicit TilePrefetcher(const Tile& x)
      : base_(x.next_read.data ? x.next_read.data : x.data),
        step_(x.next_read.byte_count * step_size /
              (std::ptrdiff_t(x.row_count) * x.column_count + 1)) {}

  void advance() {
    IBOSS_UNROLL for (int line = 0; line < line_count; ++line)
        prefetch(base_, position_ + line * step_ / line_count);
    position_ += step_;
  }

 private:
  static constexpr int line_count = (step_size + 15) / 16;

  const void* base_;
  std::ptrdiff_t step_, position_ = 0;
};

inline int find_lowest_bit(std::uint64_t bits) {
#ifdef __GNUC__
  return __builtin_ctzll(bits);
#else
  unsigned long index;
  _BitScanForward64(&index, bits);
  return int(index);
#endif
}

inline double reduce_sum(const Batch (&parts)[unroll_count]) {
  return xsimd::reduce_add((parts[0] + parts[1]) + (parts[2] + parts[3]));
}

}  // namespace
}  // namespace iboss
