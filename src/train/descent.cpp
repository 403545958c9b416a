#include "train/descent.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "data/parallel.hpp"
#include "linalg/products.hpp"

namespace latentrec {
namespace {

// Four draws from one, each spread evenly with mean 0 and variance 1.
Lanes evenNoise(Random& random) {
  using Quarters = int16_t __attribute__((vector_size(8)));
  return (__builtin_convertvector(std::bit_cast<Quarters>(random.next()), Lanes) + 0.5F) *
         (1.7320508F / 0x8000);
}

// Moves each row toward `centre` by the exact solution of its decay, which cannot overshoot.
Task pull(Table& vectors, Vector centre, float amount) {
  const float keep = std::exp(-amount);
  co_await parallelFor(Ranges(vectors.rows(), 16 * vectors.stride()), [&](int begin, int end) {
    for (int row = begin; row < end; ++row)
      blend(vectors[row], keep, centre.data(), 1 - keep, vectors.lanes());
  });
}

}  // namespace

int defaultEpochs(const Trainer& trainer, int forLargeData) {
  const double growth = std::sqrt(50000 / static_cast<double>(trainer.interactions().size()));
  return static_cast<int>(forLargeData * std::clamp(growth, 1.0, 10.0));
}

double stableRate(const Summary& ratings, double offset) {
  const double largest =
      std::max({std::abs(ratings.high - offset), std::abs(ratings.low - offset), ratings.spread});
  return 0.2 / largest / heaviestStep(ratings);
}

Descent::Descent(Trainer& trainer, Scorer& scorer, const Penalties& penalties, int epochs, double travel)
    : scorer_(scorer),
      heads_(scorer.items.rows()),
      penalties_(penalties),
      epochs_(trainer.settings.integer("epochs", defaultEpochs(trainer, epochs))),
      annealing_(trainer.settings.number("annealing", trainer.settings.hasRates("learningRate") ? 0 : 0.95)) {
  const Summary& ratings = trainer.ratings;
  const double rate = std::min(travel / std::min(epochs_, 2 * epochs), 0.05) / ratings.typicalWeight;
  const double forFactors = std::min(rate / ratings.spread, stableRate(ratings, scorer.mean));
  rates_ = trainer.settings.rates("learningRate", forFactors, forFactors, 0.025 / ratings.typicalWeight);
  if (!scorer.users.rule.isBiased) rates_.biases = 0;
}

Rates Descent::ratesIn(int epoch) const {
  const float share = 1 - annealing_ * static_cast<float>(epoch - 1) / static_cast<float>(epochs_);
  return {share * rates_.users, share * rates_.items, share * rates_.biases};
}

Step Descent::stepIn(int epoch) {
  const float threshold = scorer_.users.rule.huberThreshold;
  return {ratesIn(epoch), penalties_.regularization,
          threshold > 0 ? threshold : std::numeric_limits<float>::infinity(), scorer_.items.vectors,
          heads_.data()};
}

Task Descent::endSteps(int epoch, Table& userVectors) {
  const Rates rates = ratesIn(epoch);
  const Rates& shrinkage = penalties_.shrinkage;
  const float keep = std::exp(-rates.biases * shrinkage.biases);
  for (float& bias : scorer_.users.biases) bias *= keep;
  Side& items = scorer_.items;
  co_await parallelFor(Ranges(items.rows(), 16 * items.vectors.stride()), [&](int begin, int end) {
    for (int item = begin; item < end; ++item) {
      items.vectors.scale(item, std::exchange(heads_[item].scale, 1.0F));
      items.biases[item] = heads_[item].bias *= keep;
    }
  });
  const auto centreOf = [](const Side& side) {
    return side.rule.isBiased ? Vector(side.vectors.stride()) : meanRow(side.vectors, side.counts);
  };
  if (shrinkage.users > 0) co_await pull(userVectors, centreOf(scorer_.users), rates.users * shrinkage.users);
  if (shrinkage.items > 0)
    co_await pull(scorer_.items.vectors, centreOf(scorer_.items), rates.items * shrinkage.items);
}

Task scatter(Table& vectors, const std::vector<int>& counts, float centre, float deviation, Random& random) {
  const uint64_t seed = random.next();
  co_await parallelFor(Ranges(vectors.rows(), 16 * vectors.width()), [&](int begin, int end) {
    Random draws(Random(seed + begin).next());
    for (int row = begin; row < end; ++row) {
      const float noise = counts[row] > 0 ? deviation : 0;
      float* const values = vectors[row];
      for (int lane = 0; lane < vectors.lanes(); ++lane) {
        const Integers isUsed = Integers{0, 1, 2, 3} < vectors.width() - kLaneWidth * lane;
        store(values, lane, isUsed ? centre + noise * evenNoise(draws) : splat(0));
      }
    }
  });
}

Task startFactors(Trainer& trainer, Scorer& scorer) {
  const float product = static_cast<float>(trainer.ratings.mean) - scorer.mean;
  const float centre = std::sqrt(std::abs(product) / static_cast<float>(scorer.factors()));
  // 0.1 for five stars, as is customary.
  const auto deviation = static_cast<float>(0.1 * std::sqrt(trainer.ratings.spread / 1.125));
  const std::vector<int> counts = trainer.rated().counts();
  co_await scatter(scorer.users.vectors, counts, std::copysign(centre, product), deviation, trainer.random);
  co_await scatter(scorer.items.vectors, trainer.ratedCounts(), centre, deviation, trainer.random);
}

}  // namespace latentrec
