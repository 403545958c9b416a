#pragma once

#include <span>
#include <vector>

#include "train/sgd/group.hpp"
#include "train/trainer.hpp"

namespace latentrec {

// The order in which gradient descent visits the ratings. Users and items are each cut into ranges, and the
// ratings into a grid of blocks (Gemulla et al., 2011), each with its users, and each user's groups, in a
// shuffled order. A block's items fit in cache, and the blocks on one diagonal share no rows, so they can run
// at once and still give what one thread would.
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
  std::vector<Group, LineAllocator<Group>> groups_;
};

}  // namespace latentrec
