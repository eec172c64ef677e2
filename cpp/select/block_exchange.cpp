#include "select/block_exchange.hpp"

#include <algorithm>
#include <numeric>

#include "algebra/product.hpp"
#include "select/points.hpp"

namespace iboss {

std::vector<std::int64_t> exchange_blocks(const Eigen::Ref<const Matrix>& rows, Index size,
                                          const Matrix& fixed_information, double min_gain,
                                          int thread_count) {
  constexpr int max_step_count = 100;
  const Points points(rows, thread_count);
  std::vector<std::int64_t> order(points.size());
  std::iota(order.begin(), order.end(), 0);
  const auto others = order.begin() + size;
  const DesignCriterion criterion;
  Vector weights = Vector::Zero(points.size());
  weights.head(size).setOnes();
  // Only the lower triangle is updated and read.
  Matrix information = fixed_information + points.compute_information(weights);
  auto evaluation = criterion.evaluate(information, thread_count);

  int step_count = 0;
  for (double gain = HUGE_VAL; evaluation;) {
    const Vector variances =
        double(points.dimension()) *
        points.compute_squared_norms(evaluation->score_matrix, Precision::quantized);
    const auto get_variance = [&](std::int64_t index) { return variances[index]; };
    std::ranges::stable_sort(order.begin(), others, std::less<>(), get_variance);
    std::ranges::stable_sort(others, order.end(), std::greater<>(), get_variance);
    if (!(gain > min_gain) || ++step_count > max_step_count) break;
    Index count = 0;
    while (count < std::min(size, points.size() - size) &&
           (1 + variances[others[count]]) * (1 - variances[order[count]]) > 1)
      ++count;

    // Each swap makes the next less useful, so half of those that would gain alone are made.
    const double value = evaluation->value;
    for (count = std::min((count + 1) / 2, points.dimension() / 4 + 1); count > 0; count /= 4) {
      Matrix changed(2 * count, points.dimension()), signed_points(changed.rows(), changed.cols());
      for (Index index = 0; index < count; ++index) {
        changed.row(index) = points.map_point(others[index]);
        changed.row(count + index) = points.map_point(order[index]);
      }
      signed_points << changed.topRows(count), -changed.bottomRows(count);
      Matrix trial_information = information;
      add_product(trial_information, 1, changed.transpose(), signed_points, thread_count,
                  MatrixPart::lower);
      auto trial = criterion.evaluate(trial_information, thread_count);
      if (!trial || !(trial->value > value)) continue;
      information = std::move(trial_information);
      evaluation = std::move(trial);
      std::swap_ranges(order.begin(), order.begin() + count, others);
      break;
    }
    gain = evaluation->value - value;
  }
  return order;
}

}  // namespace iboss
