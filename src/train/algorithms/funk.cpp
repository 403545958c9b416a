// One feature at a time: Gorrell (2006), "Generalized Hebbian Algorithm for Incremental Singular Value
// Decomposition", and Funk (2006), "Netflix Update: Try This at Home".

#include <algorithm>
#include <cmath>

#include "train/alternating.hpp"
#include "train/descent.hpp"
#include "train/schedule.hpp"

namespace latentrec {
namespace {

// Funk's baseline: each item's mean, then each user's offset from those, blended with this many average
// ratings.
constexpr float kPseudoRatings = 25;

// The feature in training, for the users and the items.
struct Feature {
  Vector users;
  Vector items;
  Rates rates;
  Rates keeps;
};

// `sums` are the cached scores of the samples, from the baseline and the finished features.
template <class Clip>
double trainOn(std::span<const Sample> samples, const float* sums, Feature& feature, Clip clip) {
  float* const users = feature.users.data();
  float* const items = feature.items.data();
  const Rates rates = feature.rates;
  const Rates keeps = feature.keeps;
  float squares = 0;
  for (const Sample& sample : samples) {
    const float user = users[sample.user];
    const float item = items[sample.item];
    const float error = sample.target - clip(*sums++ + user * item);
    users[sample.user] = keeps.users * user + rates.users * sample.weight * error * item;
    items[sample.item] = keeps.items * item + rates.items * sample.weight * error * user;
    squares += error * error;
  }
  return squares;
}

Task fitBlendedMeans(Trainer& trainer, Scorer& scorer) {
  Scorer means;
  means.mean = scorer.mean = static_cast<float>(trainer.ratings.mean);
  means.users = Side(trainer.users(), 0);
  means.items = Side(trainer.items(), 0);
  usePenalties(means, {{}, {0, 0, scorer.users.rule.penalty[scorer.factors()]}}, true);
  Sparse byItem;
  co_await transpose(trainer.rated(), byItem);
  co_await foldInAll(means, means.items, byItem);
  co_await foldInAll(means, means.users, trainer.rated());
  scorer.users.biases = means.users.biases;
  scorer.items.biases = means.items.biases;
}

Task train(Trainer& trainer, bool isFunk) {
  Settings& settings = trainer.settings;
  const Summary& ratings = trainer.ratings;
  // Features that the ratings cannot support only fit noise, sooner without regularization.
  const double support = static_cast<double>(ratings.count) / (trainer.users() + trainer.items());
  const int factors = settings.integer(
      "factors", std::clamp(isFunk ? 2 * std::sqrt(support) : std::sqrt(support) / 2, 2.0, 40.0));
  const int epochs = settings.integer("epochs", defaultEpochs(trainer, isFunk ? 120 : 60));
  Scorer& scorer = trainer.addScorer(factors, Rule::Kind::ridge);
  if (settings.is("clip", "sigmoid")) scorer.link.shape = Link::Shape::sigmoid;
  const bool clips = settings.is("clip", "linear");

  const double rate =
      std::min(0.005 / ratings.spread / ratings.meanWeight, stableRate(ratings, isFunk ? ratings.mean : 0));
  const double decay = isFunk ? 0.07 * ratings.spread * ratings.meanWeight : 0;
  Feature feature{{}, {}, settings.rates("learningRate", rate, rate, 0), {}};
  const Rates decays = settings.rates("regularization", decay, decay, 0);
  feature.keeps = {std::max(1 - feature.rates.users * decays.users, 0.0F),
                   std::max(1 - feature.rates.items * decays.items, 0.0F), 0};
  // Stopping after a fixed number of steps holds back the rows that have few ratings. A visitor is solved for
  // exactly, so a constant penalty has to do that instead.
  const auto restraint =
      static_cast<float>(settings.exact("restraint", 2) * ratings.spread * ratings.meanWeight);
  usePenalties(scorer,
               {decays, {restraint, restraint, static_cast<float>(kPseudoRatings * ratings.meanWeight)}},
               isFunk);
  if (isFunk) co_await fitBlendedMeans(trainer, scorer);

  Schedule schedule;
  co_await schedule.build(trainer, trainer.rated(), 1, 0);
  const std::span<const Sample> samples = schedule.samples();
  Vector sums(samples.size());
  const auto addToSums = [&](auto term) {
    return inRanges(samples.size(), [&, term](size_t begin, size_t end) {
      for (size_t at = begin; at < end; ++at) sums[at] += term(samples[at]);
    });
  };
  co_await addToSums([&](const Sample& sample) {
    return scorer.mean + scorer.users.biases[sample.user] + scorer.items.biases[sample.item];
  });

  const Link link = scorer.link;
  const Lanes low = splat(clips ? static_cast<float>(link.low) : -1e30F);
  const Lanes high = splat(clips ? static_cast<float>(link.high) : 1e30F);
  const auto start = static_cast<float>(0.1 * std::sqrt(ratings.spread / 1.125));
  for (int factor = 0; factor < factors; ++factor) {
    feature.users.assign(trainer.users(), start);
    feature.items.assign(trainer.items(), start);
    double squares = 0;
    for (int epoch = 0; epoch < epochs; ++epoch) {
      co_await schedule.sweep(trainer.random, squares, [&](std::span<Sample> block) {
        const float* cached = sums.data() + (block.data() - samples.data());
        if (link.shape == Link::Shape::sigmoid)
          return trainOn(block, cached, feature, [&](float sum) { return static_cast<float>(link(sum)); });
        return trainOn(block, cached, feature,
                       [=](float sum) { return least(greatest(splat(sum), low), high)[0]; });
      });
    }
    for (int user = 0; user < trainer.users(); ++user)
      scorer.users.vectors[user][factor] = feature.users[user];
    for (int item = 0; item < trainer.items(); ++item)
      scorer.items.vectors[item][factor] = feature.items[item];
    co_await addToSums(
        [&](const Sample& sample) { return feature.users[sample.user] * feature.items[sample.item]; });
    co_await trainer.endEpoch((factor + 1) * epochs, factors * epochs,
                              std::sqrt(squares / static_cast<double>(ratings.count)));
  }
}

}  // namespace

Task trainHebbian(Trainer& trainer) { return train(trainer, false); }
Task trainFunk(Trainer& trainer) { return train(trainer, true); }

}  // namespace latentrec
