#pragma once

#include "model/strength.hpp"
#include "train/rating_scale.hpp"

// What interactions count for in the models that rank, and the defaults that those share.
namespace latentrec {

// What a weight multiplies a strength by: zero for no weight, 1 for the typical one, and always rising.
Curve weightCurve(const Trainer& trainer);

// Ratings as they are, or shifted up to be non-negative. An unrated interaction counts as a typical rating.
Strength ratingsAsGiven(const Trainer& trainer, const RatingScale& scale, bool isNonNegative);

// The default ranker's: by a rating's place on the scale, or by a count's rank, and negative for a dislike.
// Also gives the share of the ratings that are dislikes.
Strength preferences(Trainer& trainer, double& dislikes);

// `interactions` with their strengths for ratings, and the sum of the squares of those in `energy`.
Task weigh(const CsrMatrix& interactions, const Strength& strength, CsrMatrix& weighed, double& energy);

// How many factors the data can support without regularization.
double supportedFactors(const Trainer& trainer);

// How many interactions the item of an average interaction has.
double typicalItemCount(const Trainer& trainer);

}  // namespace latentrec
