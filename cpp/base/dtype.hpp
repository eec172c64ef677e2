#pragma once

#include <cmath>
#include <cstdint>

namespace iboss {

// The element types of a column. Those from `boolean` on are always finite.
enum class Dtype {
  float16,
  float32,
  float64,
  long_double,
  boolean,
  int8,
  int16,
  int32,
  int64,
  uint8,
  uint16,
  uint32,
  uint64,
};
constexpr int dtype_count = int(Dtype::uint64) + 1;

// Any nonzero byte is true, as in NumPy.
struct Boolean {
  std::uint8_t byte;
};

struct Half {
  std::uint16_t bits;
};

// These are static because the kernels compile them for wide instruction sets.
static inline double to_double(auto value) { return double(value); }
static inline double to_double(Boolean value) { return value.byte != 0; }
static inline double to_double(Half value) {
  const int exponent = (value.bits >> 10) & 31, fraction = value.bits & 1023;
  const double sign = value.bits >> 15 ? -1 : 1;
  if (exponent == 31) return fraction ? NAN : sign * HUGE_VAL;
  const std::int64_t units = exponent ? (1024LL + fraction) << (exponent - 1) : fraction;
  return sign * double(units) * 0x1p-24;
}

}  // namespace iboss
