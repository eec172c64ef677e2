#include "select/pivotal_tree.hpp"

#include <algorithm>
#include <cmath>

#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "base/random.hpp"

namespace iboss {
namespace {

constexpr int no_row = -1;
// The split column is chosen on between this many rows and twice as many.
constexpr int variance_row_count = 128;
// Masses are often exact integers, and rounding error must not decide a comparison with one.
constexpr double mass_tolerance = 1e-7;
// Bounds the recursion where every split removes only a few rows.
constexpr int max_depth = 1000;

struct Item {
  float key;
  int row;
  double mass;  // the row's expected share of the rows of all rounds
};

using Items = std::span<Item>;

double sum_masses(const Item* first, const Item* last) {
  double sum = 0;
  for (; first < last; ++first) sum += first->mass;
  return sum;
}

// Branchless, because the outcome is unpredictable. Unlike that of std::partition, the resulting
// order is the same in every standard library.
template <class Predicate>
Item* partition_items(Item* first, Item* last, Predicate predicate) {
  Item* boundary = first;
  for (Item* current = first; current < last; ++current) {
    const Item item = *current;
    *current = *boundary;
    *boundary = item;
    boundary += predicate(item.key);
  }
  return boundary;
}

// Weighted quickselect. Returns the boundary between distinct keys whose cumulative mass is nearest
// to `target`. The keys are not all equal.
std::size_t split_at_mass(Items items, double target) {
  Item *const begin = items.data(), *const end = begin + items.size();
  Item *low = begin, *high = end;
  double mass_below = 0;
  while (true) {
    const float pivot = low[(high - low) / 2].key;
    Item* less = partition_items(low, high, [=](float key) { return key < pivot; });
    const double before = mass_below + sum_masses(low, less);
    if (target < before && less > low) {
      high = less;
      continue;
    }
    Item* equal = partition_items(less, high, [=](float key) { return key == pivot; });
    const double after = before + sum_masses(less, equal);
    if (target > after && equal < high) {
      low = equal;
      mass_below = after;
      continue;
    }
    const bool is_before = less > begin && (equal == end || target - before < after - target);
    return (is_before ? less : equal) - begin;
  }
}

class PivotalTree {
 public:
  explicit PivotalTree(const PivotalProblem& problem)
      : problem_(problem),
        probabilities_(problem.probabilities.begin(), problem.probabilities.end()),
        sums_(problem.column_count),
        squares_(problem.column_count) {}

  std::vector<std::int64_t> sample_rows() {
    const int row_count = int(probabilities_.size());
    items_.resize(row_count);
    for (int row = 0; row < row_count; ++row)
      items_[row] = {0, row, probabilities_[row] - std::min(problem_.surpluses[row], 0.0)};
    sample_node(items_, 1, 0);
    std::vector<std::int64_t> rows;
    for (int row = 0; row < row_count; ++row) {
      if (probabilities_[row] > 0.5) rows.push_back(row);
    }
    return rows;
  }

 private:
  const float* get_coordinates(const Item& item) const {
    return problem_.coordinates.data() + std::size_t(item.row) * problem_.column_count;
  }

  // Moves probability between two rows until one has 0 or 1, and returns the other. Each step has
  // its own `variate_index`, so that a step which rounding error adds or omits affects no other.
  int run_pivotal_step(int first, int second, std::int64_t variate_index) {
    if (first == no_row || second == no_row) return std::max(first, second);
    const double variate = generate_row_uniform(problem_.seed, variate_index);
    const double total = probabilities_[first] + probabilities_[second];
    const bool selects_row = total > 1 + mass_tolerance;
    const bool is_first_undecided = selects_row
                                        ? variate * (2 - total) >= 1 - probabilities_[second]
                                        : variate * total < probabilities_[first];
    if (!is_first_undecided) std::swap(first, second);
    probabilities_[first] = total - selects_row;
    probabilities_[second] = selects_row;
    return first;
  }

  // Returns the column of largest variance, or -1 if none varies.
  int find_split_column(Items items) {
    std::ranges::fill(sums_, 0);
    std::ranges::fill(squares_, 0);
    const float* origin = get_coordinates(items.front());
    const std::size_t step = std::max<std::size_t>(items.size() / variance_row_count, 1);
    float count = 0;
    for (std::size_t index = 0; index < items.size(); index += step, ++count) {
      const float* values = get_coordinates(items[index]);
      for (int column = 0; column < problem_.column_count; ++column) {
        const float difference = values[column] - origin[column];
        sums_[column] += difference;
        squares_[column] += difference * difference;
      }
    }
    int best_column = -1;
    float max_variation = 0;
    for (int column = 0; column < problem_.column_count; ++column) {
      const float variation = squares_[column] - sums_[column] * sums_[column] / count;
      if (variation > max_variation) max_variation = variation, best_column = column;
    }
    return best_column;
  }

  struct Totals {
    double probability = 0, surplus = 0, max_probability = 0;
  };

  Totals compute_totals(Items items) const {
    Totals totals;
    for (const Item& item : items) {
      totals.probability += probabilities_[item.row];
      totals.surplus += problem_.surpluses[item.row];
      totals.max_probability = std::max(totals.max_probability, probabilities_[item.row]);
    }
    return totals;
  }

  // Returns the children's scales, which equalize their surplus per unit of probability. The limit
  // that keeps probabilities within [0, 1] is symmetric, so that it adds no drift.
  std::pair<double, double> compute_child_scales(Items left, Items right, double scale) const {
    const Totals a = compute_totals(left), b = compute_totals(right);
    if (a.probability == 0 || b.probability == 0) return {scale, scale};
    const auto compute_limit = [=](const Totals& totals) {
      return totals.probability * std::min(scale, 1 / totals.max_probability - scale);
    };
    const double limit = std::max(std::min(compute_limit(a), compute_limit(b)), 0.0);
    const double shift = std::clamp(
        (b.surplus * a.probability - a.surplus * b.probability) / (a.probability + b.probability),
        -limit, limit);
    return {std::max(scale + shift / a.probability, 0.0),
            std::max(scale - shift / b.probability, 0.0)};
  }

  // Decides every row but the one returned. `scale` multiplies the node's probabilities.
  int sample_node(Items items, double scale, int depth) {
    check_interrupt();
    const double mass = sum_masses(items.data(), items.data() + items.size()) - mass_tolerance;
    const int column = mass > 1 && depth < max_depth ? find_split_column(items) : -1;
    if (column < 0) {
      int undecided = no_row;
      for (const Item& item : items) {
        if ((probabilities_[item.row] *= scale) > 0)
          undecided = run_pivotal_step(undecided, item.row, item.row);
      }
      return undecided;
    }
    for (Item& item : items) item.key = get_coordinates(item)[column];
    const double target = mass < 1.5 ? mass / 2 : std::round(mass / 2) - mass_tolerance;
    const std::size_t left_size = split_at_mass(items, target);
    const Items left = items.first(left_size), right = items.subspan(left_size);
    const auto [left_scale, right_scale] = compute_child_scales(left, right, scale);
    const int left_row = sample_node(left, left_scale, depth + 1);
    const int right_row = sample_node(right, right_scale, depth + 1);
    return run_pivotal_step(left_row, right_row,
                            std::ssize(items_) + (right.data() - items_.data()));
  }

  const PivotalProblem& problem_;
  std::vector<double> probabilities_;
  std::vector<float> sums_, squares_;
  std::vector<Item> items_;
};

}  // namespace

std::vector<std::int64_t> sample_pivotal_tree(const PivotalProblem& problem) {
  const std::size_t row_count = problem.probabilities.size();
  require(row_count < (1u << 31) && problem.surpluses.size() == row_count &&
              problem.coordinates.size() == row_count * problem.column_count,
          "coordinates, probabilities and surpluses must have the same row count, below 2^31");
  const auto is_finite = [](auto value) { return std::isfinite(value); };
  require(std::ranges::all_of(problem.coordinates, is_finite) &&
              std::ranges::all_of(problem.probabilities, is_finite) &&
              std::ranges::all_of(problem.surpluses, is_finite),
          "coordinates, probabilities and surpluses must be finite");
  return PivotalTree(problem).sample_rows();
}

}  // namespace iboss
