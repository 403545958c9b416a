#pragma once

#include "data/random.hpp"
#include "data/sparse.hpp"
#include "linalg/products.hpp"

namespace latentrec {

// A matrix that is only ever multiplied by: sparse values, plus `rowTerms · columnTermsᵀ` if those are given.
struct Operator {
  // The values are in the `ratings` columns.
  Sparse byRow;
  Sparse byColumn;
  Table rowTerms;
  Table columnTerms;

  // out = A · table, or Aᵀ · table.
  Task apply(bool transposed, const Table& table, Table& out) const;
};

// The V and S of A ≈ U S Vᵀ. U S is A V.
struct TruncatedSvd {
  Table vectors;
  // Largest first. Zero ones are dropped, so there may be fewer than were asked for.
  Vector values;
};

// Randomized subspace iteration (Halko, Martinsson and Tropp, 2011), shifted so that it converges sooner.
// `afterPass(pass, energy)` is awaited after each pass but the last, with the squared norm captured so far.
Task truncatedSvd(const Operator& matrix, int rank, int passes, Random& random, TruncatedSvd& result,
                  Callback<Task(int pass, double energy)> afterPass);

// Replaces a symmetric matrix by its eigenvectors, and returns the eigenvalues, largest first.
Eigen::VectorXd diagonalize(Matrix& symmetric);

}  // namespace latentrec
