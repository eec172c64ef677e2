// The searches for extreme rows: in a whole source, and in each of its strata.
#include "bindings/bindings.hpp"
#include "scan/stratified_tails.hpp"

namespace iboss::bindings {
namespace {

// A table, with the codes, starts and offsets of its RowGroups.
using GroupedArrays = std::pair<const BoundTable*, std::tuple<IndexArray, IndexArray, IndexArray>>;

RowIndices to_vector(const IndexArray& values) {
  return {values.data(), values.data() + values.size()};
}

std::vector<GroupedTable> check_groups(const std::vector<GroupedArrays>& parts) {
  std::vector<const BoundTable*> bound_tables;
  for (const auto& [table, arrays] : parts) bound_tables.push_back(table);
  check_same_columns(bound_tables);
  std::vector<GroupedTable> tables;
  for (const auto& [table, arrays] : parts) {
    const auto& [codes, starts, offsets] = arrays;
    const RowGroups groups{to_span(codes), to_span(starts), to_span(offsets)};
    require(starts.size() == codes.size() + 1 && std::ranges::is_sorted(groups.starts) &&
                groups.starts.front() == 0 && groups.starts.back() == offsets.size(),
            "starts must ascend from 0 to the length of offsets, with one group for each code");
    const auto is_in_table = [row_count = table->row_count](std::int64_t offset) {
      return offset >= 0 && offset < row_count;
    };
    require(std::ranges::all_of(groups.offsets, is_in_table), "offsets must be in [0, row_count)");
    tables.push_back({table, groups});
  }
  return tables;
}

template <auto method>
void call_on_groups(StratifiedTailSearch& search, const std::vector<GroupedArrays>& parts,
                    int thread_count) {
  const auto tables = check_groups(parts);
  run_without_gil([&] { (search.*method)(tables, thread_count); });
}

StratifiedTailSearch make_stratified_search(TailOptions options, const IndexArray& codes,
                                            const IndexArray& quotas, const IndexArray& row_counts,
                                            const IndexArray& excluded,
                                            const IndexArray& excluded_codes) {
  require_size("quotas", quotas.size(), codes.size());
  require_size("row_counts", row_counts.size(), codes.size());
  require_size("excluded_codes", excluded_codes.size(), excluded.size());
  std::vector<StratifiedTailSearch::Stratum> strata;
  for (py::ssize_t index = 0; index < codes.size(); ++index)
    strata.push_back({codes.data()[index], quotas.data()[index], row_counts.data()[index], {}});
  for (py::ssize_t index = 0; index < excluded.size(); ++index) {
    const std::int64_t code = excluded_codes.data()[index];
    const auto stratum =
        std::ranges::lower_bound(strata, code, {}, &StratifiedTailSearch::Stratum::code);
    require(stratum != strata.end() && stratum->code == code,
            "excluded_codes must be among the ascending codes");
    stratum->excluded.push_back(excluded.data()[index]);
  }
  return {options, std::move(strata)};
}

void bind_tail_search(py::module_& module) {
  py::class_<TailSearch>(module, "TailSearch")
      .def(py::init([](int column_count, std::pair<std::int64_t, bool> quota, std::uint64_t seed,
                       bool ties_by_position, bool exclusive, bool is_rescan_cheap,
                       std::int64_t max_total_depth, const IndexArray& excluded,
                       std::optional<TailTransform> transform) {
             const TailOptions options{column_count,
                                       {quota.first, quota.second},
                                       {seed, ties_by_position},
                                       exclusive,
                                       is_rescan_cheap,
                                       max_total_depth};
             return TailSearch(options, to_vector(excluded), std::move(transform));
           }),
           "column_count"_a, "quota"_a, "seed"_a, "ties_by_position"_a, "exclusive"_a,
           "is_rescan_cheap"_a, "max_total_depth"_a, "excluded"_a, "transform"_a)
      .def("make_scan", [](const TailSearch& search) { return search.make_scan(); })
      .def(
          "make_scan_from_preview",
          [](const TailSearch& search, const BoundTable& preview, double sample_fraction,
             int thread_count) {
            return compute_without_gil(
                [&] { return search.make_scan(preview, sample_fraction, thread_count); });
          },
          "preview"_a, "sample_fraction"_a, "thread_count"_a)
      .def(
          "take_rows",
          [](TailSearch& search, const ExtremeRowsScan& scan) -> std::optional<IndexArray> {
            run_without_gil([&] { search.take_rows(scan); });
            if (!search.is_finished()) return std::nullopt;
            return to_array(search.rows());
          },
          "scan"_a)
      .def(
          "search_table",
          [](TailSearch& search, const BoundTable& table, int thread_count) {
            const TableView* const tables[]{&table};
            const std::int64_t usable_count =
                compute_without_gil([&] { return search.search_tables(tables, thread_count); });
            return py::make_tuple(to_array(search.rows()), usable_count);
          },
          "table"_a, "thread_count"_a);
}

void bind_stratified_search(py::module_& module) {
  py::class_<StratifiedTailSearch>(module, "StratifiedTailSearch")
      .def(py::init([](int column_count, std::uint64_t seed, bool ties_by_position, bool exclusive,
                       bool is_rescan_cheap, std::int64_t max_total_depth, const IndexArray& codes,
                       const IndexArray& quotas, const IndexArray& row_counts,
                       const IndexArray& excluded, const IndexArray& excluded_codes) {
             const TailOptions options{
                 column_count,   {}, {seed, ties_by_position}, exclusive, is_rescan_cheap,
                 max_total_depth};
             return make_stratified_search(options, codes, quotas, row_counts, excluded,
                                           excluded_codes);
           }),
           "column_count"_a, "seed"_a, "ties_by_position"_a, "exclusive"_a, "is_rescan_cheap"_a,
           "max_total_depth"_a, "codes"_a, "quotas"_a, "row_counts"_a, "excluded"_a,
           "excluded_codes"_a)
      .def(make_pickler<StratifiedTailSearch>())
      .def("search_tables", &call_on_groups<&StratifiedTailSearch::search_tables>, "tables"_a,
           "thread_count"_a)
      .def("update", &call_on_groups<&StratifiedTailSearch::update>, "tables"_a, "thread_count"_a)
      .def(
          "merge",
          [](StratifiedTailSearch& search, StratifiedTailSearch& other) {
            run_without_gil([&] { search.merge(other); });
          },
          "other"_a)
      .def(
          "finish_pass",
          [](StratifiedTailSearch& search, int thread_count) {
            run_without_gil([&] { search.finish_pass(thread_count); });
          },
          "thread_count"_a)
      .def_property_readonly("is_finished", &StratifiedTailSearch::is_finished)
      .def("get_rows",
           [](const StratifiedTailSearch& search) { return to_array(search.get_rows()); });
}

}  // namespace

void bind_tails(py::module_& module) {
  bind_tail_search(module);
  bind_stratified_search(module);
}

}  // namespace iboss::bindings
