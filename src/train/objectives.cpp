#include "train/objectives.hpp"

#include <algorithm>

namespace latentrec {

Penalties readPenalties(Settings& settings, const Summary& ratings, const Penalties& defaults) {
  // A factor is about the square root of a rating in size, so its penalty grows with the spread; a bias's
  // does not.
  const auto read = [&](const char* name, const Rates& rates, double scale) {
    const double forFactors = scale * ratings.spread;
    return settings.rates(name, rates.users * forFactors, rates.items * forFactors, rates.biases * scale);
  };
  const bool isGiven = settings.hasRates("regularization");
  return {read("regularization", defaults.regularization, ratings.meanWeight),
          read("shrinkage", defaults.shrinkage, isGiven ? 0 : ratings.meanWeight)};
}

void usePenalties(Scorer& scorer, const Penalties& penalties, bool isBiased) {
  const int factors = scorer.factors();
  for (Side* side : {&scorer.users, &scorer.items}) {
    const auto fill = [&](Vector& vector, const Rates& rates) {
      std::fill_n(vector.begin(), factors, side == &scorer.users ? rates.users : rates.items);
      vector[factors] = isBiased ? rates.biases : 0;
    };
    side->rule.isBiased = isBiased;
    fill(side->rule.penaltyPerEntry, penalties.regularization);
    fill(side->rule.penalty, penalties.shrinkage);
  }
}

Penalties useSquaredError(Scorer& scorer, Settings& settings, const Summary& ratings, bool isBiased) {
  const Penalties biased{{0.03F, 0.03F, 0}, {10, 10, 3}};
  const Penalties plain{{0.03F, 0.03F, 0}, {5, 5, 0}};
  const Penalties penalties = readPenalties(settings, ratings, isBiased ? biased : plain);
  usePenalties(scorer, penalties, isBiased);
  if (settings.is("loss", "huber")) {
    scorer.users.rule.huberThreshold = scorer.items.rule.huberThreshold =
        settings.number("huberThreshold", 0.75 * ratings.spread);
  }
  return penalties;
}

void useConfidence(Scorer& scorer, Settings& settings, float floor, double alpha, double epsilon) {
  constexpr float kLargestRating = 1e12F;
  scorer.strength.ofRating = Curve::line(floor, kLargestRating, 0);
  scorer.strength.isWeighted = true;
  scorer.strength.alpha = settings.number("alpha", alpha);
  if (settings.is("confidence", "log")) scorer.strength.epsilon = settings.number("epsilon", epsilon);
}

void useConfidencePenalties(Scorer& scorer, Settings& settings, double regularization) {
  Penalties penalties{};
  (settings.is("penalize", "interactions") ? penalties.regularization : penalties.shrinkage) =
      settings.rates("regularization", regularization, regularization, 0);
  usePenalties(scorer, penalties, false);
}

}  // namespace latentrec
