#include "algebra/product.hpp"

#include <algorithm>

#include "base/buffer.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"
#include "kernels/kernels.hpp"

namespace iboss {
namespace {

// A strip of the left operand fits in the L1 cache, and a band of the right operand in L2.
constexpr Index strip_depth = 128, band_width = 40 * column_group_size;
constexpr Index min_packed_multiplications = 4096;  // multiplications

using PackedMatrix = Eigen::Map<Matrix>;

auto map_strided(Operand matrix) {
  using Strides = Eigen::Stride<Eigen::Dynamic, Eigen::Dynamic>;
  return Matrix::Map(matrix.data, matrix.row_count, matrix.column_count,
                     Strides(matrix.column_stride, matrix.row_stride));
}

// Eigen vectorizes only if the type says that columns are contiguous.
auto map_column_major(Operand matrix) {
  return Matrix::Map(matrix.data, matrix.row_count, matrix.column_count,
                     Eigen::OuterStride<>(matrix.column_stride));
}

void copy_block(Operand source, Index row, Index column, Eigen::Block<PackedMatrix> target) {
  if (source.row_stride == 1) {
    target = map_column_major(source).block(row, column, target.rows(), target.cols());
  } else if (source.column_stride == 1) {
    // Bands of 8 source rows fill whole cache lines of the target.
    const auto block =
        map_column_major(source.transpose()).block(column, row, target.cols(), target.rows());
    for (Index first = 0; first < target.rows(); first += 8) {
      const Index height = std::min<Index>(8, target.rows() - first);
      target.middleRows(first, height) = block.middleCols(first, height).transpose();
    }
  } else {
    target = map_strided(source).block(row, column, target.rows(), target.cols());
  }
}

bool is_zero(const auto& values) { return (values.array() == 0).all(); }

// Computes one worker's row strips. They are assigned round-robin, which balances a triangular
// output.
void add_strips(Eigen::Ref<Matrix> out, double scale, Operand left, Operand right, MatrixPart part,
                int worker, int worker_count) {
  const Index max_depth = std::min(strip_depth, left.column_count);
  const Index max_width = std::min(band_width, out.cols());
  Buffer<double> strip_buffer, band_buffer;
  strip_buffer.reserve(row_group_size * max_depth);
  band_buffer.reserve(max_depth * (max_width + column_group_size));

  for (Index column = 0; column < out.cols(); column += band_width) {
    for (Index inner = 0; inner < left.column_count; inner += strip_depth) {
      check_interrupt();
      const Index depth = std::min(strip_depth, left.column_count - inner);
      Index first = 0, last = std::min(band_width, out.cols() - column);
      PackedMatrix band(band_buffer.data(), depth, last + column_group_size);
      copy_block(right, inner, column, band.block(0, 0, depth, last));
      band.rightCols(column_group_size).setZero();
      while (first < last && is_zero(band.col(first))) ++first;
      while (first < last && is_zero(band.col(last - 1))) --last;

      for (Index row = worker * row_group_size; row < out.rows();
           row += worker_count * row_group_size) {
        const Index height = std::min<Index>(row_group_size, out.rows() - row);
        const Index end = part == MatrixPart::lower ? std::min(last, row + height - column) : last;
        if (end <= first) continue;
        PackedMatrix strip(strip_buffer.data(), row_group_size, depth);
        copy_block(left, row, inner, strip.block(0, 0, height, depth));
        strip.bottomRows(row_group_size - height).setZero();
        if (is_zero(strip)) continue;
        get_kernels().add_strip({strip.data(), row_group_size, int(height), int(depth)},
                                &band(0, first), int(end - first), scale, &out(row, column + first),
                                out.outerStride(), {});
      }
    }
  }
}

}  // namespace

void add_product(Eigen::Ref<Matrix> out, double scale, Operand left, Operand right,
                 int thread_count, MatrixPart part) {
  require_size("axis 0 of right", right.row_count, left.column_count);
  require_size("axis 0 of out", out.rows(), left.row_count);
  require_size("axis 1 of out", out.cols(), right.column_count);
  if (out.size() * left.column_count < min_packed_multiplications && left.row_stride == 1) {
    out.noalias() += map_column_major(left).lazyProduct(scale * map_strided(right));
    return;
  }
  // Every worker packs the whole right operand, so it needs at least 2 strips to amortize that.
  const int max_worker_count =
      int(std::min<Index>(thread_count, out.rows() / (2 * row_group_size)));
  const Workers workers =
      plan_workers(0.1 * double(out.size()) * double(left.column_count), max_worker_count);
  parallel_for(workers,
               [&](int worker) { add_strips(out, scale, left, right, part, worker, workers); });
}

Matrix multiply_matrices(Operand left, Operand right, int thread_count) {
  Matrix out = Matrix::Zero(left.row_count, right.column_count);
  add_product(out, 1, left, right, thread_count);
  return out;
}

Matrix multiply_symmetric(Operand left, Operand right, int thread_count) {
  const Index size = left.row_count;
  Matrix out = Matrix::Zero(size, size);
  add_product(out, 1, left, right, thread_count, MatrixPart::lower);
  constexpr Index step = 32;  // blocks whose transposes stay in the L1 cache
  const Workers workers = plan_workers(double(out.size()), thread_count);
  parallel_for(workers, [&](int worker) {
    for (Index column = worker * step; column < size; column += workers * step) {
      const Index width = std::min(step, size - column);
      for (Index row = 0; row < column; row += step)
        out.block(row, column, step, width) = out.block(column, row, width, step).transpose();
      auto block = out.block(column, column, width, width);
      block.triangularView<Eigen::StrictlyUpper>() = block.transpose();
    }
  });
  return out;
}

Matrix compute_gram(Operand root, int thread_count) {
  return multiply_symmetric(root.transpose(), root, thread_count);
}

}  // namespace iboss
