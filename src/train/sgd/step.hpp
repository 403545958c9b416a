#pragma once

#include <span>
#include <vector>

#include "model/terms/factors.hpp"
#include "train/options.hpp"
#include "train/sgd/group.hpp"

namespace latentrec {

// An item during an epoch of gradient descent. Its vector is its row times `scale`, so that a decay takes one
// multiplication and not one for each factor.
struct ItemState {
  float bias = 0;
  float scale = 1;
};

// Stochastic gradient descent on mean + user bias + item bias + user vector · item vector, at one epoch's
// rates.
class Step {
 public:
  // `limit` is the largest error that counts in full.
  Step(const Rates& rates, const Rates& decays, float limit, DenseMatrix& items, ItemState* states);

  // Makes the user's vector step `factor` times as far, with the same decay.
  void scaleUserRate(float factor) { userRate_ *= factor; }

  const Decay userDecay;

  struct Result {
    Packet squaredErrors;
    // The step of each item's bias in the last group.
    Packet biasSteps;
  };

  // For each group in turn, moves its user and its items, each from the others' old values. A group's errors
  // are found before the previous group has moved its vectors, unless the two have one user. `users` is laid
  // out as the items are.
  Result take(std::span<const Group> groups, float* users, float* userBiases) const;

 private:
  struct Vectors;
  struct Move;
  Vectors vectorsOf(const Group& group, float* users) const;
  Move findMove(const Group& group, float* users, float* userBiases, Result& result) const;
  void applyMove(const Move& move, const Group& group, float* users) const;
  void normalizeScales(const Group& group) const;

  const Decay biasDecay_;
  // As whole packets, to be read where they are used: there are too many to keep in registers.
  Packet userRate_;
  const Packet itemRate_;
  const Packet biasRate_;
  const Packet itemKeep_;
  const Packet biasKeep_;
  const Packet lowestError_;
  const Packet highestError_;
  const Packet smallestScale_;
  float* const items_;
  ItemState* const states_;
  const int packets_;
};

}  // namespace latentrec
