#include "select/energy.hpp"

#include <atomic>
#include <cmath>
#include <numeric>
#include <optional>
#include <utility>

#include "base/random.hpp"
#include "select/distance_sums.hpp"

namespace iboss {
namespace {

// Pools and summaries are sized for at least this many selected points, which costs little.
constexpr std::int64_t min_planned_size = 256;
// The correction of the bias lowers a point's score by `discount` times its increment. Near 1, that
// would make the most remote points the most attractive, whatever their weight.
constexpr int corrections_per_pass = 16;
constexpr double correction_gain = 0.25, max_discount = 0.7;

// A cell with the number of points to select in it, fixed ones included.
struct Quota {
  PointCell cell;
  std::int64_t size;
};

std::int64_t count_fixed(Members members, std::int64_t fixed_count) {
  return std::ranges::lower_bound(members, fixed_count) - members.begin();
}

// Divides k in proportion to the weights, as far as the fixed and the available points allow.
std::vector<Quota> divide_into_blocks(const WeightedPoints& points, Quota root,
                                      std::int64_t fixed_count, std::int64_t max_block_size) {
  std::vector<Quota> blocks, stack{std::move(root)};
  while (!stack.empty()) {
    Quota quota = std::move(stack.back());
    stack.pop_back();
    if (quota.size <= max_block_size) {
      blocks.push_back(std::move(quota));
      continue;
    }
    auto [lower, upper] = split_cell(points, quota.cell);
    const std::int64_t lower_size =
        std::clamp<std::int64_t>(std::llround(quota.size * lower.weight / quota.cell.weight),
                                 std::max(count_fixed(lower.members, fixed_count),
                                          quota.size - std::int64_t(upper.members.size())),
                                 std::min(std::int64_t(lower.members.size()),
                                          quota.size - count_fixed(upper.members, fixed_count)));
    stack.push_back({std::move(lower), lower_size});
    stack.push_back({std::move(upper), quota.size - lower_size});
  }
  return blocks;
}

// Draws a member with probability proportional to its weight.
std::span<const float> draw_member(const WeightedPoints& points, const PointCell& cell,
                                   std::uint64_t seed) {
  double remaining = cell.weight * generate_row_uniform(seed, cell.members[0]);
  for (const std::uint32_t index : cell.members) {
    if ((remaining -= points.get_weight(index)) < 0) return points.get_point(index);
  }
  return points.get_point(cell.members.back());
}

// Returns weighted points that stand for the block, with a total weight of quota.size.
ReferenceSet<float> summarize_block(const WeightedPoints& points, const Quota& quota,
                                    std::int64_t cell_count) {
  ReferenceSet<float> references;
  const double scale = quota.size / quota.cell.weight;
  if (std::ssize(quota.cell.members) <= 2 * cell_count) {
    for (const std::uint32_t index : quota.cell.members)
      references.append(points.get_point(index), scale * points.get_weight(index));
    return references;
  }
  // One random member stands for each cell. Of two draws, it is the one that better cancels the
  // error of the mean so far. That error is as likely to favor either, so the choice is unbiased.
  const auto to_vector = [](std::span<const float> x) {
    return Eigen::VectorXf::Map(x.data(), x.size());
  };
  Eigen::VectorXf error = Eigen::VectorXf::Zero(points.column_count());
  for (const PointCell& cell : quantize_cell(points, quota.cell, cell_count)) {
    const auto first = draw_member(points, cell, 0), second = draw_member(points, cell, 1);
    const auto member = error.dot(to_vector(first) - to_vector(second)) <= 0 ? first : second;
    error += float(scale * cell.weight) * (to_vector(member) - to_vector(cell.mean));
    references.append(member, scale * cell.weight);
  }
  return references;
}

// Estimates the block's weighted mean of `values`, which has one for each pool point. The pool is a
// priority sample, so a point stands for its own weight or a common threshold, whichever is
// greater.
double estimate_block_mean(const WeightedPoints& points, Members pool, double block_weight,
                           const std::vector<double>& values) {
  Eigen::ArrayXd weights(pool.size());
  for (Index i = 0; i < weights.size(); ++i) weights[i] = points.get_weight(pool[i]);
  double threshold = block_weight / weights.size();
  for (int iteration = 0; iteration < 6; ++iteration) {
    const double excess = weights.max(threshold).sum() - block_weight;
    threshold -= excess / std::max<Index>((weights <= threshold).count(), 1);
  }
  weights = weights.max(threshold);
  return (weights * Eigen::ArrayXd::Map(values.data(), weights.size())).sum() / weights.sum();
}

// Minimizes the sum of the potentials of `size` pool points, less the sum of their distances from
// each other, greedily and then by exchanges. Returns a penalty that is 0 for unselected points.
//
// The minimum is slightly less spread out than the block, by a fraction of about 1 / size. Over
// many blocks that bias would exceed all other error. So if unbiased_total is given, the exchanges
// adjust the weight of the potentials until those of the selected points have that sum.
std::vector<float> minimize_energy(const WeightedPoints& points, Members pool,
                                   const PackedPoints<float>& packed,
                                   const std::vector<double>& potentials, std::int64_t size,
                                   int exchange_pass_count, std::optional<double> unbiased_total) {
  const DistanceKernels& kernels = get_kernels().distances;
  const PointGroups<float> groups = packed.get_groups(0, packed.padded_count());
  const auto get_point = [&](std::int64_t offset) { return points.get_point(pool[offset]).data(); };
  std::vector<float> increments(potentials.size()), penalties(potentials.size(), HUGE_VALF);
  std::fill_n(penalties.begin(), pool.size(), 0.0f);
  if (size == 0) return penalties;
  for (std::size_t i = 0; i < pool.size(); ++i) increments[i] = float(potentials[i] / size);

  // At step t, a score is t * increment - the distances to the selected points. It stays small, so
  // float32 resolves it. The scores do not yet include `latest`.
  std::vector<float> scores = increments;
  // If exchanges can replace it, the first point is random, so that the result depends on the seed
  // even if the pool has every point.
  std::int64_t latest = 0;
  if (exchange_pass_count == 0)
    latest = std::min_element(scores.begin(), scores.begin() + pool.size()) - scores.begin();
  std::vector<std::int64_t> selected{latest};
  penalties[latest] = HUGE_VALF;
  while (std::ssize(selected) < size) {
    check_interrupt();
    latest = kernels.add_point(groups, get_point(latest), increments.data(), penalties.data(),
                               scores.data());
    selected.push_back(latest);
    penalties[latest] = HUGE_VALF;
  }
  double discount = 0;
  const auto correct_bias = [&] {
    double total = 0;
    for (const std::int64_t offset : selected) total += potentials[offset];
    const double deficit = size * (*unbiased_total - total) / (*unbiased_total + total);
    const double previous = std::exchange(
        discount, std::clamp(discount + correction_gain * deficit, 0.0, max_discount));
    Eigen::ArrayXf::Map(scores.data(), pool.size()) -=
        float(discount - previous) * Eigen::ArrayXf::Map(increments.data(), pool.size());
  };
  for (int pass = 0; pass < exchange_pass_count; ++pass) {
    for (std::int64_t step = 0; step < size; ++step) {
      check_interrupt();
      if (unbiased_total > 0 && step % (size / corrections_per_pass + 1) == 0) correct_bias();
      std::int64_t& offset = selected[step];
      penalties[offset] = 0;
      offset = latest = kernels.swap_points(groups, get_point(latest), get_point(offset),
                                            penalties.data(), scores.data());
      penalties[latest] = HUGE_VALF;
    }
  }
  return penalties;
}

RowIndices select_in_block(const WeightedPoints& points, const Quota& quota,
                           std::int64_t fixed_count, EnergyOptions options, int thread_count) {
  const Members members = quota.cell.members;
  RowIndices selected(members.begin(), members.begin() + count_fixed(members, fixed_count));
  const std::int64_t size = quota.size - std::ssize(selected);
  if (size == 0) return selected;

  const std::int64_t planned_size = std::max(quota.size, min_planned_size);
  const Members free = members.subspan(selected.size());
  // A copy, because the summary reorders the members.
  std::vector<std::uint32_t> pool(
      free.begin(),
      free.begin() + std::min<std::int64_t>(free.size(), options.pool_ratio * planned_size));
  const PackedPoints<float> packed(
      std::ssize(pool), points.column_count(),
      [&](std::int64_t offset, int column) { return points.get_point(pool[offset])[column]; });

  // The new points must match the block less the fixed points.
  ReferenceSet<float> target = summarize_block(points, quota, options.cell_ratio * planned_size);
  for (const std::int64_t index : selected) target.append(points.get_point(index), -1);
  // If most of the pool is needed, the points to omit must match the pool less that target.
  const bool selects_complement = 2 * size > std::ssize(pool);
  if (selects_complement) {
    for (float& weight : target.weights) weight = -weight;
    for (const std::uint32_t index : pool) target.append(points.get_point(index), 1);
  }
  const std::vector<double> potentials = sum_distances(packed, target, thread_count);
  std::optional<double> unbiased_total;
  if (std::ssize(members) < points.count() && selected.empty()) {
    unbiased_total = size * estimate_block_mean(points, pool, quota.cell.weight, potentials);
    if (selects_complement)
      unbiased_total = std::reduce(&potentials[0], &potentials[0] + pool.size()) - *unbiased_total;
  }
  const std::vector<float> penalties = minimize_energy(
      points, pool, packed, potentials, selects_complement ? std::ssize(pool) - size : size,
      options.exchange_pass_count, unbiased_total);
  for (std::size_t offset = 0; offset < pool.size(); ++offset) {
    if ((penalties[offset] == 0) == selects_complement) selected.push_back(pool[offset]);
  }
  return selected;
}

}  // namespace

RowIndices select_energy_points(const WeightedPoints& points, std::int64_t fixed_count,
                                std::int64_t k, EnergyOptions options, int thread_count) {
  std::vector<std::uint32_t> members(points.count());
  std::iota(members.begin(), members.end(), 0);
  const std::vector<Quota> blocks = divide_into_blocks(points, {PointCell(points, members), k},
                                                       fixed_count, options.max_block_size);
  std::vector<RowIndices> selections(blocks.size());
  const Workers workers{int(std::min<std::size_t>(thread_count, blocks.size())), false};
  std::atomic<std::size_t> next_block = 0;
  parallel_for(workers, [&](int) {
    for (std::size_t i; (i = next_block++) < blocks.size();) {
      selections[i] =
          select_in_block(points, blocks[i], fixed_count, options, workers > 1 ? 1 : thread_count);
    }
  });
  RowIndices selected;
  for (const RowIndices& part : selections)
    selected.insert(selected.end(), part.begin(), part.end());
  return selected;
}

}  // namespace iboss
