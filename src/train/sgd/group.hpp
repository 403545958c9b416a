#pragma once

#include "linalg/kernels.hpp"
#include "model/weights.hpp"
#include "train/rating_statistics.hpp"

namespace latentrec {

// Up to four ratings of one user, which gradient descent takes in one step, one to each element of a packet.
// A spare place repeats the first item with a weight of zero, so results must be written last place first.
struct Group {
  int user;
  int size;
  int items[kPacketSize];
  float targets[kPacketSize];
  float weights[kPacketSize];

  Packet gather(const float* byItem) const {
    return Packet{byItem[items[0]], byItem[items[1]], byItem[items[2]], byItem[items[3]]};
  }

  void scatter(float* byItem, Packet values) const {
    byItem[items[3]] = values[3];
    byItem[items[2]] = values[2];
    byItem[items[1]] = values[1];
    byItem[items[0]] = values[0];
  }

  Packet squares(Packet errors) const { return load(weights) > 0 ? errors * errors : splat(0); }
};

// The `size` entries of `row` from `first` on. A target is a rating less `offset`.
[[gnu::always_inline]] inline Group groupOf(int user, const Row& row, int first, int size, float offset,
                                            float heavyWeight) {
  Group group{user, size, {}, {}, {}};
  if (size == kPacketSize) {
    std::memcpy(group.items, row.indices + first, sizeof group.items);
  } else {
    for (int place = 0; place < kPacketSize; ++place)
      group.items[place] = row.indices[first + (place < size ? place : 0)];
  }
  store(group.targets, 0, loadUpTo(row.ratings + first, size, offset) - offset);
  const Packet weights =
      row.weights != nullptr ? softened(loadUpTo(row.weights + first, size, 0), heavyWeight) : splat(1);
  store(group.weights, 0, IntPacket{0, 1, 2, 3} < size ? weights : splat(0));
  return group;
}

// Weight decay: after[n] = (1 − rate · regularization)ⁿ, what is left of a value after n ratings.
struct Decay {
  float after[kPacketSize + 1] = {1};

  // A decay past zero would flip a value's sign and then grow it.
  Decay(float rate, float regularization) {
    for (int size = 1; size <= kPacketSize; ++size)
      after[size] = after[size - 1] * std::max(1 - rate * regularization, 0.0F);
  }
};

}  // namespace latentrec
