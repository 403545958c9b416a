#pragma once

#include <span>

#include "model/scorer.hpp"
#include "train/group.hpp"
#include "train/settings.hpp"

namespace latentrec {

// Stochastic gradient descent on mean + user bias + item bias + user vector · item vector, at one epoch's
// rates.
struct Step {
  Rates rates;
  Keeps userKeeps;
  Keeps itemKeeps;
  Keeps biasKeeps;
  // The largest error that counts in full.
  float limit;

  struct Result {
    float squaredErrors;
    // weight · error for each rating of the last group.
    float gradients[kLaneWidth];
  };

  // For each group in turn, moves its user and its items, each from the others' old values.
  // `users` is laid out as the items' vectors are.
  Result take(std::span<const Group> groups, float* users, float* userBiases, Side& items) const;
};

}  // namespace latentrec
