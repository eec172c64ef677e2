#pragma once

#include <vector>

#include "base/archive.hpp"
#include "base/buffer.hpp"
#include "base/matrix.hpp"
#include "table/block.hpp"

namespace iboss {

// Multiplies each row's z = (1, x - center) by an output_count x (1 + column_count) matrix, and
// skips the trailing zeros of the matrix rows.
class Projector {
 public:
  // Each thread needs its own, for each projector.
  struct Workspace : Buffer<double> {
    // For sparse blocks: the matrix with padded columns, and the projection of a row that is 0 in
    // the sparse columns and at the center in dense_columns.
    Matrix matrix;
    Vector origin;
    std::vector<int> dense_columns;
  };

  Projector() = default;
  Projector(Vector center, const Matrix& matrix);

  int column_count() const { return int(center_.size()); }
  int output_count() const { return output_count_; }
  const Vector& center() const { return center_; }
  auto get_transposed_matrix() const { return transposed_.leftCols(output_count_); }
  double row_cost() const { return 0.1 * output_count_ * column_count(); }

  // See Kernels::project_tile.
  void project_tile(Tile x, Buffer<double>& workspace, double* norms, double* out = nullptr,
                    std::ptrdiff_t stride = 0) const;
  // The same, in output_count() operations per dense column and nonzero sparse cell.
  void project_block(const Block& block, Workspace& workspace, double* norms, double* out = nullptr,
                     std::ptrdiff_t stride = 0) const;

  void serialize(Archive& archive) { archive(center_, transposed_, lengths_, output_count_); }

 private:
  void prepare_workspace(const ColumnLayout& layout, Workspace& workspace) const;

  Vector center_;
  Matrix transposed_;
  std::vector<int> lengths_;
  int output_count_ = 0;
};

}  // namespace iboss
