#include "table/column.hpp"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>

namespace iboss {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

template <class T, class RowGetter>
void convert_values_as(const Column& column, RowGetter get_row, int count, double* out) {
  const auto convert_all = [&, data = column.data, stride = column.stride](auto reorder_bytes) {
    for (int i = 0; i < count; ++i) {
      char bytes[sizeof(T)];
      std::memcpy(bytes, data + get_row(i) * stride, sizeof(T));
      reorder_bytes(bytes);
      T value;
      std::memcpy(&value, bytes, sizeof(T));
      out[i] = to_double(value);
    }
  };
  if (column.is_byte_swapped) {
    convert_all([](char* bytes) { std::reverse(bytes, bytes + sizeof(T)); });
  } else {
    convert_all([](char*) {});
  }
}

template <class RowGetter>
void convert_values(const Column& column, RowGetter get_row, int count, double* out) {
  const auto convert_as = [&]<class T>(T) { convert_values_as<T>(column, get_row, count, out); };
  // clang-format off
  switch (column.dtype) {
    case Dtype::float16: convert_as(Half{}); break;
    case Dtype::float32: convert_as(0.0f); break;
    case Dtype::float64: convert_as(0.0); break;
    case Dtype::long_double: convert_as(0.0L); break;
    case Dtype::boolean: convert_as(Boolean{}); break;
    case Dtype::int8: convert_as(std::int8_t{}); break;
    case Dtype::int16: convert_as(std::int16_t{}); break;
    case Dtype::int32: convert_as(std::int32_t{}); break;
    case Dtype::int64: convert_as(std::int64_t{}); break;
    case Dtype::uint8: convert_as(std::uint8_t{}); break;
    case Dtype::uint16: convert_as(std::uint16_t{}); break;
    case Dtype::uint32: convert_as(std::uint32_t{}); break;
    case Dtype::uint64: convert_as(std::uint64_t{}); break;
  }
  // clang-format on
  if (!column.mask) return;
  for (int i = 0; i < count; ++i) {
    if (column.mask[get_row(i) * column.mask_stride]) out[i] = not_a_number;
  }
}

}  // namespace

bool are_all_finite(double* values, int count) {
  return get_kernels().loaders[int(Dtype::float64)].load_column(values, count, values);
}

bool Column::read_values(std::int64_t first_row, int count, double* out) const {
  if (is_plain() && !mask && stride == loader().item_size) {
    return loader().load_column(data + first_row * stride, count, out);
  }
  convert_values(*this, [first_row](int i) { return first_row + i; }, count, out);
  const bool is_always_finite = dtype >= Dtype::boolean && !mask;
  return is_always_finite || are_all_finite(out, count);
}

void Column::gather_values(const std::int64_t* rows, int count, double* out) const {
  convert_values(*this, [rows](int i) { return rows[i]; }, count, out);
}

}  // namespace iboss
