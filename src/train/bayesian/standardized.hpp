#pragma once

#include "train/trainer.hpp"

namespace latentrec {

// The ratings as bayesian-mf fits them: (min(rating, cap) − mean) / spread, with a mean weight of 1.
struct Standardized {
  float cap = 0;
  RatingStatistics capped;
  // As in model/weights.hpp, and the mean of the weights once they are softened.
  float heavyWeight = 1;
  float meanWeight = 1;
  // Their ratings are multiplied by their weights.
  CsrMatrix byUser;
  CsrMatrix byItem;
  // Σ weight · rating².
  double energy = 0;
};

Task standardize(const Trainer& trainer, Standardized& data);

}  // namespace latentrec
