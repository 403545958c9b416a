// Weighted Slope One (Lemire and Maclachlan, 2005).

#include <algorithm>

#include "train/neighbours/nearest.hpp"

namespace latentrec {

Task trainSlopeOne(Trainer& trainer) {
  // Every pair is kept while there can be no more than this many.
  constexpr int kPairs = 1 << 21;
  constexpr int kFewestNeighbours = 100;
  // Two items with this many common users have a similarity of a half.
  constexpr float kShrinkage = 25;
  // Only enough for an item without rated neighbours to get the baseline.
  constexpr float kDamping = 1e-5F;
  // Few, since the differences that the baseline stands in for are not shrunk at all.
  constexpr float kPseudoRatings = 1;
  const int neighbours = trainer.options.resolveInteger(
      "neighbours", std::min(std::max(kPairs / trainer.items(), kFewestNeighbours), trainer.items()));
  co_await fitNeighbourMean(trainer, {PairMeasure::Kind::difference, kShrinkage, neighbours}, kDamping,
                            kPseudoRatings);
}

}  // namespace latentrec
