#include "scan/stratified_tails.hpp"

#include <algorithm>
#include <atomic>

namespace iboss {
namespace {

// A pass holds the tails of at least min_pass_strata, and of more up to max_pass_tails.
constexpr std::size_t min_pass_strata = 256, max_pass_tails = 1 << 18;
constexpr double cell_cost = 5;  // the rows of a stratum are scattered

// The rows of one stratum at a time, as a subset of each table that has some.
class StratumViews {
 public:
  explicit StratumViews(GroupedTables tables) : tables_(tables) {
    for (const GroupedTable& each : tables) views_.push_back(*each.table);
  }

  // Returns the row count.
  std::int64_t move_to(std::int64_t code) {
    nonempty_views_.clear();
    std::int64_t row_count = 0;
    for (std::size_t index = 0; index < views_.size(); ++index) {
      const auto offsets = tables_[index].groups.find_offsets(code);
      views_[index].subset = offsets;
      if (!offsets.empty()) nonempty_views_.push_back(&views_[index]);
      row_count += std::ssize(offsets);
    }
    return row_count;
  }
  TableViews views() const { return nonempty_views_; }

 private:
  GroupedTables tables_;
  std::vector<TableView> views_;
  std::vector<const TableView*> nonempty_views_;
};

}  // namespace

StratifiedTailSearch::StratifiedTailSearch(TailOptions options, std::vector<Stratum> strata)
    : column_count_(options.column_count) {
  require(column_count_ > 0, "column_count must be positive");
  double total_quota = 1;
  for (const Stratum& stratum : strata) total_quota += double(stratum.quota);
  for (Stratum& stratum : strata) {
    TailOptions own = options;
    own.quota = {stratum.quota, false};
    own.max_total_depth =
        std::int64_t(double(options.max_total_depth) * double(stratum.quota) / total_quota);
    // Independent tails would miss rows of a stratum that is selected in full.
    own.exclusive |= stratum.quota >= stratum.row_count - std::ssize(stratum.excluded);
    if (stratum.quota > 0) pending_.push_back(codes_.size());
    codes_.push_back(stratum.code);
    searches_.emplace_back(own, std::move(stratum.excluded));
  }
  start_pass();
}

void StratifiedTailSearch::start_pass() {
  const std::size_t limit = std::max(min_pass_strata, max_pass_tails / (2 * column_count_));
  scans_.clear();
  scans_.resize(std::min(pending_.size(), limit));
}

// Calls visit(slot, views, thread_count) for those of the first `count` pending strata that have
// rows. Small strata run concurrently on one thread each, and large ones in turn on all threads.
template <class Visit>
void StratifiedTailSearch::for_each_stratum(GroupedTables tables, std::size_t count,
                                            int thread_count, Visit visit) {
  std::int64_t total_row_count = 0;
  for (const GroupedTable& each : tables) {
    require_size("axis 1 of the table", each.table->column_count(), column_count_);
    total_row_count += std::ssize(each.groups.offsets);
  }
  const Workers workers =
      plan_workers(cell_cost * double(total_row_count) * column_count_, thread_count);
  std::vector<char> is_large(count);
  std::atomic<std::size_t> next_slot = 0;
  parallel_for(workers, [&](int) {
    StratumViews stratum(tables);
    for (std::size_t slot; (slot = next_slot++) < count;) {
      const std::int64_t row_count = stratum.move_to(codes_[pending_[slot]]);
      is_large[slot] = 4 * row_count * workers > total_row_count;
      if (row_count > 0 && !is_large[slot]) visit(slot, stratum.views(), 1);
    }
  });
  StratumViews stratum(tables);
  for (std::size_t slot = 0; slot < count; ++slot) {
    if (!is_large[slot]) continue;
    stratum.move_to(codes_[pending_[slot]]);
    visit(slot, stratum.views(), thread_count);
  }
}

void StratifiedTailSearch::search_tables(GroupedTables tables, int thread_count) {
  for_each_stratum(tables, pending_.size(), thread_count,
                   [&](std::size_t slot, TableViews views, int stratum_thread_count) {
                     searches_[pending_[slot]].search_tables(views, stratum_thread_count);
                   });
  pending_.clear();
  start_pass();
}

void StratifiedTailSearch::update(GroupedTables tables, int thread_count) {
  for_each_stratum(tables, scans_.size(), thread_count,
                   [&](std::size_t slot, TableViews views, int stratum_thread_count) {
                     if (!scans_[slot]) scans_[slot].emplace(searches_[pending_[slot]].make_scan());
                     Scan* const scans[]{&*scans_[slot]};
                     run_pass(views, scans, stratum_thread_count);
                   });
}

void StratifiedTailSearch::merge(StratifiedTailSearch& other) {
  require(&other != this && other.pending_ == pending_ && other.column_count_ == column_count_,
          "other must be a copy of this search in the same pass");
  for (std::size_t slot = 0; slot < scans_.size(); ++slot) {
    check_interrupt();
    auto &scan = scans_[slot], &other_scan = other.scans_[slot];
    if (!other_scan) continue;
    scan ? scan->merge(*other_scan) : void(scan.emplace(std::move(*other_scan)));
    other_scan.reset();
  }
}

void StratifiedTailSearch::finish_pass(int thread_count) {
  constexpr double tail_cost = 500;
  const Workers workers =
      plan_workers(tail_cost * 2 * column_count_ * double(scans_.size()), thread_count);
  std::atomic<std::size_t> next_slot = 0;
  parallel_for(workers, [&](int) {
    for (std::size_t slot; (slot = next_slot++) < scans_.size();) {
      TailSearch& search = searches_[pending_[slot]];
      if (!scans_[slot]) scans_[slot].emplace(search.make_scan());
      search.take_rows(*scans_[slot]);
    }
  });
  std::erase_if(pending_, [&](std::size_t index) { return searches_[index].is_finished(); });
  start_pass();
}

RowIndices StratifiedTailSearch::get_rows() const {
  RowIndices rows;
  for (const TailSearch& search : searches_)
    rows.insert(rows.end(), search.rows().begin(), search.rows().end());
  return rows;
}

void StratifiedTailSearch::serialize(Archive& archive) {
  for (auto& scan : scans_) {
    if (scan) scan->prune_tails();
  }
  archive(column_count_, codes_, searches_, pending_, scans_);
}

}  // namespace iboss
