#include "train/factors/objectives.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {

double relativeSize(const RatingStatistics& ratings) {
  return std::min(std::sqrt(static_cast<double>(ratings.count)) / 36, 1.0);
}

Penalties resolvePenalties(Options& options, const RatingStatistics& ratings, const Penalties& defaults,
                           double biasShrinkage) {
  const double size = relativeSize(ratings);
  // Where each vector has few ratings, more of what could be fitted is noise.
  const double sparsity = 1 + size * std::min(25 / (ratings.support * ratings.support), 3.0);
  // A factor is about the square root of a rating in size, so its penalty grows with the spread; a bias's
  // does not.
  const auto resolve = [&](const char* name, const Rates& rates, double factorScale, double biases) {
    factorScale *= ratings.spread * ratings.typicalWeight;
    return options.resolveRates(name, rates.users * factorScale, rates.items * factorScale,
                                biases * ratings.typicalWeight);
  };
  // A given regularization is the whole penalty, unless shrinkage is given with it.
  const bool isWhole = options.areRatesGiven("regularization");
  const double shrinks =
      isWhole && !(options.isGiven("shrinkage.users") && options.isGiven("shrinkage.items")) ? 0 : 1;
  if (std::isnan(biasShrinkage))
    biasShrinkage = isWhole && !options.isGiven("shrinkage.biases") ? 0 : defaults.shrinkage.biases;
  return {resolve("regularization", defaults.regularization, sparsity, defaults.regularization.biases),
          resolve("shrinkage", defaults.shrinkage, shrinks * size, biasShrinkage)};
}

void usePenalties(FactorTerm& term, const Penalties& penalties, bool isBiased) {
  const int factors = term.factors();
  for (Side* side : {&term.users, &term.items}) {
    const auto fill = [&](Vector& vector, const Rates& rates) {
      std::fill_n(vector.begin(), factors, side == &term.users ? rates.users : rates.items);
      vector[factors] = isBiased ? rates.biases : 0;
    };
    std::visit(
        [&](auto& rule) {
          if constexpr (requires { rule.penalty; }) {
            fill(rule.penalty.perEntry, penalties.regularization);
            fill(rule.penalty.perRow, penalties.shrinkage);
          }
        },
        side->rule);
    if (isBiased) side->ruleAs<RidgeRule>().isBiased = true;
  }
}

SquaredError SquaredError::resolve(Options& options, const RatingStatistics& ratings, bool isBiased) {
  constexpr Penalties kBiased{{0.022F, 0.022F, 0}, {8, 8, 3}};
  constexpr Penalties kPlain{{0.03F, 0.03F, 0}, {5, 5, 0}};
  constexpr double kHuberDeviations = 0.75;
  return {
      isBiased, resolvePenalties(options, ratings, isBiased ? kBiased : kPlain),
      options.is("loss", "huber") ? options.resolve("huberThreshold", kHuberDeviations * ratings.spread) : 0};
}

void SquaredError::applyTo(FactorTerm& term) const {
  usePenalties(term, penalties, isBiased);
  for (Side* side : {&term.users, &term.items}) side->ruleAs<RidgeRule>().huberThreshold = huberThreshold;
}

Strength confidence(float floor, float alpha, float epsilon) {
  constexpr float kAboveAnyRating = 1e12F;
  return {.ofRating = Curve::line(floor, kAboveAnyRating, 0),
          .isWeighted = true,
          .alpha = alpha,
          .epsilon = epsilon};
}

Penalties resolveConfidencePenalties(Options& options, double byDefault) {
  Penalties penalties{};
  (options.is("penalize", "interactions") ? penalties.regularization : penalties.shrinkage) =
      options.resolveRates("regularization", byDefault, byDefault, 0);
  return penalties;
}

}  // namespace latentrec
