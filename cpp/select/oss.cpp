#include "select/oss.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/parallel.hpp"

namespace iboss {
namespace {

// The remaining candidate rows. They are unordered, so a removed row is replaced by the last one.
class CandidateSet {
 public:
  struct SelectedRow {
    std::int64_t row;
    double half_norm;
    std::vector<std::uint64_t> signs;
  };

  CandidateSet(SignPatternScan& scan, TieOrder tie_order, int thread_count)
      : column_count_(scan.varying_column_count()),
        chunks_(scan.release_chunks()),
        tie_order_(tie_order),
        thread_count_(thread_count) {
    for (const Chunk& chunk : chunks_) size_ += chunk.size;
    loss_ranges_.resize(chunks_.size());
    matches_.resize(chunks_.size());
  }

  std::int64_t size() const { return size_; }

  SelectedRow pop_max_norm_row() {
    std::vector<double> maxima(chunks_.size(), -HUGE_VAL);
    for_each_chunk(double(size_), [&](std::size_t index, int) {
      const Chunk& chunk = chunks_[index];
      if (chunk.size) maxima[index] = Vector::Map(chunk.half_norms, chunk.size).maxCoeff();
    });
    const double max_half_norm = std::ranges::max(maxima);
    for (std::size_t index = 0; index < chunks_.size(); ++index) {
      if (maxima[index] == max_half_norm)
        find_matches(index, chunks_[index].half_norms, -HUGE_VAL, max_half_norm);
    }
    return pop_first_match();
  }

  // Adds each row's loss relative to `last`, and removes and returns the row with the minimum loss.
  SelectedRow pop_min_loss_row(const SelectedRow& last) {
    for_each_chunk(double(size_) * (2 + double(last.signs.size())), [&](std::size_t index, int) {
      loss_ranges_[index] = get_kernels().add_sign_losses(chunks_[index].view(), last.signs.data(),
                                                          2 * column_count_ - last.half_norm);
    });
    const double min_loss = std::ranges::min(loss_ranges_, {}, &Interval::low).low;
    for (std::size_t index = 0; index < chunks_.size(); ++index) {
      matches_[index].clear();
      if (loss_ranges_[index].low == min_loss)
        find_matches(index, chunks_[index].losses, min_loss, HUGE_VAL);
    }
    return pop_first_match();
  }

  void prune_candidates(std::int64_t count) {
    const std::int64_t excess_count = size_ - count;
    if (excess_count <= 0) return;
    std::optional<Entry> cutoff_entry =
        find_cutoff_entry(excess_count, estimate_cutoff_interval(excess_count));
    if (!cutoff_entry) cutoff_entry = find_cutoff_entry(excess_count, {-HUGE_VAL, HUGE_VAL});
    for_each_chunk(match_cost * double(excess_count), [&](std::size_t index, int) {
      if (loss_ranges_[index].high >= -cutoff_entry->score)
        remove_rows(chunks_[index], *cutoff_entry);
    });
    size_ = count;
    if (4 * size_ < std::ssize(chunks_) * Chunk::capacity) compact_chunks();
  }

 private:
  using Chunk = SignPatternScan::Chunk;

  static Entry get_entry(const Chunk& chunk, int slot) {
    return {-chunk.losses[slot], chunk.row_indices[slot]};
  }

  template <class Visit>
  void for_each_chunk(double work, Visit visit) {
    const Workers workers = plan_workers(work, thread_count_);
    parallel_for(workers, [&](int worker) {
      const auto [begin, end] = get_worker_range(std::ssize(chunks_), worker, workers);
      for (std::int64_t index = begin; index < end; ++index) {
        if (index % 256 == 0) check_interrupt();
        visit(index, worker);
      }
    });
  }

  using Slots = std::uint32_t[Chunk::capacity];

  // Writes the ascending slots whose values are not strictly between the bounds.
  static std::span<std::uint32_t> find_slots(const Chunk& chunk, const double* values, double low,
                                             double high, Slots& slots) {
    return std::span(slots).first(get_bounds_kernels<double>().find_out_of_bounds(
        values, chunk.size, &low, &high, 0, slots, nullptr));
  }

  void find_matches(std::size_t index, const double* values, double low, double high) {
    Slots slots;
    const auto matches = find_slots(chunks_[index], values, low, high, slots);
    matches_[index].assign(matches.begin(), matches.end());
  }

  // Removes the rows that rank after `cutoff`. Only those before the new end need a replacement.
  void remove_rows(Chunk& chunk, Entry cutoff) const {
    Slots slots, replacements;
    auto removed = find_slots(chunk, chunk.losses, -HUGE_VAL, -cutoff.score, slots);
    const auto retained = std::ranges::remove_if(removed, [&](std::uint32_t slot) {
      return chunk.losses[slot] == -cutoff.score &&
             !tie_order_.precedes(cutoff, get_entry(chunk, slot));
    });
    removed = removed.first(removed.size() - retained.size());
    const int new_size = chunk.size - int(removed.size());
    const auto gap_count =
        std::ranges::lower_bound(removed, std::uint32_t(new_size)) - removed.begin();
    for (const std::uint32_t slot : removed.subspan(gap_count)) chunk.losses[slot] = -1;
    for (int slot = new_size, count = 0; count < gap_count; ++slot) {
      replacements[count] = slot;
      count += chunk.losses[slot] >= 0;
    }
    const auto fill_gaps = [&](auto* values) {
      for (int gap = 0; gap < gap_count; ++gap) values[removed[gap]] = values[replacements[gap]];
    };
    fill_gaps(chunk.row_indices);
    fill_gaps(chunk.half_norms);
    fill_gaps(chunk.losses);
    for (std::ptrdiff_t word = 0; word < chunk.word_count; ++word)
      fill_gaps(chunk.signs + word * Chunk::stride);
    chunk.size = new_size;
  }

  // All matches are tied, so the tie order decides.
  SelectedRow pop_first_match() {
    Chunk* best = nullptr;
    int best_slot = 0;
    for (std::size_t index = 0; index < chunks_.size(); ++index) {
      for (const std::uint32_t slot : matches_[index]) {
        if (!best || tie_order_.precedes({0, chunks_[index].row_indices[slot]},
                                         {0, best->row_indices[best_slot]})) {
          best = &chunks_[index];
          best_slot = slot;
        }
      }
    }
    require(best, "no candidate row remains");
    SelectedRow selected{best->row_indices[best_slot], best->half_norms[best_slot], {}};
    for (std::ptrdiff_t word = 0; word < best->word_count; ++word)
      selected.signs.push_back(best->signs[word * Chunk::stride + best_slot]);
    best->remove_row(best_slot);
    --size_;
    return selected;
  }

  // Estimates an interval that contains the loss of the last retained row.
  Interval estimate_cutoff_interval(std::int64_t excess_count) {
    std::vector<Entry> sample;
    const auto get_loss_at_rank = [&](double rank, double default_loss) {
      if (rank < 1 || rank > double(sample.size())) return default_loss;
      partition_top_entries(sample, std::size_t(rank), tie_order_);
      return sample[std::size_t(rank) - 1].score;
    };
    if (2 * excess_count < std::ssize(chunks_)) {
      for (const Interval& loss_range : loss_ranges_)
        sample.push_back({loss_range.high, std::ssize(sample)});
      return {get_loss_at_rank(double(excess_count + 1), -HUGE_VAL), HUGE_VAL};
    }
    const int sample_stride = int(
        std::clamp(std::cbrt(double(size_) * double(size_) / double(excess_count)), 16.0, 1024.0));
    int slot = 0;
    for (const Chunk& chunk : chunks_) {
      for (; slot < chunk.size; slot += sample_stride)
        sample.push_back({chunk.losses[slot], chunk.row_indices[slot]});
      slot -= chunk.size;
    }
    const double expected = double(excess_count) / sample_stride,
                 margin = 3 * std::sqrt(expected) + 3;
    return {get_loss_at_rank(expected + margin, -HUGE_VAL),
            get_loss_at_rank(expected - margin, HUGE_VAL)};
  }

  // Returns the last retained row, or nullopt if its loss is outside `interval`.
  std::optional<Entry> find_cutoff_entry(std::int64_t excess_count, Interval interval) {
    struct alignas(cache_line_bytes) WorkerResult {
      std::vector<Entry> interval_entries;
      std::int64_t above_count = 0;
    };
    std::vector<WorkerResult> results(std::max(thread_count_, 1));
    const double read_count = double(std::min(size_, excess_count * Chunk::capacity));
    for_each_chunk(
        read_count + match_cost * double(excess_count), [&](std::size_t index, int worker) {
          if (loss_ranges_[index].high < interval.low) return;
          const Chunk& chunk = chunks_[index];
          Slots slots;
          const auto matches = find_slots(chunk, chunk.losses, -HUGE_VAL, interval.low, slots);
          std::size_t count = 0;
          for (const std::uint32_t slot : matches) {
            slots[count] = slot;
            count += chunk.losses[slot] <= interval.high;
          }
          results[worker].above_count += matches.size() - count;
          for (const std::uint32_t slot : matches.first(count))
            results[worker].interval_entries.push_back(get_entry(chunk, slot));
        });
    std::vector<Entry> interval_entries = std::move(results[0].interval_entries);
    for (const WorkerResult& result : results) {
      interval_entries.insert(interval_entries.end(), result.interval_entries.begin(),
                              result.interval_entries.end());
      excess_count -= result.above_count;
    }
    if (excess_count < 0 || excess_count >= std::ssize(interval_entries)) return std::nullopt;
    const std::size_t retained_count = interval_entries.size() - excess_count;
    partition_top_entries(interval_entries, retained_count, tie_order_);
    return interval_entries[retained_count - 1];
  }

  // Moves rows from the last chunks to the first, so that the cost of a step shrinks with the row
  // count.
  void compact_chunks() {
    for (std::size_t index = 0; index + 1 < chunks_.size();) {
      check_interrupt();
      Chunk &chunk = chunks_[index], &last = chunks_.back();
      while (chunk.size < Chunk::capacity && last.size)
        chunk.copy_row(chunk.size++, last, --last.size);
      last.size ? void(++index) : chunks_.pop_back();
    }
    loss_ranges_.resize(chunks_.size());
    matches_.resize(chunks_.size());
  }

  static constexpr double match_cost = 16;

  int column_count_;
  std::vector<Chunk> chunks_;
  std::vector<Interval> loss_ranges_;  // of each chunk's losses
  std::vector<std::vector<std::uint32_t>> matches_;
  TieOrder tie_order_;
  int thread_count_;
  std::int64_t size_ = 0;
};

}  // namespace

RowIndices select_orthogonal_rows(SignPatternScan& scan, std::int64_t k, TieOrder tie_order,
                                  int thread_count) {
  CandidateSet candidates(scan, tie_order, thread_count);
  require(k >= 1 && k <= candidates.size(), "k must be between 1 and the usable row count");
  const double n = double(candidates.size());
  const double decay = n > double(k) * double(k) ? 1 : std::log(n) / std::log(double(k)) - 1;
  CandidateSet::SelectedRow selected = candidates.pop_max_norm_row();
  RowIndices selected_rows{selected.row};
  for (std::int64_t selected_count = 2; selected_count <= k; ++selected_count) {
    selected = candidates.pop_min_loss_row(selected);
    selected_rows.push_back(selected.row);
    if (selected_count == k) break;
    candidates.prune_candidates(
        std::max(std::int64_t(n / std::pow(double(selected_count), decay)), k - selected_count));
  }
  return selected_rows;
}

}  // namespace iboss
