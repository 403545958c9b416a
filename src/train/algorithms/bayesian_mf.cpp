// Variational Bayesian matrix factorization (Lim and Teh, 2007) with biases, and priors regressed on features
// (Agarwal and Chen, 2009). Every regularization strength is learned.

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "train/bayesian.hpp"
#include "train/newcomers.hpp"
#include "train/posterior.hpp"

namespace latentrec {
namespace {

// The ratings as the model fits them: (min(rating, cap) − mean) / spread, with a typical weight of 1.
struct Standardized {
  float cap = 0;
  Summary capped;
  // Their ratings are multiplied by their weights.
  Sparse byUser;
  Sparse byItem;
  // Σ weight · rating².
  double energy = 0;
};

Task standardize(const Trainer& trainer, Standardized& data) {
  const Sparse& rated = trainer.rated();
  Sparse& byUser = data.byUser;
  byUser.columns = rated.columns;
  byUser.starts = rated.starts;
  byUser.indices = rated.indices;
  byUser.ratings = rated.ratings;
  byUser.weights = rated.weights;
  // Opinions never reach three deviations above their mean; counts do.
  data.cap = static_cast<float>(trainer.ratings.mean + 3 * trainer.ratings.spread);
  data.capped = trainer.ratings;
  if (data.cap < trainer.ratings.high) {
    for (float& rating : byUser.ratings) rating = std::min(rating, data.cap);
    co_await summarize(byUser, data.capped = Summary());
  } else {
    data.cap = Link().cap;
  }
  co_await inRanges(byUser.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      const auto rating = static_cast<float>((byUser.ratings[at] - data.capped.mean) / data.capped.spread);
      if (!byUser.weights.empty()) byUser.weights[at] /= static_cast<float>(data.capped.typicalWeight);
      const float weight = byUser.weights.empty() ? 1 : byUser.weights[at];
      byUser.ratings[at] = weight * rating;
      data.energy += weight * rating * rating;
    }
  });
  co_await transpose(byUser, data.byItem);
}

// The ratings' own main direction over the items, by power iteration: a dense table has no footprint to go
// by.
Task leadingDirection(const Standardized& data, Random& random, Table& items) {
  items = Table(data.byItem.rows(), 1);
  for (int item = 0; item < items.rows(); ++item) items[item][0] = random.bell();
  Table users;
  for (int pass = 0; pass < 8; ++pass) {
    co_await multiply(data.byUser, data.byUser.ratings.data(), items, users);
    for (int user = 0; user < users.rows(); ++user)
      users[user][0] /= static_cast<float>(data.byUser.count(user) + 5);
    co_await multiply(data.byItem, data.byItem.ratings.data(), users, items);
    const float largest = items.largestMagnitude() + 1e-30F;
    for (int item = 0; item < items.rows(); ++item)
      items[item][0] /= largest * static_cast<float>(data.byItem.count(item) + 10);
  }
}

// The items' factors start as the leading direction and then their footprints, each at a size of 0.3.
// Any further ones start as noise.
void startItems(Table& means, const Table& leading, const Table& footprints, Random& random) {
  Vector scales = columnDots(footprints, footprints);
  scales.insert(scales.begin(), columnDots(leading, leading)[0]);
  for (float& scale : scales) scale = 0.3F / std::sqrt(scale / static_cast<float>(means.rows()) + 1e-30F);
  for (int item = 0; item < means.rows(); ++item) {
    for (int factor = 0; factor + 1 < means.width(); ++factor) {
      const bool hasColumn = factor <= footprints.width();
      means[item][factor] =
          hasColumn ? scales[factor] * (factor == 0 ? leading[item][0] : footprints[item][factor - 1])
                    : 0.3F * random.bell();
    }
  }
}

// Rarely rated items stray further from their prior mean than much-rated ones.
Vector tightnessOf(const Sparse& ratings, float exponent) {
  double logs = 0;
  double rows = 0;
  Vector tightness(ratings.rows());
  for (int row = 0; row < ratings.rows(); ++row) {
    if (ratings.count(row) == 0) continue;
    logs += tightness[row] = std::log(static_cast<float>(ratings.count(row)));
    ++rows;
  }
  for (int row = 0; row < ratings.rows(); ++row) {
    if (ratings.count(row) > 0)
      tightness[row] = std::exp(exponent * (tightness[row] - static_cast<float>(logs / rows)));
  }
  return tightness;
}

Task start(Trainer& trainer, const Standardized& data, Spectrum spectrum, int factors, Posterior& users,
           Posterior& items) {
  const Scorer& scorer = trainer.scorers.back();
  users.prior.tightness = tightnessOf(data.byUser, 0);
  items.prior.tightness = tightnessOf(data.byItem, 0.2F);
  Sparse touchedByItem;
  const bool isAllRated = data.byUser.size() == trainer.interactions().size();
  if (!isAllRated) co_await transpose(trainer.interactions(), touchedByItem);
  const Sparse& byItem = isAllRated ? data.byItem : touchedByItem;
  Table footprints;
  co_await users.prior.start(trainer.interactions(), scorer.items.counts,
                             spectrum.svd.vectors.withWidth(spectrum.userVectors.width()),
                             trainer.userAttributes(), factors + 1, footprints);
  co_await items.prior.start(byItem, scorer.users.counts, std::move(spectrum.userVectors),
                             trainer.itemAttributes(), factors + 1, footprints);
  Table leading;
  co_await leadingDirection(data, trainer.random, leading);
  users.means = Table(trainer.users(), factors + 1);
  items.means = Table(trainer.items(), factors + 1);
  startItems(items.means, leading, footprints, trainer.random);
  co_await Pause{};
  co_await items.start();
}

// Returns to the ratings' own units: biases and the users' factors are multiplied by the spread.
Task serve(Scorer& scorer, Side& side, const Posterior& own, const Posterior& other, const Summary& capped,
           float noisePrecision) {
  const int factors = scorer.factors();
  const auto spread = static_cast<float>(capped.spread);
  const auto noise = static_cast<float>(capped.typicalWeight) / noisePrecision;
  const bool isUsers = &side == &scorer.users;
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
  Rule& rule = side.rule;
  rule.isBiased = true;
  rule.noise = noise * spread * spread;
  for (int factor = 0; factor <= factors; ++factor) {
    const float unit = spread * spread / (scales[factor] * scales[factor]);
    rule.penalty[factor] = unit * noise * own.prior.precisions[factor];
    rule.gain[factor] =
        unit * static_cast<float>(capped.typicalWeight * squares[factor] / other.means.rows());
  }
  Side& opposite = isUsers ? scorer.items : scorer.users;
  co_await own.prior.serve(rule, opposite.footprints, scales);
  rule.leastCount = kImportedCount;
  for (int row = 0; row < side.rows(); ++row) {
    if (own.prior.tightness[row] == 0) continue;
    rule.leastCount = std::min(rule.leastCount, side.counts[row]);
    rule.mostCount = std::max(rule.mostCount, side.counts[row]);
  }
  float seen = 0;
  for (int row = 0; row < opposite.rows(); ++row) {
    const auto count = static_cast<float>(opposite.counts[row]);
    seen += count;
    if (count > 0)
      blend(rule.padding.data(), 1 - count / seen, opposite.footprints[row], count / seen,
            opposite.footprints.lanes());
  }
}

// How far predictions may leave the mean: all the way from about 2,000 ratings, or sooner on a clear pattern.
double trustIn(double count, double noisePrecision) {
  const double evidence = std::sqrt(std::max(count - 10, 0.0)) * std::log(noisePrecision);
  return std::clamp(std::max(evidence - 2, 0.0) / 6 + std::max(count - 100, 0.0) / 2000, 0.05, 1.0);
}

}  // namespace

Task fitBayesian(Trainer& trainer, Spectrum spectrum, const char* factorsOption) {
  const auto count = static_cast<double>(trainer.ratings.count);
  const double support = trainer.ratings.support;
  // With the bias, these fill whole vectors. Too many factors for a tiny table would all collapse to zero.
  const double supported = std::min(support >= 16  ? 23.0
                                    : support >= 4 ? 15.0
                                                   : 7.0,
                                    1 + std::floor(count / 100));
  const int factors = trainer.settings.integer(factorsOption, supported);
  const int epochs = trainer.settings.integer("epochs", count < 300000 ? 12 : 7);
  Scorer& scorer = trainer.addScorer(factors, Rule::Kind::ridge);

  Standardized data;
  co_await standardize(trainer, data);
  scorer.mean = static_cast<float>(data.capped.mean);
  scorer.link.cap = data.cap;
  Posterior users;
  Posterior items;
  co_await start(trainer, data, std::move(spectrum), factors, users, items);

  auto noisePrecision = static_cast<float>(1 + 200 / count);
  const auto prepare = [&]() -> Task {
    scorer.link.trust = trustIn(count, noisePrecision);
    scorer.link.intercept = trainer.ratings.mean - scorer.link.trust * scorer.mean;
    co_await serve(scorer, scorer.users, users, items, data.capped, noisePrecision);
    co_await serve(scorer, scorer.items, items, users, data.capped, noisePrecision);
    co_await fitNewcomer(scorer.users, trainer.userAttributes());
    co_await fitNewcomer(scorer.items, trainer.itemAttributes());
  };
  for (int epoch = 1; epoch <= epochs; ++epoch) {
    double error = 0;
    co_await users.update(items, data.byUser, noisePrecision, error);
    co_await items.update(users, data.byItem, noisePrecision, error);
    const double noise = std::max((error + data.energy) / count, 1e-3);
    noisePrecision = static_cast<float>(1 / noise);
    co_await trainer.endEpoch(epoch, epochs, data.capped.spread * std::sqrt(noise), prepare);
  }
}

Task trainBayesianMf(Trainer& trainer) {
  Spectrum spectrum;
  co_await decompose(trainer, kFootprintWidth, false, 0.15, spectrum);
  co_await fitBayesian(trainer, std::move(spectrum), "factors");
}

}  // namespace latentrec
