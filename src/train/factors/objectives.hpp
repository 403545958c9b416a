#pragma once

#include "model/terms/factors.hpp"
#include "train/options.hpp"
#include "train/rating_statistics.hpp"

// From options to the rules of a factor term, for trainers and for factors trained elsewhere alike.
namespace latentrec {

// The objective is Σ w e² + Σ over users and items of (regularization · count + shrinkage) ‖x‖².
struct Penalties {
  Rates regularization;
  Rates shrinkage;
};

// From 0 for no ratings to 1 for about 1,300. A pattern in n ratings can be no stronger than √n, so a small
// table must be penalized less to show any.
double relativeSize(const RatingStatistics& ratings);

// Resolves `regularization` and `shrinkage`. `defaults` suit ratings with a spread of 1 and weights of 1, and
// are scaled to the data. Giving `regularization` asks for the paper's objective, so the default shrinkage is
// then zero. A `biasShrinkage` that is not absent is the default for the biases in either case.
Penalties resolvePenalties(Options& options, const RatingStatistics& ratings, const Penalties& defaults,
                           double biasShrinkage = kAbsent);

// For a term whose rules have a Penalty. Only the ridge rule can be biased.
void usePenalties(FactorTerm& term, const Penalties& penalties, bool isBiased);

// The objective of mf and biased-mf.
struct SquaredError {
  bool isBiased;
  Penalties penalties;
  // Zero for squared loss.
  float huberThreshold;

  static SquaredError resolve(Options& options, const RatingStatistics& ratings, bool isBiased);
  void applyTo(FactorTerm& term) const;
};

// Ratings count from zero, or from the bottom of a scale that goes below it.
inline float plainFloor(const Link& scale) { return std::min(static_cast<float>(scale.low), 0.0F); }

// The confidence of implicit-als, less one: alpha · w, or alpha · log(1 + w / epsilon) if epsilon is above
// zero, where w is the weight times how far any rating is above `floor`.
Strength confidence(float floor, float alpha, float epsilon);

// Resolves the `regularization` of implicit-als, which `penalize` makes count per row or per interaction.
Penalties resolveConfidencePenalties(Options& options, double byDefault);

}  // namespace latentrec
