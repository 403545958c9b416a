#pragma once

#include "data/csr_matrix.hpp"
#include "linalg/gram.hpp"
#include "model/terms/factors.hpp"

namespace latentrec {

// The learned prior of the users, or of the items, in bayesian-mf. A row's prior mean is a regression on its
// implicit features (which columns it touched, projected on the leading singular vectors), on the log of its
// count and on its attributes. The precision of each factor, and of its regression weights, is learned too.
class Prior {
 public:
  // Rows × (factors + 1).
  DenseMatrix means;
  // Per factor. A row's own are these times its precision scale.
  Vector precisions;
  // Zero for a row without ratings, which says nothing about the prior.
  Vector precisionScales;

  // `touched` holds the rows' interactions and `vectors` the singular vectors of its columns.
  // `precisionScales` must be set. `implicitFeatures` gets those of each row, strongest direction first.
  Task start(const CsrMatrix& touched, const std::vector<int>& columnCounts, DenseMatrix vectors,
             const CsrMatrix& attributes, int width, DenseMatrix& implicitFeatures);

  // After `start`, with the same matrix: gives each column a vector of its own too, as a feature of the rows
  // that touched it.
  Task addTouched(const CsrMatrix& touched);

  // Fits the posterior means of the rows. `variances` is the sum of their variances, times precision scales,
  // per factor.
  Task update(const DenseMatrix& posterior, const std::vector<double>& variances);

  // Multiplies the means, and all that they are made of, by `basis`. The caller sets the precisions.
  Task changeBasis(const DenseMatrix& basis);

  // Writes the regression as a fold-in rule and the other side's implicit factors, with each column times its
  // `scales`.
  Task serve(RidgeRule& rule, DenseMatrix& implicitFactors, const Vector& scales) const;

 private:
  // Features that few rows have. By feature: the rows that hold it, with its values as their weights, and its
  // regression weights.
  struct SparseFeatures {
    CsrMatrix holders;
    DenseMatrix weights;
  };

  // Is given the posterior of each new regression weight.
  using WeightVisitor = Callback<void(int factor, float mean, float variance)>;

  Task fit(SparseFeatures& features, const Vector& weightPrecisions, DenseMatrix& residuals,
           std::vector<double>& misfits, WeightVisitor visit);

  // Columns × features: a row's implicit features are the sum of these over what it touched, over √count.
  DenseMatrix basis_;
  // Rows × features, the log count last. Centred, and turned by `rotation_` so that they are uncorrelated.
  DenseMatrix features_;
  Vector centre_;
  DenseMatrix rotation_;
  Eigen::VectorXd energies_;
  float logSpread_ = 1;

  Vector intercepts_;
  DenseMatrix weights_;
  SparseFeatures attributes_;
  // Of the weights of both of those.
  Vector weightPrecisions_;
  SparseFeatures touched_;
  Vector touchedPrecisions_;
};

}  // namespace latentrec
