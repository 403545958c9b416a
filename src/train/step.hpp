#pragma once

#include <span>
#include <vector>

#include "model/scorer.hpp"
#include "train/group.hpp"
#include "train/settings.hpp"

namespace latentrec {

// An item during an epoch of gradient descent. Its vector is its row times `scale`, so that a decay takes one
// multiplication and not one for each factor.
struct ItemHead {
  float bias = 0;
  float scale = 1;
};

// Stochastic gradient descent on mean + user bias + item bias + user vector · item vector, at one epoch's
// rates.
class Step {
 public:
  // `limit` is the largest error that counts in full.
  Step(const Rates& rates, const Rates& decays, float limit, Table& items, ItemHead* heads);

  // Makes the user's vector step `factor` times as far, with the same decay.
  void hastenUsers(float factor) { userRate_ *= factor; }

  const Keeps userKeeps;

  struct Result {
    Lanes squaredErrors;
    // The step of each item's bias in the last group.
    Lanes biasSteps;
  };

  // For each group in turn, moves its user and its items, each from the others' old values. A group's errors
  // are found before the previous group has moved its vectors, unless the two have one user. `users` is laid
  // out as the items are.
  Result take(std::span<const Group> groups, float* users, float* userBiases) const;

 private:
  struct Vectors;
  struct Move;
  Vectors vectorsOf(const Group& group, float* users) const;
  Move assess(const Group& group, float* users, float* userBiases, Result& result) const;
  void make(const Move& move, const Group& group, float* users) const;
  void settle(const Group& group) const;

  const Keeps biasKeeps_;
  // As whole vectors, to be read where they are used: there are too many to keep in registers.
  Lanes userRate_;
  const Lanes itemRate_;
  const Lanes biasRate_;
  const Lanes itemKeep_;
  const Lanes biasKeep_;
  const Lanes lowestError_;
  const Lanes highestError_;
  const Lanes smallestScale_;
  float* const items_;
  ItemHead* const heads_;
  const int lanes_;
};

}  // namespace latentrec
