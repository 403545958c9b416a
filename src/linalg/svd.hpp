#pragma once

#include "data/csr_matrix.hpp"
#include "linalg/gram.hpp"
#include "runtime/random.hpp"

namespace latentrec {

// A matrix that is only ever multiplied by: sparse values, plus `rowTerms · columnTermsᵀ` if those are given.
struct Operator {
  // The values are in the `ratings` columns.
  CsrMatrix byRow;
  CsrMatrix byColumn;
  DenseMatrix rowTerms;
  DenseMatrix columnTerms;

  // out = A · table, or Aᵀ · table.
  Task apply(bool transposed, const DenseMatrix& table, DenseMatrix& out) const;
};

// The V and S of A ≈ U S Vᵀ. U S is A V.
struct TruncatedSvd {
  DenseMatrix vectors;
  // Largest first. Zero ones are dropped, so there may be fewer than were asked for.
  Vector values;

  // The squared norm of U S Vᵀ.
  double energy() const {
    double sum = 0;
    for (const float value : values) sum += static_cast<double>(value) * value;
    return sum;
  }
};

// Randomized subspace iteration (Halko, Martinsson and Tropp, 2011), shifted so that it converges sooner.
// `afterPass(pass, energy)` is awaited after each pass but the last, with the squared norm captured so far.
// If `result` holds the vectors of a matrix much like this one, the iteration starts from them.
Task truncatedSvd(const Operator& matrix, int rank, int passes, Random& random, TruncatedSvd& result,
                  Callback<Task(int pass, double energy)> afterPass);

// Replaces a symmetric matrix by its eigenvectors, and returns the eigenvalues, largest first.
Eigen::VectorXd diagonalize(Eigen::MatrixXd& symmetric);

}  // namespace latentrec
