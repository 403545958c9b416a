#pragma once

#include "model/model.hpp"
#include "serve/lists.hpp"

namespace latentrec {

// What is asked of any list of items, beyond its length and the items that may be in it.
struct Arrangement : Selection {
  // By item, how many times as likely it is to be wanted. Empty for no boosts.
  Vector boosts;
  // By item, its group, or -1 for none. Unless this is empty, a list has at most `mostPerGroup` of each
  // group.
  std::vector<int> groups;
  int mostPerGroup = 0;
  // From 0 to 1: how far an item is marked down for being like those above it.
  float diversity = 0;
  // From 0 to 1: the share of places that are kept for rare items.
  float explore = 0;

  // An item's score after its boost. `logOddsUnit` is as in Model.
  float boosted(int item, float score, float logOddsUnit) const;
};

// An item is rare up to this count: a quarter of the mean count, or else the lowest.
int rareCountOf(const Dataset& data);

// Returns the best `size` of the items that may be listed and have a count of at most `mostCount`, best
// first.
using BestItems = Callback<std::vector<Scored>(int size, int mostCount)>;

// The best list that keeps to the groups, with diversity and exploration. It is short only if too few items
// are eligible. `rareCount` matters only when exploring.
std::vector<Scored> arrange(const Model& model, const Arrangement& arrangement, int rareCount,
                            BestItems best);

// The same for items whose scores are all known, and are boosted here.
Lists arrangeScored(const Model& model, const Arrangement& arrangement, const std::vector<int>& items,
                    const Vector& scores, float logOddsUnit);

}  // namespace latentrec
