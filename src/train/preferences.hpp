#pragma once

#include "model/strength.hpp"
#include "train/trainer.hpp"

// What interactions count for in the models that rank, and the defaults that those share.
namespace latentrec {

// Ratings as they are, or shifted up to be non-negative. An unrated interaction counts as a typical rating, a
// little more for a larger weight.
Strength ratingsAsGiven(const Trainer& trainer, bool isNonNegative);

// The default ranker's: by a rating's place on the scale, where the lowest third pushes away, or by a
// count's rank. Also gives the share of the ratings that are dislikes.
Strength preferences(const Trainer& trainer, double& dislikes);

// `interactions` with their strengths for ratings, and the sum of the squares of those in `energy`.
Task weigh(const CsrMatrix& interactions, const Strength& strength, CsrMatrix& weighed, double& energy);

// How many factors the data can support without regularization.
double supportedFactors(const Trainer& trainer);

// How many interactions the item of an average interaction has.
double typicalItemCount(const Trainer& trainer);

}  // namespace latentrec
