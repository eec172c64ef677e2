// Symmetric matrices over the terms u of a table with sparse columns, in the order of its
// ColumnLayout. u is (1, x - center) with a center of 0 in the sparse columns, so it keeps their
// zeros.
#pragma once

#include <vector>

#include "base/archive.hpp"
#include "base/matrix.hpp"
#include "table/block.hpp"

namespace iboss {

// The elements that u u' can have, for q corner terms and m diagonal terms.
struct BorderedMatrix {
  ColumnLayout layout;
  Matrix corner;    // q x q
  Matrix border;    // q x m
  Vector diagonal;  // m

  // If this is a sum of u u', returns the sum of z z' for z = (1, x - center), in the table's
  // order.
  Matrix to_centered_matrix(const Vector& center) const;

  void serialize(Archive& archive) { archive(layout, corner, border, diagonal); }
};

// The weighted sum of the elements of u u' that involve a sparse column.
class SparseProducts {
 public:
  SparseProducts() = default;
  explicit SparseProducts(const ColumnLayout& layout);

  const ColumnLayout& layout() const { return sums_.layout; }
  void add_block(const Block& block, const Vector& dense_center, const double* weight);
  void merge(const SparseProducts& other);
  // Completes the sum with that over the intercept and the dense terms.
  BorderedMatrix get_matrix(const Matrix& dense_products) const;

  void serialize(Archive& archive) { archive(sums_); }

 private:
  double* get_column(int slot) {
    return slot < 0 ? sums_.border.col(~slot).data() : sums_.corner.col(slot).data();
  }
  void add_dense_products(const Block& block, const Vector& dense_center, const double* weight);

  BorderedMatrix sums_;  // the columns are padded, and the corner has its upper triangle only
};

// The inverse of an information matrix with the corner C, border B and diagonal D.
struct BorderedInverse {
  BorderedMatrix elements;     // of the inverse
  Matrix regressions;          // B inv(D)
  Vector diagonal_inverse;     // inv(D)
  double leverage_cutoff = 0;  // see add_influences

  // out = u' inverse u
  void compute_norms(const Block& block, const Vector& center, double* out) const;

  // For the change c of each uncentered coefficient per unit of a row's score, adds
  // (c^2 weights[0], c^2 weights[1], c^4 weights[2]) to the coefficient's row of `sums`. A row
  // changes the levels other than its own through the corner terms only. That is omitted if its
  // leverage on those terms is below leverage_cutoff, which bounds the cost.
  struct InfluentialRow {
    int row;
    double information, norm;
    Eigen::RowVector3d weights;
  };
  void add_influences(const Block& block, const Vector& center,
                      std::span<const InfluentialRow> rows, Matrix& sums) const;

  void serialize(Archive& archive) {
    archive(elements, regressions, diagonal_inverse, leverage_cutoff);
  }
};

}  // namespace iboss
