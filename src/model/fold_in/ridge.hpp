#pragma once

#include <memory>

#include "model/fold_in/least_squares.hpp"
#include "model/link.hpp"

namespace latentrec {

// Ridge regression on the known ratings, about a prior mean that has two parts. For a row of n interactions,
//   own part    = Σ the other side's implicit factors / √n + Σ its attributes' weights,
//   shared part = centre + log(n) × slope.
// The penalty per row pulls x toward their sum, and the penalty per entry toward the own part alone.
struct RidgeRule {
  static constexpr const char* kName = "ridge";

  bool isBiased = false;
  bool isNonNegative = false;
  Penalty penalty;

  Vector centre;
  Vector slope;
  DenseMatrix attributeWeights;
  // The prior is not extrapolated beyond the counts that it was learned from: n is kept between these, and a
  // shorter row is made up to the least with the average of the implicit factors.
  int leastCount = 0;
  int mostCount = 0;
  Vector meanImplicitFactors;

  // With this, a row with no interactions at all is coldStartMean + Σ its attributes' coldStartWeights.
  bool hasColdStart = false;
  Vector coldStartMean;
  DenseMatrix coldStartWeights;

  // Higher ratings count as this, so that a few huge counts do not decide the fit.
  float highestRating = 1e30F;
  // Weights level off beyond this, as in model/weights.hpp.
  float heavyWeight = 1e30F;
  // Residuals beyond this count linearly. Zero for squared loss.
  float huberThreshold = 0;
  // If it is a sigmoid, the ratings are fitted through it. Its slope counts as at least `leastSlope`, which
  // keeps a Newton step from overshooting where the curve is flat.
  Link link;
  double leastSlope = 0.25;
  // How often the fit is repeated under Huber loss, the sigmoid or time effects.
  int rounds = 5;

  // The variance of the ratings, where the other side's rows are uncertain, and otherwise zero. A factor of a
  // row with n interactions has the variance noise / (penalty per row + n · precisionPerEntry), by its own
  // rule.
  float noise = 0;
  Vector precisionPerEntry;

  explicit RidgeRule(int factors = 0)
      : penalty(factors),
        centre(zeroRow(factors)),
        slope(centre),
        meanImplicitFactors(centre),
        coldStartMean(centre),
        precisionPerEntry(centre) {}
  void archive(Archive& archive, const RuleShape& shape);
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
