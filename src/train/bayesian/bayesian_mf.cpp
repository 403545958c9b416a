// Variational Bayesian matrix factorization (Lim and Teh, 2007) with biases, and priors regressed on features
// (Agarwal and Chen, 2009). Every regularization strength is learned.

#include <algorithm>
#include <cmath>
#include <limits>

#include "data/grouping.hpp"
#include "train/bayesian/bayesian_mf.hpp"
#include "train/bayesian/covariance.hpp"
#include "train/bayesian/periods.hpp"
#include "train/bayesian/sittings.hpp"
#include "train/factors/cold_start.hpp"
#include "train/factors/factor_terms.hpp"

namespace latentrec {
namespace {

// The root mean square with which each factor of the items starts.
constexpr float kStartSize = 0.3F;
// Rarely rated items stray further from their prior mean than much-rated ones: the precision of an item's
// prior grows as its count to this power.
constexpr float kItemPrecisionExponent = 0.2F;

// The ratings' own main direction over the items, by power iteration: in a dense table, who rated what
// tells nothing.
Task leadingDirection(const Standardized& data, Random& random, DenseMatrix& items) {
  items = DenseMatrix(data.byItem.rows(), 1);
  for (int item = 0; item < items.rows(); ++item) items[item][0] = random.bell();
  DenseMatrix users;
  // The pseudo-counts keep rows with few ratings from leading it.
  constexpr int kPasses = 8;
  constexpr int kUserPseudoCount = 5;
  constexpr int kItemPseudoCount = 10;
  for (int pass = 0; pass < kPasses; ++pass) {
    co_await multiply(data.byUser, data.byUser.ratings.data(), items, users);
    for (int user = 0; user < users.rows(); ++user)
      users[user][0] /= static_cast<float>(data.byUser.count(user) + kUserPseudoCount);
    co_await multiply(data.byItem, data.byItem.ratings.data(), users, items);
    const float largest = items.largestMagnitude() + 1e-30F;
    for (int item = 0; item < items.rows(); ++item)
      items[item][0] /= largest * static_cast<float>(data.byItem.count(item) + kItemPseudoCount);
  }
}

// The items' factors start as the leading direction and then their implicit features.
// Any further ones start as noise.
void startItems(DenseMatrix& means, const DenseMatrix& leading, const DenseMatrix& implicitFeatures,
                Random& random) {
  Vector scales = columnDots(implicitFeatures, implicitFeatures);
  scales.insert(scales.begin(), columnDots(leading, leading)[0]);
  for (float& scale : scales)
    scale = kStartSize / std::sqrt(scale / static_cast<float>(means.rows()) + 1e-30F);
  for (int item = 0; item < means.rows(); ++item) {
    for (int factor = 0; factor + 1 < means.width(); ++factor) {
      const bool hasColumn = factor <= implicitFeatures.width();
      means[item][factor] =
          hasColumn ? scales[factor] * (factor == 0 ? leading[item][0] : implicitFeatures[item][factor - 1])
                    : kStartSize * random.bell();
    }
  }
}

// (count / the geometric mean of the counts)^exponent, or zero for a row without ratings.
Vector precisionScalesOf(const CsrMatrix& ratings, float exponent) {
  double logs = 0;
  double rows = 0;
  Vector scales(ratings.rows());
  for (int row = 0; row < ratings.rows(); ++row) {
    if (ratings.count(row) == 0) continue;
    logs += scales[row] = std::log(static_cast<float>(ratings.count(row)));
    ++rows;
  }
  for (int row = 0; row < ratings.rows(); ++row) {
    if (ratings.count(row) > 0)
      scales[row] = std::exp(exponent * (scales[row] - static_cast<float>(logs / rows)));
  }
  return scales;
}

Task start(Trainer& trainer, const Standardized& data, Decomposition decomposition, int factors,
           bool hasTouched, Posterior& users, Posterior& items) {
  users.prior.precisionScales = precisionScalesOf(data.byUser, 0);
  items.prior.precisionScales = precisionScalesOf(data.byItem, kItemPrecisionExponent);
  CsrMatrix touchedByItem;
  const bool isAllRated = data.byUser.size() == trainer.interactions().size();
  if (!isAllRated) co_await transpose(trainer.interactions(), touchedByItem);
  const CsrMatrix& byItem = isAllRated ? data.byItem : touchedByItem;
  DenseMatrix implicitFeatures;
  co_await users.prior.start(trainer.interactions(), trainer.itemCounts(),
                             decomposition.svd.vectors.withWidth(decomposition.userVectors.width()),
                             trainer.userAttributes(), factors + 1, implicitFeatures);
  co_await items.prior.start(byItem, trainer.interactions().counts(), std::move(decomposition.userVectors),
                             trainer.itemAttributes(), factors + 1, implicitFeatures);
  if (hasTouched) {
    co_await users.prior.addTouched(trainer.interactions());
    co_await items.prior.addTouched(byItem);
  }
  DenseMatrix leading;
  co_await leadingDirection(data, trainer.random, leading);
  users.means = DenseMatrix(trainer.users(), factors + 1);
  items.means = DenseMatrix(trainer.items(), factors + 1);
  startItems(items.means, leading, implicitFeatures, trainer.random);
  co_await Pause{};
  co_await items.start();
}

// Returns to the ratings' own units: biases and the users' factors are multiplied by the spread.
Task serve(FactorTerm& term, Side& side, const Posterior& own, const Posterior& other,
           const Standardized& data, float noisePrecision) {
  const int factors = term.factors();
  const auto spread = static_cast<float>(data.capped.spread);
  const float noise = data.meanWeight / noisePrecision;
  const bool isUsers = &side == &term.users;
  Vector scales(factors + 1, isUsers ? spread : 1);
  scales[factors] = spread;
  Vector values(factors + 1);
  for (int row = 0; row < side.rows(); ++row) {
    for (int factor = 0; factor <= factors; ++factor)
      values[factor] = scales[factor] * own.means[row][factor];
    side.write(row, values);
  }

  co_await Pause{};
  const Vector squares = columnDots(other.means, other.means);
  auto& rule = side.ruleAs<RidgeRule>();
  rule.isBiased = true;
  rule.highestRating = data.cap;
  rule.heavyWeight = data.heavyWeight;
  rule.noise = noise * spread * spread;
  for (int factor = 0; factor <= factors; ++factor) {
    const float unit = spread * spread / (scales[factor] * scales[factor]);
    rule.penalty.perRow[factor] = unit * noise * own.prior.precisions[factor];
    rule.precisionPerEntry[factor] = unit * static_cast<float>(static_cast<double>(data.meanWeight) *
                                                               squares[factor] / other.means.rows());
  }
  Side& opposite = isUsers ? term.items : term.users;
  co_await own.prior.serve(rule, opposite.implicitFactors, scales);
  rule.leastCount = std::numeric_limits<int>::max();
  for (int row = 0; row < side.rows(); ++row) {
    if (own.prior.precisionScales[row] == 0) continue;
    rule.leastCount = std::min(rule.leastCount, side.counts[row]);
    rule.mostCount = std::max(rule.mostCount, side.counts[row]);
  }
  float seen = 0;
  for (int row = 0; row < opposite.rows(); ++row) {
    const auto count = static_cast<float>(opposite.counts[row]);
    seen += count;
    if (count > 0)
      axpby(rule.meanImplicitFactors.data(), 1 - count / seen, opposite.implicitFactors[row], count / seen,
            opposite.implicitFactors.packets());
  }
}

// The slope of the link: how far predictions may leave the mean. It is 1 from about 2,000 ratings, and sooner
// where the fit explains much of their variance.
double linkSlope(double count, double noisePrecision) {
  // Up to this many ratings any pattern can be fitted, and up to this many none is trusted for its size
  // alone.
  constexpr double kTooFew = 10;
  constexpr double kFew = 100;
  constexpr double kEnough = 2000;
  // A fit counts from the first of these, and in full at their sum.
  constexpr double kLeastEvidence = 2;
  constexpr double kEvidenceRange = 6;
  constexpr double kLeastSlope = 0.05;
  const double evidence = std::sqrt(std::max(count - kTooFew, 0.0)) * std::log(noisePrecision);
  const double slope =
      std::max(evidence - kLeastEvidence, 0.0) / kEvidenceRange + std::max(count - kFew, 0.0) / kEnough;
  return std::clamp(slope, kLeastSlope, 1.0);
}

struct BayesianOptions {
  int factors;
  int epochs;
};

BayesianOptions resolve(Trainer& trainer, const char* factorsOption) {
  // Too many factors for a tiny table would all collapse to zero.
  constexpr size_t kRatingsPerFactor = 100;
  // From this many ratings, each epoch learns enough that fewer are needed.
  constexpr size_t kManyRatings = 300000;
  const RatingStatistics& ratings = trainer.ratings;
  // With the bias, these fill whole packets.
  const size_t supported = ratings.support >= 16 ? 23 : ratings.support >= 4 ? 15 : 7;
  const auto factors = static_cast<int>(std::min(supported, 1 + ratings.count / kRatingsPerFactor));
  return {trainer.options.resolveInteger(factorsOption, factors),
          trainer.options.resolveInteger("epochs", ratings.count < kManyRatings ? 12 : 7)};
}

}  // namespace

Task fitBayesian(Trainer& trainer, Decomposition decomposition, const char* factorsOption,
                 BayesianFeatures features) {
  const auto count = static_cast<double>(trainer.ratings.count);
  const auto [factors, epochs] = resolve(trainer, factorsOption);
  FactorTerm& term = addRatingFactors(trainer, factors);

  Standardized data;
  co_await standardize(trainer, data);
  term.mean = static_cast<float>(data.capped.mean);
  Posterior users;
  Posterior items;
  co_await start(trainer, data, std::move(decomposition), factors, features.hasTouched, users, items);
  Periods periods;
  if (features.periods > 1) co_await periods.start(trainer.rated(), data, features.periods);

  // A tiny table starts as if it had little noise, or its factors would shrink to zero before they found a
  // pattern.
  auto noisePrecision = static_cast<float>(1 + 200 / count);
  const auto prepare = [&]() -> Task {
    Link& link = trainer.model.rater->link;
    link.slope = linkSlope(count, noisePrecision);
    link.intercept = trainer.ratings.mean - link.slope * term.mean;
    co_await serve(term, term.users, users, items, data, noisePrecision);
    co_await serve(term, term.items, items, users, data, noisePrecision);
    co_await fitColdStart(term.users, trainer.userAttributes());
    co_await fitColdStart(term.items, trainer.itemAttributes());
    term.calendar = periods.calendar(static_cast<float>(data.capped.spread));
    term.resize(trainer.model.data);
    co_await fitSittings(term, trainer.rated(), data.meanWeight);
  };
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    if (periods.isUsed() && epoch > 1) co_await periods.update(users.means, items, noisePrecision, data);
    double error = 0;
    co_await users.update(items, data.byUser, noisePrecision, error);
    co_await items.update(users, data.byItem, noisePrecision, error);
    if (trainer.options.is("covariance", "full")) co_await learnFullCovariances(users, items, data);
    const double noise = std::max((error + data.energy) / count, 1e-3);
    noisePrecision = static_cast<float>(1 / noise);
    co_await trainer.endEpoch(epoch, epochs, data.capped.spread * std::sqrt(noise), prepare);
  }
}

Task trainBayesianMf(Trainer& trainer) {
  Decomposition decomposition;
  co_await decompose(trainer, trainer.interactions(), {kImplicitFeatures, 0.15}, decomposition);
  co_await fitBayesian(trainer, std::move(decomposition), "factors");
}

}  // namespace latentrec
