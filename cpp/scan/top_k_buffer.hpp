// Top-k selection by score: the state of the tail, ranking and sampling scans.
#pragma once

#include <cmath>
#include <cstdint>
#include <span>
#include <vector>

#include "base/archive.hpp"
#include "base/random.hpp"
#include "table/block.hpp"

namespace iboss {

struct Entry {
  double score;
  std::int64_t row;
};

// Of two rows with equal scores, the one with the smaller key ranks first. Keys are in [0, 1).
struct TieOrder {
  std::uint64_t seed = 0;
  bool is_by_position = false;

  double compute_key(std::int64_t row) const {
    return is_by_position ? double(row) * 0x1p-63 : generate_row_uniform(seed, row);
  }
  void compute_keys(const Block& block, double* out) const;

  bool precedes(const Entry& a, const Entry& b) const {
    if (a.score != b.score) return a.score > b.score;
    const double a_key = compute_key(a.row), b_key = compute_key(b.row);
    return a_key != b_key ? a_key < b_key : a.row < b.row;
  }
};

std::vector<std::int64_t> get_row_indices(std::span<const Entry> entries);

// Moves the top `count` entries to the front, with the lowest-ranked of them last.
void partition_top_entries(std::span<Entry> entries, std::size_t count, TieOrder order);
void sort_entries(std::span<Entry> entries, TieOrder order);

// Stores every inserted entry that passes its threshold. At about 2 * depth entries, it raises the
// threshold to retain `depth`, so insertion takes amortized constant time.
class TopKBuffer {
 public:
  struct Threshold {
    double score = -HUGE_VAL;
    double key = 1;
    bool is_tied = false;  // several rows have exactly this score
  };

  TopKBuffer() = default;
  TopKBuffer(std::int64_t depth, TieOrder order);
  TopKBuffer clone_empty() const;

  bool passes_threshold(Entry entry) const {
    return entry.score > threshold_.score ||
           (entry.score == threshold_.score && order_.compute_key(entry.row) <= threshold_.key);
  }
  // Requires passes_threshold(entry). Returns whether the threshold rose.
  bool insert(Entry entry) {
    entries_.push_back(entry);
    return std::ssize(entries_) >= 2 * depth_ + extra_capacity && prune_entries();
  }
  void merge(TopKBuffer& other);
  // Retains the top `depth` entries. Returns whether the threshold rose.
  bool prune_entries();

  std::int64_t depth() const { return depth_; }
  const Threshold& threshold() const { return threshold_; }
  void raise_threshold(Threshold threshold);
  // The threshold that retains `count` entries, or the lowest threshold if there are fewer.
  Threshold find_threshold(std::int64_t count);
  // True if no row has been rejected.
  bool is_complete() const { return threshold_.score == -HUGE_VAL; }

  // An unordered superset of the top `depth` entries that pass the threshold.
  const std::vector<Entry>& entries() const { return entries_; }
  void append_rows(std::vector<std::int64_t>& rows) const {
    for (const Entry& entry : entries_) rows.push_back(entry.row);
  }
  // Returns the top `depth` entries in rank order.
  const std::vector<Entry>& sort_top_entries();

  void serialize(Archive& archive) { archive(depth_, order_, threshold_, entries_); }

 private:
  static constexpr int extra_capacity = 32;  // amortizes pruning at small depths

  std::int64_t depth_ = 0;
  TieOrder order_;
  Threshold threshold_;
  std::vector<Entry> entries_;
};

}  // namespace iboss
