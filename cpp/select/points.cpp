#include "select/points.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

#include "base/huge_pages.hpp"
#include "scan/cross_products.hpp"
#include "scan/projector.hpp"
#include "scan/quantized_projector.hpp"

namespace iboss {
namespace {

// Uninitialized values. Few of them stay on the stack, since a small product is cheaper than
// malloc.
class Workspace {
 public:
  explicit Workspace(Index size)
      : data_(size > std::ssize(local_) ? heap_.reserve(size) : local_) {}
  double* data() const { return data_; }

 private:
  alignas(cache_line_bytes) double local_[1024];
  Buffer<double> heap_;
  double* data_;
};

// Works in blocks that stay in the cache.
void copy_transpose(const Eigen::Ref<const Matrix>& matrix, Eigen::Ref<Matrix> out,
                    int thread_count) {
  constexpr Index step = 32;
  const Workers workers = plan_workers(double(matrix.size()), thread_count);
  parallel_for(workers, [&](int worker) {
    const auto [begin, end] = get_worker_range(matrix.rows(), worker, workers, step);
    for (Index row = begin; row < end; row += step) {
      for (Index column = 0; column < matrix.cols(); column += step) {
        const Index height = std::min(step, end - row),
                    width = std::min(step, matrix.cols() - column);
        out.block(column, row, width, height) =
            matrix.block(row, column, height, width).transpose();
      }
    }
  });
}

}  // namespace

Points::Points(Index size, Index dimension, int thread_count)
    : size_(size), origin_(Vector::Zero(dimension)), thread_count_(thread_count) {
  const std::size_t count = padded_size() * dimension;
  request_huge_pages(data_.reserve(count), count * sizeof(double));
}

Points::Points(const Eigen::Ref<const Matrix>& rows, int thread_count)
    : Points(rows.rows(), rows.cols(), thread_count) {
  const Workers workers = plan_workers(double(rows.size()), thread_count);
  parallel_for(workers, [&](int worker) {
    const auto [begin, end] = get_worker_range(tile_count(), worker, workers);
    constexpr Index band_width = 8;  // few enough sequential reads for the hardware prefetcher
    for (Index column = 0; column < dimension(); column += band_width) {
      const Index width = std::min(band_width, dimension() - column);
      for (Index tile_index = begin; tile_index < end; ++tile_index) {
        const Index first = tile_index * tile_row_count,
                    count = std::min<Index>(tile_row_count, size_ - first);
        map_tile(tile_index).block(0, column, count, width) =
            rows.block(first, column, count, width);
      }
    }
  });
  if (size_ > 0) map_tile(tile_count() - 1).bottomRows(padded_size() - size_).setZero();
}

Tile Points::get_tile(Index index) const {
  return {get_pointer(index * tile_row_count), tile_row_count, tile_row_count, int(dimension())};
}

void Points::multiply_tiles(IndexRange tiles, const Eigen::Ref<const Matrix>& directions,
                            const ProductVisitor& visit) const {
  constexpr Index max_strip_depth = 96;  // columns of a tile that fit in the L1 cache
  const Index depth = directions.rows(), count = directions.cols();
  const Index tile_total = tiles.end - tiles.begin;
  if (tile_total <= 0 || count == 0) return;
  const Index strip_count = (depth + max_strip_depth - 1) / max_strip_depth,
              strip_depth = (depth + strip_count - 1) / strip_count;
  // Whole register blocks are faster than partial ones. The extra columns are ignored.
  const Index padded_count = round_up(count, 3);
  Workspace packed(count > 1 ? depth * count + strip_depth * 2 * column_group_size : 0);
  if (count > 1) {
    Vector::Map(packed.data() + depth * count, strip_depth * 2 * column_group_size).setZero();
    for (Index first = 0; first < depth; first += strip_depth) {
      const Index height = std::min(strip_depth, depth - first);
      Matrix::Map(packed.data() + first * count, height, count) =
          directions.middleRows(first, height);
    }
  }
  const Workers workers =
      plan_workers(double(tile_total * tile_row_count * depth) * (1 + 0.5 * double(count)),
                   int(std::min<Index>(thread_count_, tile_total)));
  const auto multiply_range = [&](int worker) {
    const auto [begin, end] = get_worker_range(tile_total, worker, workers);
    Workspace buffer(tile_row_count * padded_count);
    for (Index tile_index = tiles.begin + begin; tile_index < tiles.begin + end; ++tile_index) {
      if (tile_index % 64 == 63) check_interrupt();
      const double* tile = get_pointer(tile_index * tile_row_count);
      if (count == 1) {
        get_kernels().compute_linear_predictor({tile, tile_row_count, tile_row_count, int(depth)},
                                               origin_.data(), 0, directions.data(), buffer.data());
      } else {
        std::fill_n(buffer.data(), tile_row_count * padded_count, 0.0);
        for (Index first = 0; first < depth; first += strip_depth) {
          const Index height = std::min(strip_depth, depth - first);
          const Index next = first + height < depth ? first + height : dimension();
          get_kernels().add_strip(
              {tile + first * tile_row_count, tile_row_count, tile_row_count, int(height)},
              packed.data() + first * count, int(padded_count), 1, buffer.data(), tile_row_count,
              {tile + next * tile_row_count, strip_depth * tile_row_count * Index(sizeof(double))});
        }
      }
      visit(tile_index, {buffer.data(), tile_row_count, count});
    }
  };
  parallel_for(workers, std::ref(multiply_range));
}

void Points::write_products(IndexRange tiles, const Eigen::Ref<const Matrix>& directions,
                            Eigen::Ref<Matrix> out) const {
  multiply_tiles(tiles, directions, [&](Index tile_index, TileMatrix product) {
    for (Index column = 0; column < product.cols(); ++column)
      out.col(column).segment<tile_row_count>(tile_index * tile_row_count) = product.col(column);
  });
}

Vector Points::compute_squared_norms(const Matrix& matrix, Precision precision) const {
  std::optional<QuantizedProjector> estimator;
  if (precision == Precision::quantized) {
    Matrix transposed(1 + dimension(), matrix.rows());
    transposed.row(0).setZero();
    copy_transpose(matrix, transposed.bottomRows(dimension()), thread_count_);
    estimator.emplace(origin_, std::move(transposed), false);
  }
  std::optional<Projector> projector;
  if (!estimator || !estimator->is_valid()) {
    Matrix without_intercept(matrix.rows(), 1 + dimension());
    without_intercept << Vector::Zero(matrix.rows()), matrix;
    projector.emplace(origin_, without_intercept);
  }
  Vector norms(padded_size());
  const Workers workers = plan_workers(0.1 * double(matrix.size() * size_), thread_count_);
  parallel_for(workers, [&](int worker) {
    const auto [begin, end] = get_worker_range(tile_count(), worker, workers);
    Buffer<double> workspace;
    QuantizedProjector::Workspace quantized_workspace;
    for (Index tile_index = begin; tile_index < end; ++tile_index) {
      check_interrupt();
      const Tile tile = get_tile(tile_index);
      double* out = &norms[tile_index * tile_row_count];
      if (projector) {
        projector->project_tile(tile, workspace, out);
        continue;
      }
      const Index tile_size = tile_row_count * dimension();
      double scaled_norms[tile_row_count];
      estimator->compute_scaled_norms(tile, scaled_norms);
      estimator->estimate_norms(tile, scaled_norms, quantized_workspace, out,
                                {tile.data + tile_size, tile_size * Index(sizeof(double))});
    }
  });
  norms.conservativeResize(size_);
  return norms;
}

Matrix Points::compute_information(const Vector& weights, Precision precision) const {
  if (precision == Precision::quantized) return estimate_information(weights);
  const CrossProducts empty(origin_, HessianForm::gram);
  const Workers workers =
      plan_workers(empty.row_cost() * double((weights.array() > 0).count()), thread_count_);
  std::vector<CrossProducts> sums(workers, empty);
  parallel_for(workers, [&](int worker) {
    for (Index tile_index = worker; tile_index < tile_count(); tile_index += workers) {
      check_interrupt();
      const Index first = tile_index * tile_row_count,
                  count = std::min<Index>(tile_row_count, size_ - first);
      for (int row = 0; row < count; ++row) {
        if (weights[first + row] > 0)
          sums[worker].add_row(get_tile(tile_index), row, weights[first + row]);
      }
    }
    sums[worker].flush();
  });
  for (int worker = 1; worker < workers; ++worker) sums[0].merge(sums[worker]);
  return sums[0].get_matrix().bottomRightCorner(dimension(), dimension());
}

// Rounds each column within batches of points, which do not depend on the thread count.
Matrix Points::estimate_information(const Vector& weights) const {
  constexpr Index max_batch_size = 512;
  std::vector<Index> support;
  for (Index index = 0; index < size_; ++index) {
    if (weights[index] > 0) support.push_back(index);
  }
  const Index padded_dimension = round_up(dimension(), quantized_group_size),
              batch_count = (std::ssize(support) + max_batch_size - 1) / max_batch_size;
  const Workers workers =
      plan_workers(0.03 * double(std::ssize(support) * dimension() * dimension()), thread_count_);
  std::vector<Matrix> sums(workers);
  parallel_for(workers, [&](int worker) {
    sums[worker] = Matrix::Zero(padded_dimension, padded_dimension);
    std::vector<std::int32_t> left(padded_dimension * max_batch_size / 2), right(left.size());
    Vector scales = Vector::Zero(padded_dimension), values(max_batch_size), roots(max_batch_size);
    const double* points[max_batch_size];
    for (Index batch = worker; batch < batch_count; batch += workers) {
      check_interrupt();
      const Index first = batch * max_batch_size,
                  count = std::min(max_batch_size, std::ssize(support) - first),
                  pair_count = (count + 1) / 2;
      values.setZero();
      for (Index row = 0; row < count; ++row) {
        points[row] = get_pointer(support[first + row]);
        roots[row] = std::sqrt(weights[support[first + row]]);
      }
      for (Index column = 0; column < dimension(); ++column) {
        for (Index row = 0; row < count; ++row)
          values[row] = roots[row] * points[row][column * tile_row_count];
        scales[column] = std::max(values.norm(), 1e-100) / compute_quantization_norm(count);
        const double multiplier = 1 / scales[column];
        const auto get_start = [&](Index width) {
          return column / width * width * pair_count + column % width;
        };
        std::int32_t *left_pairs = &left[get_start(quantized_group_size)],
                     *right_pairs = &right[get_start(quantized_panel_size)];
        for (Index pair = 0; pair < pair_count; ++pair) {
          left_pairs[pair * quantized_group_size] = right_pairs[pair * quantized_panel_size] =
              round_to_pair(values[2 * pair] * multiplier, values[2 * pair + 1] * multiplier);
        }
      }
      get_kernels().quantized.add_gram({left.data(), scales.data()}, {right.data(), scales.data()},
                                       int(dimension()), int(pair_count), sums[worker].data(),
                                       padded_dimension);
    }
  });
  for (int worker = 1; worker < workers; ++worker)
    sums[0].triangularView<Eigen::Upper>() += sums[worker];
  Matrix information(dimension(), dimension());
  copy_transpose(sums[0].topLeftCorner(dimension(), dimension()), information, thread_count_);
  information.triangularView<Eigen::StrictlyUpper>() =
      sums[0].topLeftCorner(dimension(), dimension());
  return information;
}

}  // namespace iboss
