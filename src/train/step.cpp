#include "train/step.hpp"

namespace latentrec {
namespace {

template <class Count>
[[gnu::noinline]] Step::Result descend(const Step step, std::span<const Group> groups, float* users,
                                       float* userBiases, Side& items, Count lanes) {
  const size_t stride = kLaneWidth * lanes;
  float* const vectors = items.vectors[0];
  float* const biases = items.biases.data();
  // The user's step is made from the items', which saves four registers.
  const Lanes ratio = splat(step.rates.users / step.rates.items);
  const Lanes keepItem = splat(step.itemKeeps.after[1]);
  Lanes squares{};
  Lanes gradients{};
#pragma GCC unroll 1
  for (const Group& group : groups) {
    float* const user = users + group.user * stride;
    float* rows[kLaneWidth];
    for (int place = 0; place < kLaneWidth; ++place) rows[place] = vectors + group.items[place] * stride;
    float& userBias = userBiases[group.user];
    const Lanes itemBiases = group.gather(biases);
    const Lanes errors = (load(group.targets) - itemBiases - userBias) - dotFour(user, rows, lanes);
    squares += group.squares(errors);
    gradients = load(group.weights) * least(greatest(errors, splat(-step.limit)), splat(step.limit));
    const Lanes keepUser = splat(step.userKeeps.after[group.size]);
    const Lanes biasSteps = step.rates.biases * gradients;
    userBias = step.biasKeeps.after[group.size] * userBias + total(biasSteps)[0];
    group.scatter(biases, step.biasKeeps.after[1] * itemBiases + biasSteps);

    const Lanes steps = step.rates.items * gradients;
    const Lanes each[] = {splat(steps[0]), splat(steps[1]), splat(steps[2]), splat(steps[3])};
    for (int lane = 0; lane < lanes; ++lane) {
      const Lanes p = load(user, lane);
      const Lanes q[] = {load(rows[0], lane), load(rows[1], lane), load(rows[2], lane), load(rows[3], lane)};
      for (int place = kLaneWidth - 1; place >= 0; --place)
        store(rows[place], lane, keepItem * q[place] + each[place] * p);
      store(user, lane,
            keepUser * p + ratio * ((each[0] * q[0] + each[1] * q[1]) + (each[2] * q[2] + each[3] * q[3])));
    }
  }
  return {total(squares)[0], {gradients[0], gradients[1], gradients[2], gradients[3]}};
}

}  // namespace

Step::Result Step::take(std::span<const Group> groups, float* users, float* userBiases, Side& items) const {
  // Only for the shortest rows does a loop cost as much as its body.
  switch (const int lanes = items.vectors.lanes()) {
    case 2:
      return descend(*this, groups, users, userBiases, items, Fixed<2>{});
    case 4:
      return descend(*this, groups, users, userBiases, items, Fixed<4>{});
    default:
      return descend(*this, groups, users, userBiases, items, lanes);
  }
}

}  // namespace latentrec
