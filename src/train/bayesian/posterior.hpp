#pragma once

#include <vector>

#include "train/bayesian/prior.hpp"

namespace latentrec {

// The users, or the items, of bayesian-mf: for each row a Gaussian over its factors and its bias.
class Posterior {
 public:
  Prior prior;
  // Rows × (factors + 1), the bias last.
  DenseMatrix means;

  // Takes `means` as certain. Only the side that is solved second needs this.
  Task start();

  // Solves every row against `other`, then updates the prior. `ratings` are standardized and already
  // multiplied by their weights. `error` gets the expected weighted squared error, less Σ weight · rating².
  Task update(const Posterior& other, const CsrMatrix& ratings, float noisePrecision, double& error);

  // Of a row that has ratings, into a square matrix as wide as `means`.
  void readCovariance(int row, DenseMatrix& covariance) const;

  // Multiplies every row by `basis`. The prior stays as it is.
  Task changeBasis(const DenseMatrix& basis);

 private:
  // What is needed to solve a row, in scratch space that a range of rows shares.
  struct Workspace;
  double solve(int row, const float* ratingSums, float noisePrecision, Workspace& workspace);
  void storeMoments(int row, const DenseMatrix& covariance);

  // With x a row's factors followed by its bias, the expectation of the upper triangle of x xᵀ, then of x,
  // then 1. The other side's normal equations are sums of these, and that sum is where the time goes.
  DenseMatrix moments_;
};

}  // namespace latentrec
