// The default model. It ranks with a shrunk truncated SVD, and predicts ratings with bayesian-mf.

#include "train/bayesian/bayesian_mf.hpp"
#include "train/spectral/spectral_ranker.hpp"

namespace latentrec {

Task trainAuto(Trainer& trainer) {
  constexpr int kFirstRank = 128;
  Options& options = trainer.options;
  const bool hasRatings = trainer.ratings.count > 0;
  Decomposition decomposition;
  co_await decompose(trainer, static_cast<int>(options.givenOr("factors", kFirstRank)),
                     !options.isGiven("factors"), hasRatings ? 0.4 : 0.9, decomposition);
  options.resolveInteger("factors", decomposition.rank);
  co_await addSpectralRanker(trainer, decomposition);
  if (hasRatings) {
    co_await fitBayesian(trainer, std::move(decomposition), "ratingFactors");
  } else {
    co_await trainer.endEpoch(1, 1, decomposition.unexplained);
  }
}

}  // namespace latentrec
