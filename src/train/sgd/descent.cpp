#include "train/sgd/descent.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "linalg/products.hpp"
#include "runtime/parallel.hpp"
#include "train/rating_scale.hpp"

namespace latentrec {
namespace {

// Four uniform values with mean 0 and variance 1, from one 64-bit draw.
Packet evenNoise(Random& random) {
  using Quarters = int16_t __attribute__((vector_size(8)));
  return (__builtin_convertvector(std::bit_cast<Quarters>(random.next()), Packet) + 0.5F) *
         (1.7320508F / 0x8000);
}

// Moves each row toward `centre` by the exact solution of its decay, which cannot overshoot.
Task pull(DenseMatrix& vectors, Vector centre, float amount) {
  const float keep = std::exp(-amount);
  co_await parallelFor(Ranges(vectors.rows(), 16 * vectors.stride()), [&](int begin, int end) {
    for (int row = begin; row < end; ++row)
      axpby(vectors[row], keep, centre.data(), 1 - keep, vectors.packets());
  });
}

}  // namespace

int defaultEpochs(const Trainer& trainer, int forLargeData) {
  const double growth = std::sqrt(50000 / static_cast<double>(trainer.interactions().size()));
  return static_cast<int>(forLargeData * std::clamp(growth, 1.0, 10.0));
}

double stableRate(const RatingStatistics& ratings, double offset) {
  const double largest =
      std::max({std::abs(ratings.high - offset), std::abs(ratings.low - offset), ratings.spread});
  return 0.2 / largest / ratings.heaviest;
}

DescentOptions DescentOptions::resolve(Trainer& trainer, const Penalties& penalties, bool isBiased,
                                       double totalRate) {
  constexpr int kEpochs = 40;
  constexpr double kLargestRate = 0.05;
  constexpr double kBiasRate = 0.025;
  const RatingStatistics& ratings = trainer.ratings;
  Options& options = trainer.options;
  const int epochs = options.resolveInteger("epochs", defaultEpochs(trainer, kEpochs));
  const double rate =
      std::min(totalRate / std::min(epochs, 2 * kEpochs), kLargestRate) / ratings.typicalWeight;
  const double forFactors =
      std::min(rate / ratings.spread,
               stableRate(ratings, isBiased ? static_cast<float>(ratings.mean) : ratingOffset(ratings)));
  Rates rates = trainer.resolveLearningRate(forFactors, forFactors, kBiasRate / ratings.typicalWeight);
  if (!isBiased) rates.biases = 0;
  return {epochs, rates,
          options.resolve("annealing",
                          options.areRatesGiven("learningRate") && !options.isGiven("annealing") ? 0 : 0.95),
          penalties};
}

Rates Descent::ratesIn(int epoch) const {
  const float share =
      1 - options_.annealing * static_cast<float>(epoch - 1) / static_cast<float>(options_.epochs);
  const Rates& rates = options_.learningRate;
  return {share * rates.users, share * rates.items, share * rates.biases};
}

Step Descent::stepIn(int epoch) {
  const float threshold = term_.users.ruleAs<RidgeRule>().huberThreshold;
  return {ratesIn(epoch), options_.penalties.regularization,
          threshold > 0 ? threshold : std::numeric_limits<float>::infinity(), term_.items.vectors,
          states_.data()};
}

Task Descent::endSteps(int epoch, DenseMatrix& userVectors) {
  const Rates rates = ratesIn(epoch);
  const Rates& shrinkage = options_.penalties.shrinkage;
  const float keep = std::exp(-rates.biases * shrinkage.biases);
  for (float& bias : term_.users.biases) bias *= keep;
  Side& items = term_.items;
  co_await parallelFor(Ranges(items.rows(), 16 * items.vectors.stride()), [&](int begin, int end) {
    for (int item = begin; item < end; ++item) {
      items.vectors.scale(item, std::exchange(states_[item].scale, 1.0F));
      items.biases[item] = states_[item].bias *= keep;
    }
  });
  const auto centreOf = [](const Side& side) {
    return side.ruleAs<RidgeRule>().isBiased ? Vector(side.vectors.stride())
                                             : meanRow(side.vectors, side.counts);
  };
  if (shrinkage.users > 0) co_await pull(userVectors, centreOf(term_.users), rates.users * shrinkage.users);
  if (shrinkage.items > 0)
    co_await pull(term_.items.vectors, centreOf(term_.items), rates.items * shrinkage.items);
}

Task scatter(DenseMatrix& vectors, const std::vector<int>& counts, float centre, float deviation,
             Random& random) {
  const uint64_t seed = random.next();
  co_await parallelFor(Ranges(vectors.rows(), 16 * vectors.width()), [&](int begin, int end) {
    Random draws(Random(seed + begin).next());
    for (int row = begin; row < end; ++row) {
      const float noise = counts[row] > 0 ? deviation : 0;
      float* const values = vectors[row];
      for (int packet = 0; packet < vectors.packets(); ++packet) {
        const IntPacket isUsed = IntPacket{0, 1, 2, 3} < vectors.width() - kPacketSize * packet;
        store(values, packet, isUsed ? centre + noise * evenNoise(draws) : splat(0));
      }
    }
  });
}

Task startFactors(Trainer& trainer, FactorTerm& term) {
  const float product = static_cast<float>(trainer.ratings.mean) - term.mean;
  const float centre = std::sqrt(std::abs(product) / static_cast<float>(term.factors()));
  // 0.1 for five stars, as is customary.
  const auto deviation = static_cast<float>(0.1 * std::sqrt(trainer.ratings.spread / 1.125));
  const std::vector<int> counts = trainer.rated().counts();
  co_await scatter(term.users.vectors, counts, std::copysign(centre, product), deviation, trainer.random);
  co_await scatter(term.items.vectors, trainer.ratedCounts(), centre, deviation, trainer.random);
}

}  // namespace latentrec
