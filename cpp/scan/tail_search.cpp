#include "scan/tail_search.hpp"

#include <algorithm>
#include <numeric>

namespace iboss {
namespace {

constexpr std::int64_t preview_depth = 6;
constexpr std::int64_t max_quota = std::int64_t(1) << 40;  // keeps the sums of quotas in range

}  // namespace

TailSearch::TailSearch(TailOptions options, RowIndices excluded,
                       std::optional<TailTransform> transform)
    : options_(options), excluded_(std::move(excluded)), transform_(std::move(transform)) {
  require(options.column_count > 0 && options.column_count <= 1 << 20,
          "column_count must be in [1, 2^20]");
  require(options.quota.row_count >= 0, "a quota must be non-negative");
  options_.quota.row_count = std::min(options.quota.row_count, max_quota);
}

std::int64_t TailSearch::compute_depth_limit(std::int64_t quota) const {
  return std::max(quota, options_.max_total_depth / tail_count());
}

// Returns get_target(tail, quota) for each tail, capped at the depth that it can need.
template <class TargetGetter>
TailSearch::Depths TailSearch::compute_first_depths(int varying_count,
                                                    TargetGetter get_target) const {
  const auto [row_count, is_per_tail] = options_.quota;
  const auto quota = std::max<std::int64_t>(options_.quota.get_share(0, 2 * varying_count), 1);
  Depths depths(tail_count(), quota);
  if (!options_.exclusive) return depths;
  const std::int64_t total = row_count * (is_per_tail ? 2 * varying_count : 1);
  const auto limit = std::clamp<std::int64_t>(total, 1, compute_depth_limit(quota));
  for (int tail = 0; tail < tail_count(); ++tail) {
    const auto full_depth = double(std::min(quota * (tail + 1), limit));
    depths[tail] = std::int64_t(std::min(get_target(tail, double(quota)), full_depth));
  }
  return depths;
}

TailSearch::Depths TailSearch::compute_rescan_depths() const {
  Depths depths = quotas_;
  if (options_.exclusive) std::partial_sum(depths.begin(), depths.end(), depths.begin());
  const std::int64_t limit = compute_depth_limit(std::ranges::max(quotas_));
  for (int tail = 0; tail < tail_count(); ++tail)
    depths[tail] = quotas_[tail] ? std::min(depths[tail], limit) : 0;
  return depths;
}

ExtremeRowsScan TailSearch::make_scan(const Depths& depths,
                                      std::span<const std::int64_t> excluded) const {
  return {depths, options_.order, RowSet(excluded), transform_, options_.quota.row_count};
}

ExtremeRowsScan TailSearch::make_scan() const {
  if (!quotas_.empty()) {
    RowIndices excluded = excluded_;
    if (options_.exclusive) excluded.insert(excluded.end(), rows_.begin(), rows_.end());
    return make_scan(compute_rescan_depths(), excluded);
  }
  if (!options_.is_rescan_cheap)
    return make_scan(compute_first_depths(1, [](int, double) { return HUGE_VAL; }), excluded_);
  const auto get_target = [](int, double quota) { return 2 * quota + 6; };
  return make_scan(compute_first_depths(options_.column_count, get_target), excluded_);
}

ExtremeRowsScan TailSearch::make_scan(const TableView& preview, double sample_fraction,
                                      int thread_count) const {
  require(sample_fraction >= 0 && sample_fraction <= 1, "sample_fraction must be in [0, 1]");
  const auto scan_preview = [&](std::int64_t depth) {
    ExtremeRowsScan scan = make_scan(Depths(tail_count(), depth), {});
    const TableView* const tables[]{&preview};
    Scan* const scans[]{&scan};
    run_pass(tables, scans, thread_count);
    return scan;
  };
  ExtremeRowsScan preview_scan = scan_preview(preview_depth);
  const std::vector<double> overlaps = preview_scan.compute_tail_overlap();
  // A few rows in each tail give a noisy overlap, so the linear trend is a lower bound.
  const double slope =
      2 * std::reduce(overlaps.begin(), overlaps.end()) / tail_count() / (tail_count() - 1);
  const auto varying_count = preview_scan.get_varying_columns().value_or(std::vector{0}).size();
  const Depths depths =
      compute_first_depths(std::max(int(varying_count), 1), [&](int tail, double quota) {
        return quota * (1.25 * std::max(overlaps[tail], slope * tail) + 3) + 12;
      });

  // The preview has a Poisson number of a tail's best rows. Start safely below all of them.
  Depths ranks(tail_count());
  for (int tail = 0; tail < tail_count(); ++tail) {
    const double mean = double(depths[tail] + std::ssize(excluded_)) * sample_fraction;
    ranks[tail] = std::int64_t(std::ceil(mean + 3 * std::sqrt(mean) + 3));
  }
  ExtremeRowsScan scan = make_scan(depths, excluded_);
  if (const std::int64_t max_rank = std::ranges::max(ranks); max_rank > preview_depth) {
    ExtremeRowsScan deeper_scan = scan_preview(max_rank);
    scan.initialize_thresholds(deeper_scan, ranks);
  } else {
    scan.initialize_thresholds(preview_scan, ranks);
  }
  return scan;
}

void TailSearch::take_rows(const ExtremeRowsScan& scan) {
  require(scan.column_count() == options_.column_count, "scan must come from make_scan");
  if (quotas_.empty()) {
    auto columns = scan.get_varying_columns();
    if (!columns) return;  // a threshold from the preview was too high
    if (columns->empty()) columns->push_back(0);
    quotas_.resize(tail_count());
    const int varying_tail_count = 2 * int(columns->size());
    for (int index = 0; index < varying_tail_count; ++index) {
      quotas_[2 * (*columns)[index / 2] + index % 2] =
          options_.quota.get_share(index, varying_tail_count);
    }
  }
  const auto [rows, completed_count] = scan.select_rows(quotas_, options_.exclusive);
  rows_.insert(rows_.end(), rows.begin(), rows.end());
  std::fill_n(quotas_.begin(), completed_count, 0);
  is_finished_ = completed_count == tail_count();
  if (is_finished_) quotas_ = std::vector<std::int64_t>();
}

std::int64_t TailSearch::search_tables(TableViews tables, int thread_count) {
  std::int64_t usable_count = 0;
  while (!is_finished_) {
    ExtremeRowsScan scan = make_scan();
    Scan* const scans[]{&scan};
    usable_count = run_pass(tables, scans, thread_count);
    take_rows(scan);
  }
  return usable_count;
}

}  // namespace iboss
