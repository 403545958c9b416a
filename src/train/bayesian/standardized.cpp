#include "train/bayesian/standardized.hpp"

#include <algorithm>

#include "data/grouping.hpp"
#include "model/fold_in/ridge.hpp"
#include "model/weights.hpp"

namespace latentrec {
namespace {

// Opinions never reach this many standard deviations above their mean; counts do.
constexpr double kCapDeviations = 3;
// The posteriors take a weight for a precision, so one that overstates it misleads them more than it does a
// fixed penalty. Weights level off this much sooner.
constexpr float kHeavyWeightShare = 0.4F;

}  // namespace

Task standardize(const Trainer& trainer, Standardized& data) {
  const CsrMatrix& rated = trainer.rated();
  CsrMatrix& byUser = data.byUser;
  byUser.columns = rated.columns;
  byUser.starts = rated.starts;
  byUser.indices = rated.indices;
  byUser.ratings = rated.ratings;

  data.cap = static_cast<float>(trainer.ratings.mean + kCapDeviations * trainer.ratings.spread);
  data.capped = trainer.ratings;
  if (data.cap < trainer.ratings.high) {
    for (float& rating : byUser.ratings) rating = std::min(rating, data.cap);
    co_await summarize(byUser, data.capped = RatingStatistics());
  } else {
    data.cap = RidgeRule().highestRating;
  }

  data.heavyWeight = kHeavyWeightShare * trainer.ratings.heavyWeight;
  byUser.weights = rated.weights;
  double weights = 0;
  co_await inRanges(byUser.weights.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at)
      weights += byUser.weights[at] = softened(byUser.weights[at], data.heavyWeight);
  });
  if (weights > 0) data.meanWeight = static_cast<float>(weights / static_cast<double>(byUser.size()));

  co_await inRanges(byUser.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      const auto rating = static_cast<float>((byUser.ratings[at] - data.capped.mean) / data.capped.spread);
      const float weight = byUser.weights.empty() ? 1 : byUser.weights[at] /= data.meanWeight;
      byUser.ratings[at] = weight * rating;
      data.energy += weight * rating * rating;
    }
  });
  co_await transpose(byUser, data.byItem);
}

}  // namespace latentrec
