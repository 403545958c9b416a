// One feature at a time: Gorrell (2006), "Generalized Hebbian Algorithm for Incremental Singular Value
// Decomposition", and Funk (2006), "Netflix Update: Try This at Home".

#include <algorithm>
#include <cmath>

#include "data/grouping.hpp"
#include "train/als/alternating.hpp"
#include "train/rating_scale.hpp"
#include "train/sgd/descent.hpp"
#include "train/sgd/schedule.hpp"

namespace latentrec {
namespace {

// How many average ratings Funk blended into each mean.
constexpr double kFunksPseudoRatings = 25;

// The feature in training, for the users and the items.
struct Feature {
  Vector users;
  Vector items;
  Rates rates;
  Decay userDecay;
  Decay itemDecay;
};

// `sums` are the cached scores of the groups, from the baseline and the finished features.
template <class Clip>
double trainOn(std::span<const Group> groups, const float* sums, Feature& feature, Clip clip) {
  float* const users = feature.users.data();
  float* const items = feature.items.data();
  const Rates rates = feature.rates;
  const float keepItem = feature.itemDecay.after[1];
  Packet squares{};
  int number = 0;
  for (const Group& group : groups) {
    const float user = users[group.user];
    const Packet values = group.gather(items);
    const Packet errors = load(group.targets) - clip(load(sums, number++) + user * values);
    const Packet gradients = load(group.weights) * errors;
    users[group.user] =
        feature.userDecay.after[group.size] * user + rates.users * total(gradients * values)[0];
    group.scatter(items, keepItem * values + rates.items * user * gradients);
    squares += group.squares(errors);
  }
  return total(squares)[0];
}

// Each item's mean, then each user's offset from those, blended with as many average ratings as a bias's
// penalty.
Task fitBlendedMeans(Trainer& trainer, FactorTerm& term, Rates shrinkage) {
  FactorTerm means;
  means.mean = term.mean = static_cast<float>(trainer.ratings.mean);
  means.resize(trainer.model.data);
  usePenalties(means, {{}, {0, 0, shrinkage.biases}}, true);
  for (Side* side : {&means.users, &means.items})
    side->ruleAs<RidgeRule>().heavyWeight = trainer.ratings.heavyWeight;
  CsrMatrix byItem;
  co_await transpose(trainer.rated(), byItem);
  // Funk's single round takes a strict user's ratings for a poor item, which only his heavy blending makes
  // harmless.
  const int rounds = shrinkage.users > 0 ? 4 : 1;
  for (int round = 0; round < rounds; ++round) {
    co_await foldInAll(means, means.items, byItem);
    co_await foldInAll(means, means.users, trainer.rated());
  }
  term.users.biases = means.users.biases;
  term.items.biases = means.items.biases;
}

struct FunkOptions {
  int factors;
  int epochs;
  Rates learningRate;
  bool clips;
  bool isSigmoid;
  Penalties penalties{};
};

FunkOptions resolve(Trainer& trainer, bool isFunk) {
  Options& options = trainer.options;
  const RatingStatistics& ratings = trainer.ratings;
  // Features that the ratings cannot support only fit noise, sooner without regularization.
  const double supported = std::clamp((isFunk ? 2 : 1) * std::sqrt(ratings.support), 2.0, 40.0);
  const double rate = std::min(0.005 / ratings.spread / ratings.typicalWeight,
                               stableRate(ratings, isFunk ? ratings.mean : ratingOffset(ratings)));
  FunkOptions resolved{options.resolveInteger("factors", supported),
                       options.resolveInteger("epochs", defaultEpochs(trainer, isFunk ? 120 : 40)),
                       trainer.resolveLearningRate(rate, rate, 0), options.is("clip", "linear"),
                       options.is("clip", "sigmoid")};
  if (!isFunk) return resolved;
  // A small table keeps most of Funk's blending, which leaves its pattern to the features.
  const double pseudoRatings =
      kFunksPseudoRatings - (options.areRatesGiven("regularization") && !options.isGiven("shrinkage.biases")
                                 ? 0
                                 : 22 * relativeSize(ratings));
  resolved.penalties = resolvePenalties(options, ratings, {{0.025F, 0.025F, 0}, {6, 6, 0}}, pseudoRatings);
  return resolved;
}

Task train(Trainer& trainer, bool isFunk) {
  const RatingStatistics& ratings = trainer.ratings;
  auto [factors, epochs, rates, clips, isSigmoid, penalties] = resolve(trainer, isFunk);
  FactorTerm& term = addRatingFactors(trainer, factors);
  term.mean = ratingOffset(ratings);
  Link& link = trainer.model.rater->link;
  link.isSigmoid = isSigmoid;
  if (isSigmoid) term.users.ruleAs<RidgeRule>().link = term.items.ruleAs<RidgeRule>().link = link;
  const Rates& decays = penalties.regularization;
  Feature feature{{}, {}, rates, {rates.users, decays.users}, {rates.items, decays.items}};
  const float keepUsers = std::exp(-rates.users * penalties.shrinkage.users);
  const float keepItems = std::exp(-rates.items * penalties.shrinkage.items);
  // What holds hebbian's rows back is the fixed number of steps. A visitor is solved for exactly, so a
  // penalty has to do it.
  const auto unit = static_cast<float>(ratings.spread * ratings.typicalWeight);
  if (!isFunk) penalties.shrinkage = {2 * unit, 10 * unit, 0};
  usePenalties(term, penalties, isFunk);
  if (isFunk) co_await fitBlendedMeans(trainer, term, penalties.shrinkage);

  Schedule schedule;
  co_await schedule.build(trainer, 1, 0);
  const std::span<const Group> groups = schedule.groups();
  DenseMatrix sums(static_cast<int>(groups.size()), kPacketSize);
  const auto addToSums = [&](Callback<Packet(const Group&)> score) -> Task {
    co_await inRanges(groups.size(), [&](size_t begin, size_t end) {
      for (auto at = static_cast<int>(begin); at < static_cast<int>(end); ++at)
        store(sums[at], 0, load(sums[at]) + score(groups[at]));
    });
  };
  co_await addToSums([&](const Group& group) {
    return term.mean + term.users.biases[group.user] + group.gather(term.items.biases.data());
  });

  const Packet low = splat(clips ? static_cast<float>(link.low) : -1e30F);
  const Packet high = splat(clips ? static_cast<float>(link.high) : 1e30F);
  const auto start = static_cast<float>(0.1 * std::sqrt(ratings.spread / 1.125));
  for (int factor = 0; factor < factors; ++factor) {
    // Without a baseline the first feature has to hold the mean, and rows with few ratings would never get
    // there.
    const auto mean = static_cast<float>(isFunk || factor > 0 ? 0 : ratings.mean - term.mean);
    const float value = std::max(std::sqrt(std::abs(mean)), start);
    feature.users.assign(trainer.users(), std::copysign(value, mean));
    feature.items.assign(trainer.items(), value);
    double squares = 0;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      co_await schedule.sweep(trainer.random, squares, [&](std::span<const Group> block) {
        const float* cached = sums[static_cast<int>(block.data() - groups.data())];
        return trainOn(block, cached, feature, [link, low, high](Packet sum) {
          if (!link.isSigmoid) return least(greatest(sum, low), high);
          for (int place = 0; place < kPacketSize; ++place) sum[place] = static_cast<float>(link(sum[place]));
          return sum;
        });
      });
      for (float& value : feature.users) value *= keepUsers;
      for (float& value : feature.items) value *= keepItems;
    }
    for (int user = 0; user < trainer.users(); ++user) term.users.vectors[user][factor] = feature.users[user];
    for (int item = 0; item < trainer.items(); ++item) term.items.vectors[item][factor] = feature.items[item];
    co_await addToSums(
        [&](const Group& group) { return feature.users[group.user] * group.gather(feature.items.data()); });
    co_await trainer.endEpoch((factor + 1) * epochs, factors * epochs,
                              std::sqrt(squares / static_cast<double>(ratings.count)));
  }
}

}  // namespace

Task trainHebbian(Trainer& trainer) { return train(trainer, false); }
Task trainFunk(Trainer& trainer) { return train(trainer, true); }

}  // namespace latentrec
