#include "fit/factorization.hpp"

#include <Eigen/Householder>
#include <cmath>
#include <limits>

#include "algebra/cholesky.hpp"
#include "base/errors.hpp"
#include "base/parallel.hpp"

namespace iboss {
namespace {

Factorization make_factorization(std::vector<int> estimable_terms, const Matrix& inverse,
                                 const Vector& norms) {
  Factorization factorization{std::move(estimable_terms),
                              Matrix::Zero(inverse.rows(), norms.size()), 1};
  for (Index i = 0; i < inverse.cols(); ++i) {
    const int term = factorization.estimable_terms[i];
    factorization.inverse_factor.col(term) = inverse.col(i);
    factorization.max_variance_inflation = std::max(factorization.max_variance_inflation,
                                                    (inverse.col(i) * norms[term]).squaredNorm());
  }
  return factorization;
}

}  // namespace

std::optional<Factorization> factor_gram(const Matrix& gram, bool intercept, double inflation_limit,
                                         int thread_count) {
  require_size("axis 1 of gram", gram.cols(), gram.rows());
  std::vector<int> estimable_terms;
  for (int term = !intercept; term < gram.rows(); ++term) {
    if (gram(term, term) != 0) estimable_terms.push_back(term);
  }
  const auto inverse =
      compute_inverse_cholesky(gram(estimable_terms, estimable_terms), thread_count);
  if (!inverse) return std::nullopt;
  Factorization factorization =
      make_factorization(std::move(estimable_terms), *inverse, gram.diagonal().cwiseSqrt());
  if (!(factorization.max_variance_inflation <= inflation_limit)) return std::nullopt;
  return factorization;
}

Factorization factor_qr(Matrix r_factor, const Vector& center, bool intercept, double row_count) {
  const Index term_count = r_factor.cols();
  require_size("axis 0 of r_factor", r_factor.rows(), term_count);
  require_size("center", center.size(), term_count - 1);
  constexpr double epsilon = std::numeric_limits<double>::epsilon();
  const Vector norms = r_factor.colwise().stableNorm();
  Vector noise = (16 + std::sqrt(row_count) / 4) * epsilon * norms;
  noise.tail(term_count - 1) += 2 * epsilon * norms[0] * center.cwiseAbs();

  std::vector<int> estimable_terms;
  Matrix inverse = Matrix::Zero(term_count, term_count);  // of the estimable terms' R factor
  Vector estimable_noise(term_count), workspace(term_count);
  for (int term = !intercept; term < term_count; ++term) {
    check_interrupt();
    const Index rank = std::ssize(estimable_terms), height = term + 1 - rank;
    auto residual = r_factor.col(term).segment(rank, height);
    const Vector regression = inverse.topLeftCorner(rank, rank).triangularView<Eigen::Upper>() *
                              r_factor.col(term).head(rank);
    const double noise_bound = noise[term] + regression.cwiseAbs().dot(estimable_noise.head(rank));
    if (!(residual.stableNorm() > noise_bound)) continue;

    // Dropped terms leave entries below the diagonal, which one Householder reflection removes.
    double tau = 0, pivot = 0;
    residual.makeHouseholderInPlace(tau, pivot);
    r_factor.block(rank, term + 1, height, term_count - term - 1)
        .applyHouseholderOnTheLeft(residual.tail(height - 1), tau, workspace.data());
    inverse.col(rank).head(rank) = -regression / pivot;
    inverse(rank, rank) = 1 / pivot;
    estimable_noise[rank] = noise[term];
    estimable_terms.push_back(term);
  }
  const Index rank = std::ssize(estimable_terms);
  return make_factorization(std::move(estimable_terms),
                            inverse.topLeftCorner(rank, rank).transpose(), norms);
}

}  // namespace iboss
