#include "scan/bordered_matrix.hpp"

#include <algorithm>

#include "algebra/product.hpp"
#include "scan/design.hpp"

namespace iboss {

Matrix BorderedMatrix::to_centered_matrix(const Vector& center) const {
  require_size("center", center.size(), std::ssize(layout.slots));
  const auto &corner_terms = layout.corner_terms, &diagonal_terms = layout.diagonal_terms;
  Matrix matrix = Matrix::Zero(center.size() + 1, center.size() + 1);
  matrix(corner_terms, corner_terms) = corner;
  matrix(corner_terms, diagonal_terms) = border;
  matrix(diagonal_terms, corner_terms) = border.transpose();
  matrix.diagonal()(diagonal_terms) = diagonal;

  // z = u - shift, so the sum of z z' is that of u u', minus (half shift' + shift half').
  Vector shift = Vector::Zero(matrix.rows());
  for (const auto [begin, size] : layout.sparse_ranges)
    shift.segment(1 + begin, size) = center.segment(begin, size);
  const Vector half = matrix.col(0) - matrix(0, 0) / 2 * shift, squares = matrix.diagonal();
  for (Index term = 0; term < matrix.cols(); ++term)
    matrix.col(term) -= half * shift[term] + shift * half[term];
  // A constant sparse column must be exactly zero, as a centered dense one is.
  for (Index term = 0; term < matrix.cols(); ++term) {
    if (shift[term] == 0 || matrix(term, term) > 1e-12 * squares[term]) continue;
    matrix.col(term).setZero();
    matrix.row(term).setZero();
  }
  return matrix;
}

SparseProducts::SparseProducts(const ColumnLayout& layout) {
  const Index size = std::ssize(layout.corner_terms), height = round_up(size, sum_lane_count);
  sums_ = {layout, Matrix::Zero(height, size),
           Matrix::Zero(height, std::ssize(layout.diagonal_terms)),
           Vector::Zero(std::ssize(layout.diagonal_terms))};
}

// The kernel takes one cell of every row at a time, for as long as enough rows have another.
void SparseProducts::add_dense_products(const Block& block, const Vector& dense_center,
                                        const double* weight) {
  const Tile x = block.dense_tile();
  const SparseTile& sparse = block.sparse_tile();
  const int* slots = layout().slots.data();
  std::size_t done_count = 0, remaining_count = sparse.cells().size();
  for (std::size_t count = x.row_count; x.column_count > 0 && remaining_count > 0; ++done_count) {
    if (8 * count < std::size_t(x.row_count)) break;
    RowValues scales;
    double* targets[max_tile_rows];
    count = 0;
    for (int row = 0; row < x.row_count; ++row) {
      const auto cells = sparse.get_row(row);
      const bool has_cell = done_count < cells.size();
      scales[row] = has_cell ? weight[row] * cells[done_count].value : 0;
      targets[row] = get_column(has_cell ? slots[cells[done_count].column] : 0);
      count += has_cell;
    }
    get_kernels().scatter_cross_products(x, dense_center.data(), scales, targets);
    remaining_count -= count;
  }
  for (int row = 0; row < x.row_count && remaining_count > 0; ++row) {
    const auto cells = sparse.get_row(row);
    for (const Cell& cell : cells.subspan(std::min(done_count, cells.size()))) {
      double* target = get_column(slots[cell.column]);
      const double scale = weight[row] * cell.value;
      target[0] += scale;
      for (int column = 0; column < x.column_count; ++column)
        target[1 + column] += scale * (x.data[column * x.stride + row] - dense_center[column]);
    }
  }
}

void SparseProducts::add_block(const Block& block, const Vector& dense_center,
                               const double* weight) {
  require(block.column_layout().corner_terms.size() == layout().corner_terms.size() &&
              block.dense_tile().column_count == dense_center.size(),
          "the tables of a scan must have the same sparse columns");
  add_dense_products(block, dense_center, weight);
  const int* slots = layout().slots.data();
  for (int row = 0; row < block.row_count(); ++row) {
    const auto cells = block.sparse_tile().get_row(row);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const int slot = slots[cells[i].column];
      const double scale = weight[row] * cells[i].value;
      (slot < 0 ? sums_.diagonal[~slot] : sums_.corner(slot, slot)) += scale * cells[i].value;
      for (const Cell& other : cells.first(i)) {
        // As unsigned numbers, the slots of diagonal terms are the largest.
        const unsigned first = slot, second = slots[other.column];
        require(int(first & second) >= 0, "the tables of a scan must have the same sparse columns");
        get_column(int(std::max(first, second)))[std::min(first, second)] += scale * other.value;
      }
    }
  }
}

void SparseProducts::merge(const SparseProducts& other) {
  require(layout() == other.layout(), "merged cross products must have the same sparse columns");
  sums_.corner += other.sums_.corner;
  sums_.border += other.sums_.border;
  sums_.diagonal += other.sums_.diagonal;
}

BorderedMatrix SparseProducts::get_matrix(const Matrix& dense_products) const {
  const Index size = sums_.corner.cols();
  BorderedMatrix matrix{layout(), sums_.corner.topRows(size).selfadjointView<Eigen::Upper>(),
                        sums_.border.topRows(size), sums_.diagonal};
  matrix.corner.topLeftCorner(dense_products.rows(), dense_products.cols()) = dense_products;
  return matrix;
}

void BorderedInverse::compute_norms(const Block& block, const Vector& center, double* out) const {
  const auto& [layout, corner, border, diagonal] = elements;
  require(block.is_sparse() && block.column_layout().dense_columns == layout.dense_columns,
          "the table must have the sparse columns of the inverse");
  const Tile x = block.dense_tile();
  const Vector dense_center = gather_elements(center, layout.dense_columns);
  Matrix terms(x.row_count, 1 + x.column_count);
  terms.col(0).setOnes();
  for (int column = 0; column < x.column_count; ++column) {
    terms.col(1 + column) =
        Vector::Map(x.data + column * x.stride, x.row_count).array() - dense_center[column];
  }
  auto norms = Vector::Map(out, x.row_count);
  norms.setZero();
  for (Index term = 0; term < terms.cols(); ++term) {
    RowValues products;
    get_kernels().compute_linear_predictor(x, dense_center.data(), corner(0, term),
                                           corner.col(term).data() + 1, products);
    norms += terms.col(term).cwiseProduct(Vector::Map(products, x.row_count));
  }

  const Matrix rows = terms.transpose();
  const auto get_column = [&](int slot) {
    return slot < 0 ? elements.border.col(~slot).data() : elements.corner.col(slot).data();
  };
  for (int row = 0; row < x.row_count; ++row) {
    const auto cells = block.sparse_tile().get_row(row);
    for (std::size_t i = 0; i < cells.size(); ++i) {
      const int slot = layout.slots[cells[i].column];
      double sum = rows.col(row).dot(Vector::Map(get_column(slot), rows.rows()));
      for (const Cell& other : cells.first(i)) {
        const unsigned first = slot, second = layout.slots[other.column];
        require(int(first & second) >= 0, "the table must have the sparse columns of the inverse");
        sum += other.value * get_column(int(std::max(first, second)))[std::min(first, second)];
      }
      const double square = slot < 0 ? diagonal[~slot] : corner(slot, slot);
      out[row] += cells[i].value * (2 * sum + cells[i].value * square);
    }
  }
}

void BorderedInverse::add_influences(const Block& block, const Vector& center,
                                     std::span<const InfluentialRow> rows, Matrix& sums) const {
  const ColumnLayout& layout = elements.layout;
  const Tile x = block.dense_tile();
  const Vector dense_center = gather_elements(center, layout.dense_columns);
  const Index size = elements.corner.cols(), count = std::ssize(rows);
  Matrix dense_terms = Matrix::Ones(1 + x.column_count, count);
  for (Index i = 0; i < count; ++i) {
    for (int column = 0; column < x.column_count; ++column)
      dense_terms(1 + column, i) = x.data[column * x.stride + rows[i].row] - dense_center[column];
  }
  Matrix changes = multiply_matrices(elements.corner.leftCols(dense_terms.rows()), dense_terms, 1);
  const auto add_change = [&](int term, double change, const InfluentialRow& row) {
    const double square = change * change;
    sums(term, 0) += square * row.weights[0];
    sums(term, 1) += square * row.weights[1];
    sums(term, 2) += square * square * row.weights[2];
  };

  Vector level_changes;
  for (Index i = 0; i < count; ++i) {
    auto change = changes.col(i);
    int level = -1;
    double direct_change = 0, corner_norm = rows[i].norm;
    for (const Cell& cell : block.sparse_tile().get_row(rows[i].row)) {
      const int slot = layout.slots[cell.column];
      if (slot >= 0) {
        change += cell.value * elements.corner.col(slot);
        continue;
      }
      level = ~slot;
      change += cell.value * elements.border.col(level);
      direct_change = cell.value * diagonal_inverse[level];
      corner_norm -= cell.value * direct_change;
    }
    if (rows[i].information * corner_norm >= leverage_cutoff) {
      level_changes.noalias() = regressions.transpose() * change;
      if (level >= 0) level_changes[level] -= direct_change;
      for (Index other = 0; other < level_changes.size(); ++other)
        add_change(layout.diagonal_terms[other], level_changes[other], rows[i]);
    } else if (level >= 0) {
      add_change(layout.diagonal_terms[level], direct_change - regressions.col(level).dot(change),
                 rows[i]);
    }
    change[0] -= change.segment(1, x.column_count).dot(dense_center);
    for (Index slot = 0; slot < size; ++slot)
      add_change(layout.corner_terms[slot], change[slot], rows[i]);
  }
}

}  // namespace iboss
