#pragma once

#include "model/scorer.hpp"
#include "train/settings.hpp"
#include "train/summary.hpp"

// From options to the rules of a scorer, for trainers and for factors trained elsewhere alike.
namespace latentrec {

// Σ w e² + Σ over users and items of (regularization · count + shrinkage) ‖x‖².
struct Penalties {
  Rates regularization;
  Rates shrinkage;
};

// From 0 for no ratings to 1 for about 1,300. A pattern in n ratings can be no stronger than √n, so a small
// table must be penalized less to show any.
double sizeOf(const Summary& ratings);

// `defaults` suit ratings with a spread of 1 and weights of 1, and are scaled to the data. Giving
// `regularization` asks for the paper's objective, so the default shrinkage is then zero.
Penalties readPenalties(Settings& settings, const Summary& ratings, const Penalties& defaults);

void usePenalties(Scorer& scorer, const Penalties& penalties, bool isBiased);

// The objective of mf and biased-mf.
Penalties useSquaredError(Scorer& scorer, Settings& settings, const Summary& ratings, bool isBiased);

// Ratings count from zero, or from the bottom of a scale that goes below it.
inline float plainFloor(const Scorer& scorer) { return std::min(static_cast<float>(scorer.link.low), 0.0F); }

// The objective of implicit-als, given the defaults of its options.
void useConfidence(Scorer& scorer, Settings& settings, float floor, double alpha, double epsilon);
void useConfidencePenalties(Scorer& scorer, Settings& settings, double regularization);

}  // namespace latentrec
