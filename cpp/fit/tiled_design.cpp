#include "fit/tiled_design.hpp"

#include <algorithm>

#include "base/buffer.hpp"

namespace iboss {
namespace {

constexpr Index max_part_count = 16, min_part_row_count = 1024, max_gram_cell_count = 1 << 24;
constexpr Index weighted_stride =
    TiledDesign::max_tile_row_count + cache_line_bytes / sizeof(double);

void clear_padding(const TiledDesign::Rows& rows, TiledDesign::Values& values) {
  values.segment(rows.count, rows.tile.row_count - rows.count) = 0;
}

}  // namespace

TiledDesign::TiledDesign(const Eigen::Ref<const Matrix>& design, int thread_count)
    : center_(Vector::Zero(design.cols())) {
  const int column_count = int(design.cols());
  const Index last_count = design.rows() % row_group_size, end = design.rows() - last_count;
  for (Index begin = 0; begin < end; begin += max_tile_row_count) {
    const Index count = std::min<Index>(max_tile_row_count, end - begin);
    tiles_.push_back(
        {{design.data() + begin, design.outerStride(), int(count), column_count}, begin, count});
  }
  if (last_count > 0) {
    last_rows_ = Matrix::Zero(row_group_size, column_count);
    last_rows_.topRows(last_count) = design.bottomRows(last_count);
    tiles_.push_back(
        {{last_rows_.data(), row_group_size, row_group_size, column_count}, end, last_count});
  }
  const Index size = round_up(column_count + 1, column_group_size);
  const Index count =
      std::min(design.rows() / min_part_row_count, max_gram_cell_count / (size * size));
  parts_.assign(std::clamp<Index>(count, 1, max_part_count),
                {Vector::Zero(column_count + 1), Matrix::Zero(size, size),
                 Matrix::Zero(weighted_stride, size)});
  const double row_cost = 0.1 * double(size * size) + 2.0 * column_count + 50;
  workers_ = plan_workers(row_cost * double(design.rows()), std::min(thread_count, part_count()));
}

void TiledDesign::for_each_tile(const std::function<void(const Rows&, int)>& visit) const {
  parallel_for(workers_, [&](int worker) {
    const auto [first_part, last_part] = get_worker_range(part_count(), worker, workers_);
    for (int part = int(first_part); part < last_part; ++part) {
      const auto [begin, end] = get_worker_range(std::ssize(tiles_), part, part_count());
      for (std::int64_t index = begin; index < end; ++index) {
        check_interrupt();
        visit(tiles_[index], part);
      }
    }
  });
}

void TiledDesign::multiply(const Rows& rows, const Vector& coefficients, Values& out) const {
  get_kernels().compute_linear_predictor(rows.tile, center_.data(), 0, coefficients.data(),
                                         out.data());
}

void TiledDesign::add_gradient(const Rows& rows, int part, Values& values) {
  clear_padding(rows, values);
  get_kernels().add_cross_products(rows.tile, center_.data(), values.data(),
                                   parts_[part].gradient.data());
}

void TiledDesign::add_gram(const Rows& rows, int part, Values& weights) {
  clear_padding(rows, weights);
  double* weighted_rows = parts_[part].weighted_rows.data();
  Matrix& gram = parts_[part].gram;
  get_kernels().compute_weighted_design(rows.tile, center_.data(), weights.data(), weighted_rows,
                                        weighted_stride);
  get_kernels().add_gram(
      {weighted_rows, weighted_stride, rows.tile.row_count, rows.tile.column_count + 1},
      gram.data(), gram.rows(), {});
}

Vector TiledDesign::take_gradient() {
  Vector sum = Vector::Zero(center_.size());
  for (Part& part : parts_) {
    sum += part.gradient.tail(sum.size());
    part.gradient.setZero();
  }
  return sum;
}

Matrix TiledDesign::take_gram() {
  Matrix sum = Matrix::Zero(center_.size(), center_.size());
  for (Part& part : parts_) {
    sum += part.gram.block(1, 1, sum.rows(), sum.cols());
    part.gram.setZero();
  }
  return sum.selfadjointView<Eigen::Upper>();
}

}  // namespace iboss
