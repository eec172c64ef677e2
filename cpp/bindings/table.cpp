// Views of NumPy arrays. Creating a view neither copies nor converts an array.
#include <bit>
#include <map>

#include "bindings/bindings.hpp"

namespace iboss::bindings {
namespace {

Dtype to_dtype(const py::dtype& dtype) {
  const auto size = std::size_t(dtype.itemsize());
  const int log_size = std::countr_zero(size);
  switch (dtype.kind()) {
    case 'b':
      return Dtype::boolean;
    case 'i':
      return Dtype(int(Dtype::int8) + log_size);
    case 'u':
      return Dtype(int(Dtype::uint8) + log_size);
    case 'f':
      if (size <= 8) return Dtype(int(Dtype::float16) + log_size - 1);
      if (size == sizeof(long double)) return Dtype::long_double;
  }
  throw py::type_error("values must have a boolean, integer or floating-point dtype; got " +
                       std::string(py::str(dtype)));
}

// (values, mask), where a true mask element marks a missing value.
using MaskedArray = std::pair<py::array, std::optional<py::array>>;

// (indices, values, row_starts, columns), as in SparseColumns.
using SparseArrays =
    std::tuple<py::array, std::optional<py::array>, std::optional<py::array>, IndexArray>;

void append_columns(BoundTable& table, const MaskedArray& masked_array, std::int64_t row_count,
                    std::vector<Column>& columns) {
  const auto& [values, mask] = masked_array;
  require(values.ndim() == 1 || values.ndim() == 2, "values must have 1 or 2 dimensions");
  require_size("axis 0 of values", values.shape(0), row_count);
  require(!mask || (mask->itemsize() == 1 && mask->ndim() == values.ndim() &&
                    std::equal(mask->shape(), mask->shape() + mask->ndim(), values.shape())),
          "mask must have the shape of values and 1 byte per element");
  const auto get_column_data = [](const py::array& array, py::ssize_t column) {
    return static_cast<const char*>(array.data()) + (column ? column * array.strides(1) : 0);
  };
  const Dtype dtype = to_dtype(values.dtype());
  const char swapped_order = std::endian::native == std::endian::little ? '>' : '<';
  const bool is_swapped = values.dtype().byteorder() == swapped_order;
  for (py::ssize_t j = 0; j < (values.ndim() == 2 ? values.shape(1) : 1); ++j) {
    columns.push_back({get_column_data(values, j), values.strides(0), dtype, is_swapped,
                       mask ? get_column_data(*mask, j) : nullptr, mask ? mask->strides(0) : 0});
  }
  table.owners.push_back(values);
  if (mask) table.owners.push_back(*mask);
}

SparseColumns make_sparse_columns(BoundTable& table, const SparseArrays& arrays) {
  const auto& [indices, values, row_starts, columns] = arrays;
  const auto view_vector = [&](const py::array& array, std::int64_t size, bool is_integer) {
    require(array.ndim() == 1, "the arrays of sparse columns must have 1 dimension");
    require(!is_integer || array.dtype().kind() == 'i' || array.dtype().kind() == 'u',
            "sparse indices and row starts must have an integer dtype");
    std::vector<Column> views;
    append_columns(table, {array, std::nullopt}, size, views);
    return views.front();
  };
  SparseColumns part;
  part.entry_count = row_starts ? indices.size() : table.row_count;
  part.indices = view_vector(indices, part.entry_count, true);
  if (values) part.values = view_vector(*values, part.entry_count, false);
  if (row_starts) part.row_starts = view_vector(*row_starts, table.row_count + 1, true);
  part.columns =
      std::make_shared<std::vector<int>>(columns.data(), columns.data() + columns.size());
  return part;
}

BoundTable make_table(const std::vector<MaskedArray>& covariates,
                      const std::map<Role, MaskedArray>& roles,
                      std::optional<std::pair<double, double>> labels, MissingPolicy missing,
                      std::int64_t first_row, const std::vector<SparseArrays>& sparse) {
  require(covariates.empty() ? !sparse.empty() : covariates.front().first.ndim() > 0,
          "covariates must have at least 1 column");
  BoundTable table;
  if (covariates.empty()) {
    const auto& row_starts = std::get<2>(sparse.front());
    table.row_count = row_starts ? std::max<py::ssize_t>(row_starts->size(), 1) - 1
                                 : std::get<0>(sparse.front()).size();
  } else {
    table.row_count = covariates.front().first.shape(0);
  }
  for (const MaskedArray& array : covariates)
    append_columns(table, array, table.row_count, table.covariates);
  std::vector<SparseColumns> parts;
  for (const SparseArrays& arrays : sparse) parts.push_back(make_sparse_columns(table, arrays));
  table.set_sparse_columns(std::move(parts));
  require(table.column_count() > 0, "covariates must have at least 1 column");
  for (const auto& [role, array] : roles) {
    require(std::size_t(role) < std::size(role_properties),
            "roles has a key that is not a member of Role");
    std::vector<Column> columns;
    append_columns(table, array, table.row_count, columns);
    require_size("axis 1 of a role's values", std::ssize(columns), 1);
    table.roles.push_back({role, columns.front()});
  }
  table.labels = labels;
  table.missing = missing;
  table.first_row = first_row;
  return table;
}

py::tuple gather_arrays(const std::vector<const BoundTable*>& bound_tables,
                        const IndexArray& indices, int thread_count) {
  require(!bound_tables.empty(), "tables must not be empty");
  const auto tables = check_same_columns(bound_tables);
  ColumnMajorArray x({indices.size(), py::ssize_t(tables.front()->dense_count())});
  py::dict role_arrays;
  std::vector<double*> role_values;
  for (const auto& [role, column] : tables.front()->roles) {
    ColumnMajorArray values(indices.size());
    role_values.push_back(values.mutable_data());
    role_arrays[py::cast(role)] = values;
  }
  double* x_data = x.mutable_data();
  const auto rows = to_span(indices);
  run_without_gil([&] { gather_rows(tables, rows, x_data, role_values, thread_count); });
  return py::make_tuple(x, role_arrays);
}

std::vector<SparseArrays> gather_sparse_arrays(const std::vector<const BoundTable*>& bound_tables,
                                               const IndexArray& indices) {
  require(!bound_tables.empty(), "tables must not be empty");
  const auto tables = check_same_columns(bound_tables);
  const auto rows = to_span(indices);
  std::vector<SparseArrays> results;
  for (std::size_t index = 0; index < tables.front()->sparse.size(); ++index) {
    const SparseColumns& part = tables.front()->sparse[index];
    const auto entries =
        compute_without_gil([&] { return gather_sparse_rows(tables, rows, index); });
    py::array_t<std::int32_t> entry_indices(std::ssize(entries.indices));
    std::ranges::copy(entries.indices, entry_indices.mutable_data());
    SparseArrays& result =
        results.emplace_back(entry_indices, std::nullopt, std::nullopt,
                             to_array(RowIndices(part.columns->begin(), part.columns->end())));
    if (part.values)
      std::get<1>(result) = ColumnMajorArray(std::ssize(entries.values), entries.values.data());
    if (part.row_starts) std::get<2>(result) = to_array(entries.starts);
  }
  return results;
}

bool is_stored_alike(const SparseColumns& a, const SparseColumns& b) {
  return a.values.has_value() == b.values.has_value() &&
         a.row_starts.has_value() == b.row_starts.has_value() &&
         (a.columns == b.columns || *a.columns == *b.columns);
}

BoundTable with_subset(BoundTable table, const IndexArray& offsets) {
  table.subset = check_subset(table, offsets);
  table.owners.push_back(offsets);
  return table;
}

BoundTable with_columns(const BoundTable& table, const std::vector<int>& columns) {
  return {table.select_columns(columns), table.owners};
}

}  // namespace

std::vector<const TableView*> check_same_columns(const std::vector<const BoundTable*>& tables) {
  for (const TableView* table : tables) {
    require(table && table->column_count() == tables.front()->column_count() &&
                std::ranges::equal(table->sparse, tables.front()->sparse, is_stored_alike) &&
                std::ranges::equal(table->roles, tables.front()->roles, {}, &RoleColumn::role,
                                   &RoleColumn::role),
            "tables must have the same columns and the same roles");
  }
  return {tables.begin(), tables.end()};
}

std::span<const std::int64_t> check_subset(const TableView& table, const IndexArray& offsets) {
  const auto rows = to_span(offsets);
  require(std::ranges::is_sorted(rows) &&
              (rows.empty() || (rows.front() >= 0 && rows.back() < table.row_count)),
          "offsets must be ascending and in [0, row_count)");
  return rows;
}

void bind_table(py::module_& module) {
  py::enum_<MissingPolicy>(module, "MissingPolicy")
      .value("drop", MissingPolicy::drop)
      .value("fail", MissingPolicy::fail)
      .value("skip_invalid", MissingPolicy::skip_invalid);

  py::enum_<Role> role_enum(module, "Role");
  for (int index = 0; index < std::ssize(role_properties); ++index) {
    role_enum.value(role_properties[index].name, Role(index));
  }

  py::class_<BoundTable>(module, "TableView")
      .def(py::init(&make_table), "covariates"_a, "roles"_a = py::dict(), "labels"_a = py::none(),
           "missing"_a = MissingPolicy::drop, "first_row"_a = 0, "sparse"_a = py::list())
      .def_property_readonly("is_sparse",
                             [](const BoundTable& table) { return !table.sparse.empty(); })
      .def_readonly("row_count", &TableView::row_count)
      .def_readonly("first_row", &TableView::first_row)
      .def("with_subset", &with_subset, "offsets"_a)
      .def("with_columns", &with_columns, "columns"_a)
      .def(
          "slice_rows",
          [](const BoundTable& table, std::int64_t begin, std::int64_t end) {
            return BoundTable{table.slice_rows(begin, end), table.owners};
          },
          "begin"_a, "end"_a);

  module.def("gather_rows", &gather_arrays, "tables"_a, "rows"_a, "thread_count"_a);
  module.def("gather_sparse_rows", &gather_sparse_arrays, "tables"_a, "rows"_a);
}

}  // namespace iboss::bindings
