#include "train/objectives.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {

double sizeOf(const Summary& ratings) {
  return std::min(std::sqrt(static_cast<double>(ratings.count)) / 36, 1.0);
}

Penalties readPenalties(Settings& settings, const Summary& ratings, const Penalties& defaults) {
  const double size = sizeOf(ratings);
  // Where each vector has few ratings, more of what could be fitted is noise.
  const double sparsity = 1 + size * std::min(25 / (ratings.support * ratings.support), 3.0);
  // A factor is about the square root of a rating in size, so its penalty grows with the spread; a bias's
  // does not.
  const auto read = [&](const char* name, const Rates& rates, double forFactors, double forBiases) {
    forFactors *= ratings.spread * ratings.typicalWeight;
    return settings.rates(name, rates.users * forFactors, rates.items * forFactors,
                          rates.biases * forBiases * ratings.typicalWeight);
  };
  const double shrinks = settings.hasRates("regularization") ? 0 : 1;
  return {read("regularization", defaults.regularization, sparsity, 1),
          read("shrinkage", defaults.shrinkage, shrinks * size, shrinks)};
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
  const Penalties biased{{0.022F, 0.022F, 0}, {8, 8, 3}};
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
  scorer.strength.ofRating = Curve::line(settings.number("ratingFloor", floor), kLargestRating, 0);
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
