#include "train/step.hpp"

#include <bit>

namespace latentrec {
namespace {

using Pairs = int64_t __attribute__((vector_size(16)));

// A row takes over its scale once that is under the first. One step takes no more than the second off.
constexpr float kSmallestScale = 1e-6F;
constexpr float kSmallestKeep = 1e-9F;

[[gnu::always_inline]] inline Lanes loadTwo(const ItemHead* first, const ItemHead* second) {
  return std::bit_cast<Lanes>(Pairs{std::bit_cast<int64_t>(*first), std::bit_cast<int64_t>(*second)});
}

[[gnu::always_inline]] inline void storeTwo(ItemHead* first, ItemHead* second, Lanes values) {
  const auto pairs = std::bit_cast<Pairs>(values);
  *second = std::bit_cast<ItemHead>(int64_t{pairs[1]});
  *first = std::bit_cast<ItemHead>(int64_t{pairs[0]});
}

}  // namespace

struct Step::Vectors {
  float* user;
  float* items[kLaneWidth];
};

// What each of a group's item rows gains of the user's, and the user's of each of theirs.
struct Step::Move {
  Lanes toItems;
  Lanes toUser;
  // Whether a scale has become too small to go on with.
  bool isFaint;
};

Step::Step(const Rates& rates, const Rates& decays, float limit, Table& items, ItemHead* heads)
    : userKeeps(rates.users, decays.users),
      biasKeeps_(rates.biases, decays.biases),
      userRate_(splat(rates.users)),
      itemRate_(splat(rates.items)),
      biasRate_(splat(rates.biases)),
      itemKeep_(splat(std::max(Keeps(rates.items, decays.items).after[1], kSmallestKeep))),
      biasKeep_(splat(biasKeeps_.after[1])),
      lowestError_(splat(-limit)),
      highestError_(splat(limit)),
      smallestScale_(splat(kSmallestScale)),
      items_(items[0]),
      heads_(heads),
      lanes_(items.lanes()) {}

[[gnu::always_inline]] inline Step::Vectors Step::vectorsOf(const Group& group, float* users) const {
  const auto rowOf = [bytes = lanes_ * sizeof(Lanes)](float* table, int row) {
    return reinterpret_cast<float*>(reinterpret_cast<char*>(table) + row * bytes);
  };
  Vectors vectors{rowOf(users, group.user)};
  for (int place = 0; place < kLaneWidth; ++place) vectors.items[place] = rowOf(items_, group.items[place]);
  return vectors;
}

// Finds a group's errors, and steps all but the rows.
[[gnu::always_inline]] inline Step::Move Step::assess(const Group& group, float* users, float* userBiases,
                                                      Result& result) const {
  const Vectors of = vectorsOf(group, users);
  const Lanes products = dotFour(of.user, of.items, lanes_);

  ItemHead* const heads[] = {heads_ + group.items[0], heads_ + group.items[1], heads_ + group.items[2],
                             heads_ + group.items[3]};
  const Lanes low = loadTwo(heads[0], heads[1]);
  const Lanes high = loadTwo(heads[2], heads[3]);
  const Lanes biases = __builtin_shufflevector(low, high, 0, 2, 4, 6);
  const Lanes scales = __builtin_shufflevector(low, high, 1, 3, 5, 7);
  float& userBias = userBiases[group.user];
  const Lanes errors = (load(group.targets) - biases - userBias) - scales * products;
  const Lanes gradients = load(group.weights) * least(greatest(errors, lowestError_), highestError_);
  result = {result.squaredErrors + group.squares(errors), biasRate_ * gradients};

  const Lanes newBiases = biasKeep_ * biases + result.biasSteps;
  const Lanes newScales = itemKeep_ * scales;
  const Move move{gradients * (itemRate_ / newScales), gradients * (userRate_ * scales),
                  isAny(newScales < smallestScale_)};
  userBias = biasKeeps_.after[group.size] * userBias + total(result.biasSteps)[0];
  storeTwo(heads[2], heads[3], __builtin_shufflevector(newBiases, newScales, 2, 6, 3, 7));
  storeTwo(heads[0], heads[1], __builtin_shufflevector(newBiases, newScales, 0, 4, 1, 5));
  return move;
}

[[gnu::always_inline]] inline void Step::make(const Move& move, const Group& group, float* users) const {
  const Vectors of = vectorsOf(group, users);
  const Lanes keep = splat(userKeeps.after[group.size]);
  eachLaneUnrolled(
      lanes_, [&](int lane) __attribute__((always_inline)) {
        const Lanes user = load(of.user, lane);
        Lanes moved = keep * user;
        for (int place = 0; place < kLaneWidth; ++place) {
          const Lanes item = load(of.items[place], lane);
          store(of.items[place], lane, item + splat(move.toItems[place]) * user);
          moved += splat(move.toUser[place]) * item;
        }
        store(of.user, lane, moved);
      });
}

// Brings the scales of a group's items back to 1.
[[gnu::cold]] void Step::settle(const Group& group) const {
  for (const int item : group.items) {
    float* const row = items_ + static_cast<size_t>(item) * kLaneWidth * lanes_;
    blend(row, std::exchange(heads_[item].scale, 1.0F), row, 0, lanes_);
  }
}

Step::Result Step::take(std::span<const Group> groups, float* users, float* userBiases) const {
  Result result{};
  const Group* const last = std::to_address(groups.end()) - (groups.empty() ? 0 : 1);
  for (const Group* group = groups.data(); group != std::to_address(groups.end()); ++group) {
    Move move = assess(*group, users, userBiases, result);
    // An error is a long chain of operations, each of which waits for the last. Making the previous group's
    // move meanwhile keeps the processor busy.
    for (; !move.isFaint && group != last && group[1].user != group->user; ++group) {
      const Move next = assess(group[1], users, userBiases, result);
      make(move, *group, users);
      move = next;
    }
    make(move, *group, users);
    if (move.isFaint) settle(*group);
  }
  return result;
}

}  // namespace latentrec
