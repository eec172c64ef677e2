// Random numbers are a stateless function of (seed, row index), so they do not depend on how rows
// are partitioned among threads, batches or machines.
#pragma once

#include <cstdint>
#include <cstring>

namespace iboss {

// These are static because the kernels compile them for wide instruction sets.

constexpr std::uint64_t row_state_step = 0x9e3779b97f4a7c15;
constexpr double uniform_shift = 1 - 0x1p-53;

// The SplitMix64 finalizer. `Bits` is std::uint64_t or a SIMD batch of them.
template <class Bits>
static inline Bits mix_lanes(Bits bits) {
  bits = (bits ^ (bits >> 30)) * Bits(0xbf58476d1ce4e5b9);
  bits = (bits ^ (bits >> 27)) * Bits(0x94d049bb133111eb);
  return bits ^ (bits >> 31);
}

static inline std::uint64_t mix_bits(std::uint64_t bits) { return mix_lanes(bits); }

static inline std::uint64_t make_row_state(std::uint64_t seed, std::int64_t row) {
  return mix_bits(seed) + (std::uint64_t(row) + 1) * row_state_step;
}

// The bits of a double that is uniform on [1, 2).
template <class Bits>
static inline Bits make_uniform_bits(Bits state) {
  return (mix_lanes(state) >> 12) | Bits(0x3ff0000000000000);
}

// Uniform on the open interval (0, 1).
static inline double generate_row_uniform(std::uint64_t seed, std::int64_t row) {
  const std::uint64_t bits = make_uniform_bits(make_row_state(seed, row));
  double value_in_1_to_2;
  std::memcpy(&value_in_1_to_2, &bits, sizeof bits);
  return value_in_1_to_2 - uniform_shift;
}

}  // namespace iboss
