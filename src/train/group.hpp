#pragma once

#include "linalg/kernels.hpp"
#include "train/summary.hpp"

namespace latentrec {

// Up to four ratings of one user, which gradient descent takes in one step, one to each element of a vector.
// A spare place repeats the first item with a weight of zero, so results must be written last place first.
struct Group {
  int user;
  int size;
  int items[kLaneWidth];
  float targets[kLaneWidth];
  float weights[kLaneWidth];

  Lanes gather(const float* byItem) const {
    return Lanes{byItem[items[0]], byItem[items[1]], byItem[items[2]], byItem[items[3]]};
  }

  void scatter(float* byItem, Lanes values) const {
    byItem[items[3]] = values[3];
    byItem[items[2]] = values[2];
    byItem[items[1]] = values[1];
    byItem[items[0]] = values[0];
  }

  Lanes squares(Lanes errors) const { return load(weights) > 0 ? errors * errors : splat(0); }
};

// The largest weight that a step takes in full; a larger one would overshoot.
inline float heaviestStep(const Summary& ratings) {
  return std::min(ratings.heaviest, static_cast<float>(5 * ratings.typicalWeight));
}

// The `size` entries of `row` from `first` on. A target is a rating less `offset`.
[[gnu::always_inline]] inline Group groupOf(int user, const Row& row, int first, int size, float offset,
                                            float heaviest) {
  Group group{user, size, {}, {}, {}};
  if (size == kLaneWidth) {
    std::memcpy(group.items, row.indices + first, sizeof group.items);
  } else {
    for (int place = 0; place < kLaneWidth; ++place)
      group.items[place] = row.indices[first + (place < size ? place : 0)];
  }
  store(group.targets, 0, loadUpTo(row.ratings + first, size, offset) - offset);
  const Lanes weights = row.weights != nullptr ? loadUpTo(row.weights + first, size, 0) : splat(1);
  store(group.weights, 0, Integers{0, 1, 2, 3} < size ? least(weights, splat(heaviest)) : splat(0));
  return group;
}

// What is left of a value after the decay of 0 to 4 ratings.
struct Keeps {
  float after[kLaneWidth + 1] = {1};

  // A decay past zero would flip a value's sign and then grow it.
  Keeps(float rate, float regularization) {
    for (int size = 1; size <= kLaneWidth; ++size)
      after[size] = after[size - 1] * std::max(1 - rate * regularization, 0.0F);
  }
};

}  // namespace latentrec
