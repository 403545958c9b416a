#pragma once

#include "model/calendar.hpp"
#include "train/bayesian/posterior.hpp"
#include "train/bayesian/standardized.hpp"

namespace latentrec {

// The date as a feature of fm. Each period has factors v and a bias w, and adds w + v·q to the ratings of an
// item whose factors are q.
class Periods {
 public:
  // Cuts the dates of `rated` into at most `most` periods of equal length. `data` is made from those ratings.
  Task start(const CsrMatrix& rated, const Standardized& data, int most);

  bool isUsed() const { return calendar_.isUsed(); }

  // Fits the periods to what the posterior means of the users and the items leave unexplained, and leaves the
  // ratings less the periods' effects in `data`.
  Task update(const DenseMatrix& users, const Posterior& items, float noisePrecision, Standardized& data);

  // The effects in the ratings' own units.
  Calendar calendar(float spread) const;

 private:
  struct Sums;
  Task solve(const DenseMatrix& itemFactors, const Sums& sums, float noisePrecision);

  Calendar calendar_;
  // For each rating, its period or -1, and its value in `data` before any effect was taken off.
  std::vector<int> periods_;
  Vector ratings_;
  // Of the priors, which are learned.
  float factorPrecision_ = 1000;
  float biasPrecision_ = 1000;
};

}  // namespace latentrec
