#pragma once

#include <span>
#include <vector>

#include "train/group.hpp"
#include "train/trainer.hpp"

namespace latentrec {

// The order in which gradient descent visits the ratings. Users and items are each cut into ranges, and the
// ratings into a grid of shuffled blocks (Gemulla et al., 2011). A block's rows fit in cache, and the blocks
// on one diagonal share none, so they can run at once and still give what one thread would.
class Schedule {
 public:
  // `width` is the number of factors in use at a time. A target is a rating less `offset`.
  Task build(Trainer& trainer, int width, float offset);

  // Calls `visit` on every block, and adds up what it returns.
  Task sweep(Random& random, double& sum, Callback<double(std::span<const Group>)> visit) const;

  std::span<const Group> groups() const { return groups_; }

 private:
  // The first is a multiple of the second.
  int userRanges_ = 1;
  int itemRanges_ = 1;
  std::vector<uint32_t> starts_;
  std::vector<Group> groups_;
};

}  // namespace latentrec
