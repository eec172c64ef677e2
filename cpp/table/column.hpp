#pragma once

#include <cstddef>
#include <cstdint>

#include "base/dtype.hpp"
#include "kernels/kernels.hpp"

namespace iboss {

bool are_all_finite(double* values, int count);

// A non-owning view of a column, with any alignment and any signed stride.
struct Column {
  const char* data = nullptr;
  std::ptrdiff_t stride = 0;  // in bytes
  Dtype dtype = Dtype::float64;
  bool is_byte_swapped = false;
  const char* mask = nullptr;  // a non-zero byte marks a missing value
  std::ptrdiff_t mask_stride = 0;

  const Loader& loader() const { return get_kernels().loaders[int(dtype)]; }
  // True for aligned values in native byte order, which the kernels can load.
  bool is_plain() const {
    const int size = loader().item_size;
    return size && !is_byte_swapped &&
           ((reinterpret_cast<std::uintptr_t>(data) | std::uintptr_t(stride)) & (size - 1)) == 0;
  }
  template <class T>
  const T* get_pointer(std::int64_t row) const {
    return reinterpret_cast<const T*>(data + row * stride);
  }

  // Both write `count` float64 values, with NaN for a masked value. read_values returns whether all
  // are finite.
  bool read_values(std::int64_t first_row, int count, double* out) const;
  void gather_values(const std::int64_t* rows, int count, double* out) const;
};

}  // namespace iboss
