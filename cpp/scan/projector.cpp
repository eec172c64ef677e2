#include "scan/projector.hpp"

namespace iboss {

Projector::Projector(Vector center, const Matrix& matrix)
    : center_(std::move(center)), output_count_(int(matrix.rows())) {
  require_size("axis 1 of matrix", matrix.cols(), center_.size() + 1);
  transposed_ = Matrix::Zero(matrix.cols(), round_up(output_count_, column_group_size));
  transposed_.leftCols(output_count_) = matrix.transpose();
  for (const auto& output : transposed_.colwise()) {
    Index length = output.size();
    while (length > 0 && output[length - 1] == 0) --length;
    lengths_.push_back(int(length));
  }
}

void Projector::project_tile(Tile x, Buffer<double>& workspace, double* norms, double* out,
                             std::ptrdiff_t stride) const {
  get_kernels().project_tile(
      x, {transposed_.data(), lengths_.data(), output_count_, center_.data()},
      workspace.reserve(std::size_t(row_group_size) * (1 + x.column_count)), norms, out, stride);
}

void Projector::prepare_workspace(const ColumnLayout& layout, Workspace& workspace) const {
  if (workspace.origin.size() > 0 && workspace.dense_columns == layout.dense_columns) return;
  workspace.dense_columns = layout.dense_columns;
  workspace.matrix = Matrix::Zero(round_up(output_count_, row_group_size), transposed_.rows());
  workspace.matrix.topRows(output_count_) = transposed_.leftCols(output_count_).transpose();
  workspace.origin = workspace.matrix.col(0);
  for (const auto [begin, size] : layout.sparse_ranges)
    workspace.origin -= workspace.matrix.middleCols(1 + begin, size) * center_.segment(begin, size);
}

void Projector::project_block(const Block& block, Workspace& workspace, double* norms, double* out,
                              std::ptrdiff_t stride) const {
  if (!block.is_sparse()) return project_tile(block.tile(), workspace, norms, out, stride);
  prepare_workspace(block.column_layout(), workspace);
  const Tile x = block.dense_tile();
  const auto add_scaled = get_kernels().add_scaled;
  Vector sum;
  const auto add_column = [&](int column, double value) {
    add_scaled(int(sum.size()), value, workspace.matrix.col(1 + column).data(), sum.data());
  };
  for (int row = 0; row < x.row_count; ++row) {
    sum = workspace.origin;
    for (int index = 0; index < x.column_count; ++index) {
      const int column = workspace.dense_columns[index];
      add_column(column, x.data[index * x.stride + row] - center_[column]);
    }
    for (const Cell& cell : block.sparse_tile().get_row(row)) add_column(cell.column, cell.value);
    if (norms) norms[row] = sum.head(output_count_).squaredNorm();
    for (int output = 0; out && output < output_count_; ++output)
      out[output * stride + row] = sum[output];
  }
}

}  // namespace iboss
