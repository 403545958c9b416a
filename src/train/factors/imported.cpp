#include "train/factors/imported.hpp"

#include <numeric>

#include "linalg/normal_equations.hpp"
#include "train/factors/factor_terms.hpp"
#include "train/factors/objectives.hpp"

namespace latentrec {
namespace {

constexpr double kUnbounded = 1e30;

void importSide(const ImportedSide& imported, Side& side) {
  for (int row = 0; row < side.rows(); ++row)
    side.vectors.assign(row, &imported.values[static_cast<size_t>(row) * side.factors()]);
  side.biases = imported.biases;
  side.counts.assign(side.rows(), 1);
  side.isImported = side.counts;
}

// The vector whose product with every row is as near as can be to `target`.
Vector indifferentUser(const DenseMatrix& items, float target) {
  std::vector<int> all(items.rows());
  std::iota(all.begin(), all.end(), 0);
  const Vector weights(all.size(), 1);
  const Vector targets(all.size(), target);
  NormalEquations equations(items.width());
  equations.reset({});
  equations.add(items, all.data(), weights.data(), targets.data(), items.rows());
  Vector user = zeroRow(items.width());
  equations.solve(user.data());
  return user;
}

}  // namespace

Task importFactors(ImportedFactors factors, Options& options, Model& model) {
  Dataset& data = model.data;
  data.users = static_cast<int>(factors.users.biases.size());
  data.items = static_cast<int>(factors.items.biases.size());
  data.itemCounts.resize(data.items);
  const auto width = static_cast<int>(factors.items.values.size() / data.items);
  const bool predicts = factors.algorithm != "implicit-als";
  const bool isBiased = factors.algorithm == "biased-mf";
  const bool hasScale = options.isGiven("scale.min");
  const Link scale{options.givenOr("scale.min", -kUnbounded), options.givenOr("scale.max", kUnbounded)};
  model.meanRating = options.givenOr("mean", hasScale ? (scale.low + scale.high) / 2 : -kUnbounded);

  auto& term = model.ranker.add<FactorTerm>();
  term.mean = static_cast<float>(options.givenOr("mean", 0));
  term.users.vectors = term.items.vectors = DenseMatrix(0, width);
  term.users.rule = term.items.rule = predicts ? FoldInRule(RidgeRule(width)) : ConfidenceRule(width);
  term.resize(data);
  importSide(factors.users, term.users);
  importSide(factors.items, term.items);
  if (predicts) {
    model.rater = Rater{scale};
    // Ratings spread over about a quarter of their scale.
    model.logOddsUnit =
        static_cast<float>(kDeviationsPerLogOdds * (hasScale ? (scale.high - scale.low) / 4 : 1));
    SquaredError::resolve(options, {}, isBiased).applyTo(term);
  } else {
    term.strength = confidence(options.resolve("ratingFloor", hasScale ? plainFloor(scale) : 0),
                               options.resolve("alpha", 1),
                               options.is("confidence", "log") ? options.resolve("epsilon", 1) : 0);
    usePenalties(term, resolveConfidencePenalties(options, 0), false);
  }
  co_await completeRules(term);
  if (data.users > 0 || isBiased) co_return;

  // With no users to average, the average one gives every item the middle of the scale, or else 1.
  Vector& centre =
      predicts ? term.users.ruleAs<RidgeRule>().centre : term.users.ruleAs<ConfidenceRule>().centre;
  centre = indifferentUser(term.items.vectors,
                           predicts && hasScale ? static_cast<float>(model.meanRating) - term.mean : 1);
}

}  // namespace latentrec
