#include "select/neighbor_tree.hpp"

#include <algorithm>
#include <bit>
#include <cfloat>
#include <span>
#include <utility>

#include "base/parallel.hpp"
#include "base/random.hpp"
#include "kernels/kernels.hpp"

namespace iboss {
namespace {

constexpr int leaf_size = 32, fanout = 16;
static_assert(leaf_size % slot_group_size == 0 && fanout % slot_group_size == 0);

// A sortable coordinate in the upper 32 bits and the point's index in the lower, so all differ.
using Keys = std::span<std::uint64_t>;
using Points = Eigen::Ref<const Matrix>;

std::uint64_t make_key(double value, std::uint32_t index) {
  const auto bits = std::bit_cast<std::uint32_t>(float(value));
  return std::uint64_t(bits ^ (-(bits >> 31) | 0x80000000u)) << 32 | index;
}

// Moves the `count` least keys to the front. Having no unpredictable branch, it is several times
// faster than std::nth_element.
void partition_keys(Keys keys, std::size_t count) {
  while (count > 0 && count < keys.size()) {
    const std::uint64_t bits = mix_bits(keys[0]);
    const auto pick = [&](int shift) {
      return keys[(bits >> shift & 0xfffff) * keys.size() >> 20];
    };
    const std::uint64_t a = pick(0), b = pick(20), c = pick(40);
    const std::uint64_t pivot = std::clamp(a, std::min(b, c), std::max(b, c));
    std::size_t lower_count = 0;
    for (std::uint64_t& key : keys) {
      const bool is_lower = key < pivot;
      std::swap(key, keys[lower_count]);
      lower_count += is_lower;
    }
    if (lower_count == 0) std::swap(keys[lower_count++], *std::ranges::find(keys, pivot));
    if (count <= lower_count) {
      keys = keys.first(lower_count);
    } else {
      keys = keys.subspan(lower_count);
      count -= lower_count;
    }
  }
}

// The column with the greatest mean absolute deviation in a sample. The variance would favor rare
// indicators, which a median split does not separate.
Index choose_split_column(const Points& points, Keys keys) {
  constexpr int sample_size = 32;
  Eigen::Array<double, sample_size, 1> sample;
  std::pair<double, Index> best{-1, 0};
  for (Index column = 0; column < points.cols(); ++column) {
    for (int i = 0; i < sample_size; ++i)
      sample[i] = points(std::uint32_t(keys[i * keys.size() / sample_size]), column);
    best = std::max(best, {(sample - sample.mean()).abs().sum(), column});
  }
  return best.second;
}

// Splits near the median, at a boundary between nodes, and returns the size of the first part.
std::size_t split_keys(const Points& points, Keys keys) {
  if (keys.size() > 1024) check_interrupt();
  std::size_t capacity = leaf_size;
  while (capacity * fanout < keys.size()) capacity *= fanout;
  const std::size_t lower_count = (keys.size() + capacity) / (2 * capacity) * capacity;
  const double* values = points.col(choose_split_column(points, keys)).data();
  for (std::uint64_t& key : keys) key = make_key(values[std::uint32_t(key)], std::uint32_t(key));
  partition_keys(keys, lower_count);
  return lower_count;
}

void order_subtree(const Points& points, Keys keys) {
  if (keys.size() <= leaf_size) return;
  const std::size_t lower_count = split_keys(points, keys);
  order_subtree(points, keys.first(lower_count));
  order_subtree(points, keys.subspan(lower_count));
}

// Returns keys whose lower halves are the point indices, in the order of the leaves.
std::vector<std::uint64_t> order_points(const Points& points, int thread_count) {
  std::vector<std::uint64_t> keys(points.rows());
  for (std::size_t index = 0; index < keys.size(); ++index) keys[index] = index;
  const Workers workers = plan_workers(20.0 * keys.size(), thread_count);
  std::vector<Keys> subtrees{keys};
  while (std::ssize(subtrees) < workers) {
    Keys& largest = *std::ranges::max_element(subtrees, {}, &Keys::size);
    const std::size_t lower_count = split_keys(points, largest);
    subtrees.push_back(std::exchange(largest, largest.first(lower_count)).subspan(lower_count));
  }
  parallel_for(workers, [&](int worker) { order_subtree(points, subtrees[worker]); });
  return keys;
}

}  // namespace

NeighborTree::NeighborTree(const Points& points, int thread_count)
    : column_count_(int(points.cols())), positions_(points.rows()) {
  const std::vector<std::uint64_t> keys = order_points(points, thread_count);
  std::int64_t child_count = points.rows();
  for (int level = 0; level == 0 || child_count > 1; ++level) {
    const int slot_count = level == 0 ? leaf_size : fanout;
    const std::int64_t node_count = (child_count + slot_count - 1) / slot_count;
    const std::int64_t bound_size = (column_count_ + 1) * slot_count;
    levels_.push_back({slot_count, {}});
    levels_.back().values.reserve(node_count * bound_size * (level == 0 ? 1 : 2));
    // An empty slot is infinitely far from any query.
    for (std::int64_t node = 0; node < node_count; ++node) {
      std::fill_n(get_high(level, node), bound_size, -HUGE_VAL);
      std::fill_n(get_low(level, node), bound_size, HUGE_VAL);
    }
    for (int column = 0; column <= column_count_ && level == 0; ++column) {
      check_interrupt();
      for (std::int64_t position = 0; position < child_count; ++position) {
        const auto index = std::uint32_t(keys[position]);
        if (column == 0) positions_[index] = std::uint32_t(position);
        get_low(0, position / leaf_size)[column * leaf_size + position % leaf_size] =
            column < column_count_ ? points(index, column) : index;
      }
    }
    for (std::int64_t child = 0; child < child_count && level > 0; ++child) {
      for (int column = 0; column <= column_count_; ++column)
        refit_column(level - 1, child, column);
    }
    child_count = node_count;
  }
}

double* NeighborTree::get_low(int level, std::int64_t node) const {
  return levels_[level].values.data() +
         node * (column_count_ + 1) * (level == 0 ? leaf_size : 2 * fanout);
}

double* NeighborTree::get_high(int level, std::int64_t node) const {
  return get_low(level, node) + (level == 0 ? 0 : (column_count_ + 1) * fanout);
}

bool NeighborTree::refit_column(int level, std::int64_t node, int column) {
  double low, high;
  if (level == 0) {
    const auto values =
        Eigen::Array<double, leaf_size, 1>::Map(get_low(0, node) + column * leaf_size);
    low = values.minCoeff();
    // The subtraction sends removed points from +infinity to -infinity, and affects no other.
    high = values.min(DBL_MAX - values).maxCoeff();
  } else {
    using Bounds = Eigen::Array<double, fanout, 1>;
    low = Bounds::Map(get_low(level, node) + column * fanout).minCoeff();
    high = Bounds::Map(get_high(level, node) + column * fanout).maxCoeff();
  }
  const std::int64_t offset = column * fanout + node % fanout;
  const double previous_low = std::exchange(get_low(level + 1, node / fanout)[offset], low);
  const double previous_high = std::exchange(get_high(level + 1, node / fanout)[offset], high);
  return low != previous_low || high != previous_high;
}

void NeighborTree::remove_point(std::int64_t index) {
  const std::int64_t leaf = positions_[index] / leaf_size;
  const int root_level = int(levels_.size()) - 1;
  for (int column = 0; column <= column_count_; ++column) {
    const double value = std::exchange(
        get_low(0, leaf)[column * leaf_size + positions_[index] % leaf_size], HUGE_VAL);
    if (root_level == 0) continue;
    const std::int64_t offset = column * fanout + leaf % fanout;
    if (value > get_low(1, leaf / fanout)[offset] && value < get_high(1, leaf / fanout)[offset])
      continue;
    std::int64_t node = leaf;
    for (int level = 0; level < root_level && refit_column(level, node, column); ++level)
      node /= fanout;
  }
}

const std::vector<Neighbor>& NeighborTree::find_nearest(const double* query, std::int64_t count) {
  heap_.clear();
  limit_ = {DBL_MAX, 0};
  if (count > 0) search_node(int(levels_.size()) - 1, 0, query, count);
  return heap_;
}

void NeighborTree::insert_neighbor(Neighbor neighbor, std::size_t count) {
  if (heap_.size() < count) {
    heap_.push_back(neighbor);
    if (heap_.size() < count) return;
    std::make_heap(heap_.begin(), heap_.end());
  } else {
    std::size_t parent = 0;
    for (std::size_t child = 1; child < count; parent = child, child = 2 * child + 1) {
      child += child + 1 < count && heap_[child] < heap_[child + 1];
      if (heap_[child] < neighbor) break;
      heap_[parent] = heap_[child];
    }
    heap_[parent] = neighbor;
  }
  limit_ = heap_.front();
}

void NeighborTree::search_node(int level, std::int64_t node, const double* query,
                               std::size_t count) {
  if (level > 2) check_interrupt();
  const int slot_count = levels_[level].slot_count;
  const double *low = get_low(level, node), *indices = low + column_count_ * slot_count;
  double distances[std::max(leaf_size, fanout)];
  std::uint64_t mask = get_kernels().distances.find_near_slots(
      {low, level == 0 ? nullptr : get_high(level, node), slot_count, column_count_}, query,
      limit_.squared_distance, distances);
  const auto get_bound = [&](int slot) { return Neighbor{distances[slot], indices[slot]}; };
  if (level == 0) {
    for (; mask; mask &= mask - 1) {
      const Neighbor neighbor = get_bound(std::countr_zero(mask));
      if (neighbor < limit_) insert_neighbor(neighbor, count);
    }
    return;
  }
  // The nearest child comes first, and usually excludes most of the others.
  while (mask) {
    int nearest = std::countr_zero(mask);
    for (std::uint64_t rest = mask; rest; rest &= rest - 1) {
      const int slot = std::countr_zero(rest);
      mask &= ~(std::uint64_t(distances[slot] > limit_.squared_distance) << slot);
      nearest = get_bound(slot) < get_bound(nearest) ? slot : nearest;
    }
    if (!(get_bound(nearest) < limit_)) return;
    mask &= ~(std::uint64_t(1) << nearest);
    search_node(level - 1, node * fanout + nearest, query, count);
  }
}

}  // namespace iboss
