#pragma once

#include <vector>

#include "linalg/dense_matrix.hpp"

namespace latentrec {

// The row solver: the normal equations A x = b of one small least-squares problem, reused from row to row.
// Eigen's LLT is not used here because it gives up on a singular A, which a penalty of zero produces;
// this one leaves the undetermined unknowns at zero.
class NormalEquations {
 public:
  explicit NormalEquations(int size);

  // Starts again from A = `shared` (or zero, if it is empty) and b = 0.
  void reset(const DenseMatrix& shared);

  // For each term n, with z the row `indices[n]` of `rows` followed by a 1 if there is an unknown to spare:
  // A += weights[n] z zᵀ and b += targets[n] z.
  void add(const DenseMatrix& rows, const int* indices, const float* weights, const float* targets,
           int count);

  // A(unknown, unknown) += weight and b(unknown) += target.
  void addPenalty(int unknown, float weight, float target);

  void solve(float* solution);
  void solveNonNegative(float* solution);

  // vector ← A⁻¹ vector, over the unknowns that the last solve left free; the others become zero.
  void applyInverse(float* vector) const;

 private:
  void factor();

  int size_;
  // Upper triangles: of A, and of U with A = Uᵀ U.
  DenseMatrix matrix_;
  DenseMatrix root_;
  DenseMatrix batch_;
  Vector right_;
  Vector inversePivots_;
  std::vector<char> isFree_;
};

// Inverts a symmetric positive definite matrix in place.
void invert(DenseMatrix& matrix);

}  // namespace latentrec
