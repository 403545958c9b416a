#pragma once

#include "data/sparse.hpp"
#include "linalg/products.hpp"
#include "model/scorer.hpp"

namespace latentrec {

// The learned prior of the users, or of the items, in bayesian-mf. A row's prior mean is a regression on its
// footprint (which columns it touched, along the leading singular vectors), on the log of its count and on
// its attributes. The precision of each factor, and of its regression weights, is learned too.
class Prior {
 public:
  // Rows × (factors + 1).
  Table means;
  // Per factor. A row's own is this times its tightness.
  Vector precisions;
  // Zero for a row without ratings, which says nothing about the prior.
  Vector tightness;

  // `touched` holds the rows' interactions and `vectors` the singular vectors of its columns. `tightness`
  // must be set. `footprints` gets each row's footprint, strongest direction first.
  Task start(const Sparse& touched, const std::vector<int>& columnCounts, Table vectors,
             const Sparse& attributes, int width, Table& footprints);

  // Fits the posterior means of the rows. `variances` is the sum of their variances, times tightness, per
  // factor.
  Task update(const Table& posterior, const std::vector<double>& variances);

  // Writes the regression as a fold-in rule and the other side's footprints, with each column times its
  // `scales`.
  Task serve(Rule& rule, Table& footprints, const Vector& scales) const;

 private:
  void fitAttributes(Table& residuals, std::vector<double>& misfits, std::vector<double>& sizes);

  // Columns × features: a row's footprint is the sum of these over what it touched, over √count.
  Table basis_;
  // Rows × features, the log count last. Centred, and turned by `rotation_` so that they are uncorrelated.
  Table features_;
  Vector centre_;
  Table rotation_;
  Eigen::VectorXd energies_;
  float logSpread_ = 1;
  // The rows that hold each attribute.
  Sparse holders_;

  Vector intercepts_;
  Table weights_;
  Table attributeWeights_;
  Vector weightPrecisions_;
};

}  // namespace latentrec
