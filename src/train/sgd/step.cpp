#include "train/sgd/step.hpp"

#include <bit>

namespace latentrec {
namespace {

using Pairs = int64_t __attribute__((vector_size(16)));

// When an item's scale falls below this, it is multiplied into the item's row and starts again at 1.
constexpr float kSmallestScale = 1e-6F;
// A step multiplies the scale by at least this, so that it never reaches zero.
constexpr float kSmallestDecayFactor = 1e-9F;

[[gnu::always_inline]] inline Packet loadTwo(const ItemState* first, const ItemState* second) {
  return std::bit_cast<Packet>(Pairs{std::bit_cast<int64_t>(*first), std::bit_cast<int64_t>(*second)});
}

[[gnu::always_inline]] inline void storeTwo(ItemState* first, ItemState* second, Packet values) {
  const auto pairs = std::bit_cast<Pairs>(values);
  *second = std::bit_cast<ItemState>(int64_t{pairs[1]});
  *first = std::bit_cast<ItemState>(int64_t{pairs[0]});
}

}  // namespace

struct Step::Vectors {
  float* user;
  float* items[kPacketSize];
};

// For each item of a group: item row += toItems · user row, and user row += toUser · item row.
struct Step::Move {
  Packet toItems;
  Packet toUser;
  // Whether a scale has fallen below kSmallestScale.
  bool hasTinyScale;
};

Step::Step(const Rates& rates, const Rates& decays, float limit, DenseMatrix& items, ItemState* states)
    : userDecay(rates.users, decays.users),
      biasDecay_(rates.biases, decays.biases),
      userRate_(splat(rates.users)),
      itemRate_(splat(rates.items)),
      biasRate_(splat(rates.biases)),
      itemKeep_(splat(std::max(Decay(rates.items, decays.items).after[1], kSmallestDecayFactor))),
      biasKeep_(splat(biasDecay_.after[1])),
      lowestError_(splat(-limit)),
      highestError_(splat(limit)),
      smallestScale_(splat(kSmallestScale)),
      items_(items[0]),
      states_(states),
      packets_(items.packets()) {}

[[gnu::always_inline]] inline Step::Vectors Step::vectorsOf(const Group& group, float* users) const {
  const auto rowOf = [bytes = packets_ * sizeof(Packet)](float* table, int row) {
    return reinterpret_cast<float*>(reinterpret_cast<char*>(table) + row * bytes);
  };
  Vectors vectors{rowOf(users, group.user)};
  for (int place = 0; place < kPacketSize; ++place) vectors.items[place] = rowOf(items_, group.items[place]);
  return vectors;
}

// Finds a group's errors, and steps the biases and the scales. The rows are left to `applyMove`.
[[gnu::always_inline]] inline Step::Move Step::findMove(const Group& group, float* users, float* userBiases,
                                                        Result& result) const {
  const Vectors of = vectorsOf(group, users);
  const Packet products = dotFour(of.user, of.items, packets_);

  ItemState* const states[] = {states_ + group.items[0], states_ + group.items[1], states_ + group.items[2],
                               states_ + group.items[3]};
  const Packet low = loadTwo(states[0], states[1]);
  const Packet high = loadTwo(states[2], states[3]);
  const Packet biases = __builtin_shufflevector(low, high, 0, 2, 4, 6);
  const Packet scales = __builtin_shufflevector(low, high, 1, 3, 5, 7);
  float& userBias = userBiases[group.user];
  const Packet errors = (load(group.targets) - biases - userBias) - scales * products;
  const Packet gradients = load(group.weights) * least(greatest(errors, lowestError_), highestError_);
  result = {result.squaredErrors + group.squares(errors), biasRate_ * gradients};

  const Packet newBiases = biasKeep_ * biases + result.biasSteps;
  const Packet newScales = itemKeep_ * scales;
  const Move move{gradients * (itemRate_ / newScales), gradients * (userRate_ * scales),
                  isAny(newScales < smallestScale_)};
  userBias = biasDecay_.after[group.size] * userBias + total(result.biasSteps)[0];
  storeTwo(states[2], states[3], __builtin_shufflevector(newBiases, newScales, 2, 6, 3, 7));
  storeTwo(states[0], states[1], __builtin_shufflevector(newBiases, newScales, 0, 4, 1, 5));
  return move;
}

[[gnu::always_inline]] inline void Step::applyMove(const Move& move, const Group& group, float* users) const {
  const Vectors of = vectorsOf(group, users);
  const Packet keep = splat(userDecay.after[group.size]);
  eachPacketUnrolled(
      packets_, [&](int packet) __attribute__((always_inline)) {
        const Packet user = load(of.user, packet);
        Packet moved = keep * user;
        for (int place = 0; place < kPacketSize; ++place) {
          const Packet item = load(of.items[place], packet);
          store(of.items[place], packet, item + splat(move.toItems[place]) * user);
          moved += splat(move.toUser[place]) * item;
        }
        store(of.user, packet, moved);
      });
}

// Brings the scales of a group's items back to 1.
[[gnu::cold]] void Step::normalizeScales(const Group& group) const {
  for (const int item : group.items) {
    float* const row = items_ + static_cast<size_t>(item) * kPacketSize * packets_;
    axpby(row, std::exchange(states_[item].scale, 1.0F), row, 0, packets_);
  }
}

Step::Result Step::take(std::span<const Group> groups, float* users, float* userBiases) const {
  Result result{};
  const Group* const last = std::to_address(groups.end()) - (groups.empty() ? 0 : 1);
  for (const Group* group = groups.data(); group != std::to_address(groups.end()); ++group) {
    Move move = findMove(*group, users, userBiases, result);
    // An error is a long chain of operations, each of which waits for the last. Making the previous group's
    // move meanwhile keeps the processor busy.
    for (; !move.hasTinyScale && group != last && group[1].user != group->user; ++group) {
      const Move next = findMove(group[1], users, userBiases, result);
      applyMove(move, *group, users);
      move = next;
    }
    applyMove(move, *group, users);
    if (move.hasTinyScale) normalizeScales(*group);
  }
  return result;
}

}  // namespace latentrec
