// A TailSearch in each of many strata, with passes that they share.
#pragma once

#include <optional>
#include <vector>

#include "scan/tail_search.hpp"
#include "table/grouping.hpp"

namespace iboss {

// A table whose grouped rows are all usable.
struct GroupedTable {
  const TableView* table;
  RowGroups groups;
};
using GroupedTables = std::span<const GroupedTable>;

// Call search_tables on all the rows. Or, until is_finished, call update on any parts of them, in
// copies that merge in any order, and then finish_pass.
class StratifiedTailSearch {
 public:
  struct Stratum {
    std::int64_t code;
    std::int64_t quota;
    std::int64_t row_count;  // with the excluded rows
    RowIndices excluded;
  };

  StratifiedTailSearch() = default;
  // Each stratum has `options`, with its own quota and its share of the total depth.
  StratifiedTailSearch(TailOptions options, std::vector<Stratum> strata);

  void search_tables(GroupedTables tables, int thread_count);
  void update(GroupedTables tables, int thread_count);
  void merge(StratifiedTailSearch& other);
  void finish_pass(int thread_count);

  bool is_finished() const { return pending_.empty(); }
  // Stratum by stratum.
  RowIndices get_rows() const;

  void serialize(Archive& archive);

 private:
  template <class Visit>
  void for_each_stratum(GroupedTables tables, std::size_t count, int thread_count, Visit visit);
  void start_pass();

  int column_count_ = 0;
  std::vector<std::int64_t> codes_;
  std::vector<TailSearch> searches_;
  std::vector<std::size_t> pending_;  // the indices of the unfinished searches
  // The pass serves the first of those. A scan is created when its stratum has a row.
  std::vector<std::optional<ExtremeRowsScan>> scans_;
};

}  // namespace iboss
