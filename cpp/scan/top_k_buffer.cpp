#include "scan/top_k_buffer.hpp"

#include <algorithm>
#include <bit>
#include <xsimd/xsimd.hpp>

namespace iboss {
namespace {

// Moves the entries that satisfy `predicate` to the front. It is branchless, because the outcome is
// unpredictable.
template <class Predicate>
Entry* partition_entries(Entry* first, Entry* last, Predicate predicate) {
  Entry* boundary = first;
  for (Entry* current = first; current < last; ++current) {
    const Entry entry = *current;
    *current = *boundary;
    *boundary = entry;
    boundary += predicate(entry.score);
  }
  return boundary;
}

// Partitions at a median of 3 scores, higher scores first. Returns `last` if all scores are equal.
Entry* partition_at_median(Entry* first, Entry* last) {
  const std::ptrdiff_t quarter = (last - first) / 4;
  const double a = first[quarter].score, b = first[2 * quarter].score, c = first[3 * quarter].score;
  const double pivot = std::max(std::min(a, b), std::min(std::max(a, b), c));
  Entry* middle = partition_entries(first, last, [=](double score) { return score > pivot; });
  if (middle != first) return middle;
  return partition_entries(first, last, [=](double score) { return score == pivot; });
}

constexpr int max_counted_entries = 16;

// Sorts a few entries without branches, by counting the higher scores of each. Returns false, with
// the entries unchanged, if two scores are equal.
bool sort_by_counting(Entry* first, int count) {
  constexpr int group_size = 4;
  Entry entries[max_counted_entries];
  double scores[max_counted_entries]{}, ranks[max_counted_entries];
  for (int i = 0; i < count; ++i) scores[i] = (entries[i] = first[i]).score;
  using Scores = xsimd::batch<double>;
  constexpr int batch_count = std::max<int>(group_size / Scores::size, 1);
  for (int group = 0; group < count; group += batch_count * Scores::size) {
    Scores own[batch_count], sums[batch_count];
    for (int i = 0; i < batch_count; ++i) {
      own[i] = Scores::load_unaligned(scores + group + i * Scores::size);
      sums[i] = Scores(0);
    }
    for (int other = 0; other < count; ++other) {
      for (int i = 0; i < batch_count; ++i) sums[i] += Scores(Scores(scores[other]) > own[i]);
    }
    for (int i = 0; i < batch_count; ++i) sums[i].store_unaligned(ranks + group + i * Scores::size);
  }
  int rank_sum = 0;
  for (int i = 0; i < count; ++i) rank_sum += int(ranks[i]);
  if (2 * rank_sum != count * (count - 1)) return false;
  for (int i = 0; i < count; ++i) first[int(ranks[i])] = entries[i];
  return true;
}

// Partial quicksort: recurses only into partitions that overlap [range_begin, range_end). Uses
// std::sort for short partitions and when recursion_limit reaches 0.
void sort_rank_range(Entry* first, Entry* last, Entry* range_begin, Entry* range_end,
                     TieOrder order, int recursion_limit, bool is_sorting_keys = false) {
  if (last <= range_begin || first >= range_end || last - first < 2) return;
  if (last - first <= max_counted_entries && sort_by_counting(first, int(last - first))) return;
  Entry* middle =
      last - first > 6 && recursion_limit > 0 ? partition_at_median(first, last) : nullptr;
  if (!middle || (middle == last && is_sorting_keys)) {
    return std::sort(first, last, [&](auto& a, auto& b) { return order.precedes(a, b); });
  }
  if (middle < last) {
    sort_rank_range(first, middle, range_begin, range_end, order, recursion_limit - 1,
                    is_sorting_keys);
    return sort_rank_range(middle, last, range_begin, range_end, order, recursion_limit - 1,
                           is_sorting_keys);
  }
  // Temporarily replaces the tied scores by their keys, so that each key is hashed once.
  const double score = first->score;
  for (Entry* entry = first; entry < last; ++entry) entry->score = -order.compute_key(entry->row);
  sort_rank_range(first, last, range_begin, range_end, order, recursion_limit, true);
  for (Entry* entry = first; entry < last; ++entry) entry->score = score;
}

void sort_rank_range(std::span<Entry> entries, std::size_t range_begin, std::size_t range_end,
                     TieOrder order) {
  Entry* first = entries.data();
  sort_rank_range(first, first + entries.size(), first + range_begin, first + range_end, order,
                  3 * int(std::bit_width(entries.size())));
}

}  // namespace

void TieOrder::compute_keys(const Block& block, double* out) const {
  if (!is_by_position) return block.generate_uniforms(seed, out);
  for (int row = 0; row < block.row_count(); ++row)
    out[row] = compute_key(block.get_row_index(row));
}

std::vector<std::int64_t> get_row_indices(std::span<const Entry> entries) {
  std::vector<std::int64_t> rows(entries.size());
  std::ranges::transform(entries, rows.begin(), &Entry::row);
  return rows;
}

void partition_top_entries(std::span<Entry> entries, std::size_t count, TieOrder order) {
  if (count > 0 && count <= entries.size()) sort_rank_range(entries, count - 1, count, order);
}

void sort_entries(std::span<Entry> entries, TieOrder order) {
  sort_rank_range(entries, 0, entries.size(), order);
}

TopKBuffer::TopKBuffer(std::int64_t depth, TieOrder order) : depth_(depth), order_(order) {
  require(depth >= 0, "a depth, size or count must be non-negative");
  if (depth == 0) {
    threshold_ = {HUGE_VAL, -1};
  } else {
    entries_.reserve(std::min<std::int64_t>(2 * depth + extra_capacity, 256));
  }
}

TopKBuffer TopKBuffer::clone_empty() const {
  TopKBuffer copy(depth_, order_);
  copy.threshold_ = threshold_;
  return copy;
}

TopKBuffer::Threshold TopKBuffer::find_threshold(std::int64_t count) {
  if (count < 1 || count > std::ssize(entries_)) return {};
  partition_top_entries(entries_, count, order_);
  const Entry last = entries_[count - 1];
  const auto tied_count = std::ranges::count(entries_, last.score, &Entry::score);
  return {last.score, order_.compute_key(last.row), tied_count > 1};
}

bool TopKBuffer::prune_entries() {
  if (std::ssize(entries_) <= depth_) return false;
  threshold_ = find_threshold(depth_);
  entries_.resize(depth_);
  return true;
}

void TopKBuffer::raise_threshold(Threshold threshold) {
  if (threshold.score < threshold_.score ||
      (threshold.score == threshold_.score && threshold.key >= threshold_.key))
    return;
  threshold_ = threshold;
  std::erase_if(entries_, [&](Entry entry) { return !passes_threshold(entry); });
}

void TopKBuffer::merge(TopKBuffer& other) {
  raise_threshold(other.threshold_);
  for (const Entry entry : other.entries_) {
    if (passes_threshold(entry)) entries_.push_back(entry);
  }
  other.entries_ = {};
  if (std::ssize(entries_) > 4 * depth_) prune_entries();
}

const std::vector<Entry>& TopKBuffer::sort_top_entries() {
  prune_entries();
  sort_entries(entries_, order_);
  return entries_;
}

}  // namespace iboss
