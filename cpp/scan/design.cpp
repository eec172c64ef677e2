#include "scan/design.hpp"

#include <algorithm>

namespace iboss {
namespace {

// The read of a narrower block is limited by its transposition, and not by memory.
constexpr int min_prefetch_column_count = 12;

Tile get_prefetching_tile(const Block& block, Prefetch prefetch) {
  Tile tile = block.tile();
  if (prefetch == Prefetch::none || tile.column_count < min_prefetch_column_count) return tile;
  const auto [data, byte_count] = block.get_next_read();
  const std::ptrdiff_t offset = prefetch == Prefetch::second_half ? byte_count / 2 : 0;
  tile.next_read = {static_cast<const char*>(data) + offset, byte_count / 2};
  return tile;
}

}  // namespace

void compute_linear_predictor(const Block& block, const Vector& center, const Vector& coefficients,
                              double* out, Prefetch prefetch) {
  const auto kernel = get_kernels().compute_linear_predictor;
  if (!block.is_sparse()) {
    Block::PredictorCache& cache = block.predictor_cache();
    if (!std::ranges::equal(cache.coefficients,
                            std::span(coefficients.data(), coefficients.size())) ||
        !std::ranges::equal(cache.center, std::span(center.data(), center.size()))) {
      kernel(get_prefetching_tile(block, prefetch), center.data(), coefficients[0],
             coefficients.data() + 1, cache.values);
      cache.coefficients.assign(coefficients.data(), coefficients.data() + coefficients.size());
      cache.center.assign(center.data(), center.data() + center.size());
    }
    std::copy_n(cache.values.values, block.padded_row_count(), out);
    return;
  }
  const ColumnLayout& layout = block.column_layout();
  Vector dense = gather_elements(coefficients, get_dense_terms(layout));
  for (const auto [begin, size] : layout.sparse_ranges)
    dense[0] -= center.segment(begin, size).dot(coefficients.segment(1 + begin, size));
  kernel(block.dense_tile(), gather_elements(center, layout.dense_columns).data(), dense[0],
         dense.data() + 1, out);
  const double* slopes = coefficients.data() + 1;
  for (const Cell& cell : block.sparse_tile().cells())
    out[cell.row] += cell.value * slopes[cell.column];
}

void compute_squared_norms(const Block& block, const Vector& center, const Vector& scales,
                           double* out, Prefetch prefetch) {
  const auto kernel = get_kernels().compute_squared_norms;
  if (!block.is_sparse())
    return kernel(get_prefetching_tile(block, prefetch), center.data(), scales[0],
                  scales.data() + 1, out);
  const ColumnLayout& layout = block.column_layout();
  Vector dense = gather_elements(scales, get_dense_terms(layout));
  for (const auto [begin, size] : layout.sparse_ranges)
    dense[0] += center.segment(begin, size).cwiseAbs2().dot(scales.segment(1 + begin, size));
  kernel(block.dense_tile(), gather_elements(center, layout.dense_columns).data(), dense[0],
         dense.data() + 1, out);
  for (const auto [row, column, value] : block.sparse_tile().cells())
    out[row] = std::max(out[row] + scales[1 + column] * value * (value - 2 * center[column]), 0.0);
}

void add_cross_products(const Block& block, const Vector& center, const double* values,
                        Vector& sums, Prefetch prefetch) {
  const auto kernel = get_kernels().add_cross_products;
  if (!block.is_sparse())
    return kernel(get_prefetching_tile(block, prefetch), center.data(), values, sums.data());
  const ColumnLayout& layout = block.column_layout();
  const auto terms = get_dense_terms(layout);
  Vector dense = Vector::Zero(terms.size());
  kernel(block.dense_tile(), gather_elements(center, layout.dense_columns).data(), values,
         dense.data());
  for (Index i = 0; i < dense.size(); ++i) sums[terms[i]] += dense[i];
  double* slope_sums = sums.data() + 1;
  for (const Cell& cell : block.sparse_tile().cells())
    slope_sums[cell.column] += cell.value * values[cell.row];
  for (const auto [begin, size] : layout.sparse_ranges)
    sums.segment(1 + begin, size) -= dense[0] * center.segment(begin, size);
}

}  // namespace iboss
