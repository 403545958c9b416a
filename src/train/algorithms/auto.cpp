// The default model. It ranks with one truncated SVD whose singular values are shrunk, which at full rank
// scores unseen items as EASE does (Steck, 2019), and predicts ratings with bayesian-mf.

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "data/parallel.hpp"
#include "model/spectral.hpp"
#include "train/alternating.hpp"
#include "train/bayesian.hpp"

namespace latentrec {
namespace {

// Sets how much of each factor a user keeps. The ridge comes from the spectrum alone, so no held-out split
// makes it noisy: its unit is a middling singular value, and a flat spectrum, which is mostly noise, gets
// more.
void shrinkSpectrum(Scorer& scorer, const Spectrum& spectrum, bool isCut) {
  const int factors = scorer.factors();
  const auto power = [&](int factor) {
    return static_cast<double>(spectrum.svd.values[factor]) * spectrum.svd.values[factor];
  };
  const int middle = std::min({31, std::min(scorer.users.rows(), scorer.items.rows()) / 2, factors - 1});
  const double slope = power(middle / 4) / power(middle);
  const double ridge = std::min(1.2 + std::pow(0.55 / std::max(slope - 1, 0.1), 4), 8.0) *
                       (power(middle) + spectrum.meanSquare);
  for (int factor = 0; factor < factors; ++factor) {
    // Tapering toward the cut keeps it from mattering which factors fall just inside.
    const double signal = power(factor) - (isCut ? 0.9 * power(factors - 1) : 0);
    const double shrink = signal / (signal + ridge);
    scorer.users.rule.gain[factor] = static_cast<float>(shrink);
    // A new item is placed from its users' vectors, whose weakest factors would be magnified into noise.
    scorer.items.rule.gain[factor] =
        static_cast<float>(1 / (std::max(power(factor), power(middle) / 2) * shrink));
  }
}

// A short history starts with a few ratings' worth of everyone's, so an empty one gets the favourites.
void addCrowd(Scorer& scorer, Vector shares, double size) {
  Rule& rule = scorer.users.rule;
  for (int item = 0; item < scorer.items.rows(); ++item)
    shares[item] *= static_cast<float>(size) * scorer.items.constants[item];
  addRows(rule.centre.data(), scorer.items.vectors, nullptr, shares.data(), scorer.items.rows());
  for (int factor = 0; factor < scorer.factors(); ++factor) rule.centre[factor] *= rule.gain[factor];
}

// Someone with attributes starts from the crowd that shares them, as far as it is large enough to tell.
Task addAttributeCrowds(const Trainer& trainer, Scorer& scorer, double size) {
  constexpr float kDoubtfulUsers = 20;
  Rule& rule = scorer.users.rule;
  const Sparse& attributes = trainer.userAttributes();
  const int lanes = scorer.users.vectors.lanes();
  Table crowds(attributes.columns, scorer.factors());
  Vector holders(attributes.columns, kDoubtfulUsers);
  co_await eachRow(attributes, [&](int user) {
    const int count = scorer.users.counts[user];
    if (count == 0) return;
    const auto share = static_cast<float>(size / count);
    for (const int attribute : attributes[user].touched()) {
      addScaled(crowds[attribute], scorer.users.vectors[user], share, lanes);
      addScaled(crowds[attribute], rule.centre.data(), -1 - share * spectral::crowdShare(count), lanes);
      ++holders[attribute];
    }
  });
  for (int attribute = 0; attribute < crowds.rows(); ++attribute)
    crowds.scale(attribute, 1 / holders[attribute]);
  rule.attributes = crowds.withWidth(scorer.factors() + 1);
}

// An item that nobody has touched stands in the middle of those that share its attributes. The items'
// vectors must still be the rows of V.
Task addAttributeCentres(const Trainer& trainer, Scorer& scorer) {
  Sparse holders;
  co_await transpose(trainer.itemAttributes(), holders);
  Table centres;
  co_await multiply(holders, nullptr, scorer.items.vectors, centres);
  for (int attribute = 0; attribute < centres.rows(); ++attribute)
    centres.scale(attribute, 1 / static_cast<float>(holders.count(attribute) + 1));
  scorer.items.rule.attributes = centres.withWidth(scorer.factors() + 1);
}

}  // namespace

Task trainAuto(Trainer& trainer) {
  const bool hasRatings = trainer.ratings.count > 0;
  Spectrum spectrum;
  co_await decompose(trainer, static_cast<int>(trainer.settings.exact("factors", 128)),
                     !trainer.settings.has("factors"), hasRatings ? 0.4 : 0.9, spectrum);
  const int rank = trainer.settings.integer("factors", spectrum.rank);

  Table leading = spectrum.svd.vectors.withWidth(spectrum.userVectors.width());
  co_await Pause{};
  Scorer& scorer =
      trainer.addScorer(std::exchange(spectrum.svd.vectors, std::move(leading)), Rule::Kind::spectral);
  scorer.strength = spectrum.strength;
  scorer.singularValues = spectrum.svd.values;
  scorer.users.rule.lenience = static_cast<float>(std::clamp((spectrum.dislikes - 0.5) / 0.2, 0.0, 1.0));
  shrinkSpectrum(scorer, spectrum, scorer.factors() == rank && rank >= kFootprintWidth);
  co_await addAttributeCentres(trainer, scorer);
  co_await parallelFor(Ranges(trainer.items(), 32 * rank), [&](int begin, int end) {
    for (int item = begin; item < end; ++item) {
      scorer.items.constants[item] =
          spectral::scaleItem(scorer.items.vectors[item], scorer.users.rule.gain.data(), scorer.factors(),
                              scorer.items.counts[item]);
    }
  });
  // Where histories are long, a short one leaves more unsaid; and a handful of users is no crowd.
  const double perUser = static_cast<double>(trainer.interactions().size()) / trainer.users();
  const double crowd = 0.7 * std::sqrt(perUser) * trainer.users() / (trainer.users() + 30);
  addCrowd(scorer, std::move(spectrum.shares), crowd);
  co_await Pause{};
  co_await foldInAll(scorer, scorer.users, trainer.interactions());
  if (trainer.userAttributes().columns > 0) {
    co_await addAttributeCrowds(trainer, scorer, crowd);
    co_await foldInAll(scorer, scorer.users, trainer.interactions(), &trainer.userAttributes());
  }

  if (hasRatings) {
    co_await fitBayesian(trainer, std::move(spectrum), "ratingFactors");
  } else {
    co_await trainer.endEpoch(1, 1, spectrum.unexplained);
  }
}

}  // namespace latentrec
