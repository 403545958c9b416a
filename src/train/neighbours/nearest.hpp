#pragma once

#include "linalg/item_comparer.hpp"
#include "train/trainer.hpp"

namespace latentrec {

// Gives `table` a row of pairs for each item. `values` is by user, with its values in the place of ratings.
// Reports progress.
Task compareItems(Trainer& trainer, const CsrMatrix& values, const PairMeasure& measure, CsrMatrix& table);

// Gives the trainer's model a rater that averages over such pairs, and ends training. Each bias starts from
// `pseudoRatings` average ratings. That and `damping` are for weights of 1.
Task fitNeighbourMean(Trainer& trainer, PairMeasure measure, float damping, float pseudoRatings);

}  // namespace latentrec
