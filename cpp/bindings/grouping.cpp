// Codes of categorical values, their counts, and the rows of each.
#include "table/grouping.hpp"

#include <bit>
#include <limits>
#include <utility>

#include "bindings/bindings.hpp"

namespace iboss::bindings {
namespace {

// Equal strings share a code. Other objects are never compared, since they may be unhashable, or
// equal to an object with another label, so equal ones may have several codes.
RowIndices factorize_objects(const py::array& values, std::int32_t* codes) {
  require(values.size() <= std::numeric_limits<std::int32_t>::max(),
          "a column of objects must have fewer than 2^31 rows");
  RowIndices first_offsets;
  py::dict known_codes;
  // Most columns repeat a few objects, whose addresses are faster to look up than their values.
  const int address_bits = std::clamp(int(std::bit_width(std::size_t(values.size()))) - 4, 1, 16);
  std::vector<std::pair<PyObject*, std::int32_t>> recent_codes(1 << address_bits, {nullptr, -1});
  const auto* data = static_cast<const char*>(values.data());
  const py::ssize_t stride = values.strides(0), count = values.size();
  for (py::ssize_t offset = 0; offset < count; ++offset) {
    PyObject* item;
    std::memcpy(&item, data + offset * stride, sizeof item);
    auto& [recent_item, code] =
        recent_codes[std::uintptr_t(item) * 0x9e3779b97f4a7c15 >> (64 - address_bits)];
    if (std::exchange(recent_item, item) != item || code < 0) {
      const bool is_text = item && PyUnicode_CheckExact(item);
      if (PyObject* known = is_text ? PyDict_GetItemWithError(known_codes.ptr(), item) : nullptr) {
        code = std::int32_t(PyLong_AsLong(known));
      } else {
        code = std::int32_t(first_offsets.size());
        first_offsets.push_back(offset);
        if (is_text) known_codes[py::handle(item)] = code;
      }
    }
    codes[offset] = code;
  }
  return first_offsets;
}

py::tuple factorize_array(const py::array& values) {
  require(values.ndim() == 1, "values must have 1 dimension");
  py::array_t<std::int32_t> codes(values.size());
  std::int32_t* code_data = codes.mutable_data();
  if (values.dtype().kind() == 'O')
    return py::make_tuple(codes, to_array(factorize_objects(values, code_data)));
  const auto* data = static_cast<const char*>(values.data());
  const auto stride = values.strides(0), item_size = values.itemsize(), count = values.size();
  const RowIndices first_offsets = compute_without_gil(
      [&] { return factorize_items(data, stride, item_size, count, code_data); });
  return py::make_tuple(codes, to_array(first_offsets));
}

template <class Code>
IndexArray count_codes(const py::array_t<Code, py::array::c_style>& codes,
                       std::uint32_t label_count) {
  const std::span values(codes.data(), std::size_t(codes.size()));
  return to_array(compute_without_gil([&] {
    RowIndices counts(std::size_t(label_count) + 1);
    for (const Code code : values) ++counts.at(std::size_t(code) + 1);
    return counts;
  }));
}

py::tuple group_arrays(const IndexArray& row_codes) {
  IndexArray offsets(row_codes.size());
  std::int64_t* offset_data = offsets.mutable_data();
  const auto codes = to_span(row_codes);
  const GroupBounds bounds = compute_without_gil([&] { return group_rows(codes, offset_data); });
  return py::make_tuple(to_array(bounds.codes), to_array(bounds.starts),
                        IndexArray(bounds.starts.back(), offset_data, offsets));
}

}  // namespace

void bind_grouping(py::module_& module) {
  module.def("factorize_values", &factorize_array, "values"_a);
  module.def("count_codes", &count_codes<std::int8_t>, "codes"_a.noconvert(), "label_count"_a);
  module.def("count_codes", &count_codes<std::int16_t>, "codes"_a.noconvert(), "label_count"_a);
  module.def("count_codes", &count_codes<std::int32_t>, "codes"_a.noconvert(), "label_count"_a);
  module.def(
      "count_codes",
      [](const py::array_t<std::int64_t, py::array::c_style | py::array::forcecast>& codes,
         std::uint32_t label_count) { return count_codes<std::int64_t>(codes, label_count); },
      "codes"_a, "label_count"_a);
  module.def("group_rows", &group_arrays, "row_codes"_a);
}

}  // namespace iboss::bindings
