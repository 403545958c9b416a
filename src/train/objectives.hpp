#pragma once

#include "data/summary.hpp"
#include "model/scorer.hpp"
#include "train/settings.hpp"

// From options to the rules of a scorer, for trainers and for factors trained elsewhere alike.
namespace latentrec {

// Σ w e² + Σ over users and items of (regularization · count + shrinkage) ‖x‖².
struct Penalties {
  Rates regularization;
  Rates shrinkage;
};

// `defaults` suit ratings with a spread of 1 and weights of 1, and are scaled to the data. Giving
// `regularization` asks for the paper's objective, so the default shrinkage is then zero.
Penalties readPenalties(Settings& settings, const Summary& ratings, const Penalties& defaults);

void usePenalties(Scorer& scorer, const Penalties& penalties, bool isBiased);

// The objective of mf and biased-mf.
Penalties useSquaredError(Scorer& scorer, Settings& settings, const Summary& ratings, bool isBiased);

// The objective of implicit-als. Ratings count from `floor` up.
void useConfidence(Scorer& scorer, Settings& settings, float floor, double alpha, double epsilon);
void useConfidencePenalties(Scorer& scorer, Settings& settings, double regularization);

}  // namespace latentrec
