#pragma once

#include <functional>
#include <span>
#include <vector>

#include "train/trainer.hpp"

namespace latentrec {

struct Sample {
  int user;
  int item;
  float target;
  float weight;
};

// The order in which gradient descent visits the ratings. Users and items are each cut into ranges, and the
// ratings into a grid of shuffled blocks (Gemulla et al., 2011). A block's rows fit in cache, and the blocks
// on one diagonal share none, so they can run at once and still give what one thread would.
class Schedule {
 public:
  // `width` is the number of factors in use at a time. A sample's target is its rating less `offset`.
  Task build(Trainer& trainer, const Sparse& entries, int width, float offset);

  // Calls `visit` on every block, and adds up what it returns.
  Task sweep(Random& random, double& sum, std::function<double(std::span<Sample>)> visit);

  std::span<Sample> samples() { return samples_; }

 private:
  std::span<Sample> block(int number) {
    return samples().subspan(starts_[number], starts_[number + 1] - starts_[number]);
  }

  int ranges_ = 1;
  std::vector<uint32_t> starts_;
  std::vector<Sample> samples_;
};

// A weight as gradient descent uses it: at most ten times the mean, past which one step would overshoot.
inline float stepWeight(float weight, const Summary& ratings) {
  const auto most = static_cast<float>(10 * ratings.meanWeight);
  return weight < most ? weight : most;
}

}  // namespace latentrec
