#include "train/spectral/spectral_ranker.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/parallel.hpp"
#include "train/factors/factor_terms.hpp"

namespace latentrec {
namespace {

// The ridge is a multiple of the square of this singular value, counted from zero.
constexpr int kReferenceFactor = 31;
// The multiple lies between these. It is larger for a flat spectrum, which is mostly noise, and one more than
// the least where the squares fall by kNoisyFall over the last three quarters of the way to the reference.
constexpr double kLeastRidge = 1.2;
constexpr double kMostRidge = 8;
constexpr double kNoisyFall = 0.55;
// Where the spectrum was cut short, this share of the last square is taken off each, so that it matters
// little which factors fall just inside.
constexpr double kTaper = 0.9;
// The crowd counts as this many entries of a history, and half as much with kCrowdPseudoUsers users.
constexpr double kCrowdEntries = 1.5;
constexpr int kCrowdPseudoUsers = 30;
// The product signal has this norm over all items, on average. Its logarithm is of 1 + kSignalGain × the
// signal over its root mean square.
constexpr double kSignalNorm = 10;
constexpr double kSignalGain = 3;
// An attribute's crowd starts from this many average users.
constexpr float kAttributePseudoUsers = 20;
// As the share of dislikes goes from the first of these to their sum, dislikes come to count as interest.
constexpr double kMostlyDislikes = 0.5;
constexpr double kLenienceRange = 0.2;

// shrinkage = σ² / (σ² + ridge). The ridge comes from the spectrum alone, so no held-out split makes it
// noisy.
void shrinkSpectrum(FactorTerm& term, const Decomposition& decomposition, int shorterSide) {
  const int factors = term.factors();
  const Vector& values = decomposition.svd.values;
  const auto square = [&](int factor) { return static_cast<double>(values[factor]) * values[factor]; };
  const bool isCut = factors == decomposition.rank && factors > kReferenceFactor;
  const int reference = std::min({kReferenceFactor, shorterSide / 2, factors - 1});
  const double fall = std::max(square(reference / 4) / square(reference) - 1, 0.1);
  const double ridge = std::min(kLeastRidge + std::pow(kNoisyFall / fall, 4), kMostRidge) *
                       (square(reference) + decomposition.meanSquare);
  for (int factor = 0; factor < factors; ++factor) {
    const double signal = square(factor) - (isCut ? kTaper * square(factors - 1) : 0);
    const double shrinkage = signal / (signal + ridge);
    term.users.ruleAs<SpectralUserRule>().shrinkage[factor] = static_cast<float>(shrinkage);
    // A new item is placed from its users' vectors, whose weakest factors would be magnified into noise.
    term.items.ruleAs<SpectralItemRule>().gain[factor] =
        static_cast<float>(1 / (std::max(square(factor), square(reference) / 2) * shrinkage));
  }
}

double crowdEntries(const Trainer& trainer) {
  return kCrowdEntries * trainer.users() / (trainer.users() + kCrowdPseudoUsers);
}

// The crowd is a history of `entries` entries, spread over the items by their `shares` of all interest.
void addCrowd(FactorTerm& term, Vector shares, double entries) {
  auto& rule = term.users.ruleAs<SpectralUserRule>();
  for (int item = 0; item < term.items.rows(); ++item)
    shares[item] *= static_cast<float>(entries) * term.items.scales[item];
  addRows(rule.crowd.data(), term.items.vectors, nullptr, shares.data(), term.items.rows());
  for (int factor = 0; factor < term.factors(); ++factor) rule.crowd[factor] *= rule.shrinkage[factor];
}

// An attribute's offset is how the crowd of its holders differs from that of everyone.
Task addAttributeOffsets(const Trainer& trainer, FactorTerm& term, double entries) {
  auto& rule = term.users.ruleAs<SpectralUserRule>();
  const CsrMatrix& attributes = trainer.userAttributes();
  const int packets = term.users.vectors.packets();
  DenseMatrix offsets(attributes.columns, term.factors());
  Vector holders(attributes.columns, kAttributePseudoUsers);
  co_await eachRow(attributes, [&](int user) {
    const int count = term.users.counts[user];
    if (count == 0) return;
    const auto share = static_cast<float>(entries / count);
    for (const int attribute : attributes[user].touched()) {
      axpy(offsets[attribute], term.users.vectors[user], share, packets);
      axpy(offsets[attribute], rule.crowd.data(), -1 - share * rule.scaling.crowdShare(count), packets);
      ++holders[attribute];
    }
  });
  for (int attribute = 0; attribute < offsets.rows(); ++attribute)
    offsets.scale(attribute, 1 / holders[attribute]);
  rule.attributeOffsets = offsets.withWidth(term.factors() + 1);
}

}  // namespace

Task addSpectralTerm(Trainer& trainer, const Decomposition& decomposition, TermSum& sum) {
  const int factors = decomposition.svd.vectors.width();
  auto& term = sum.add<FactorTerm>();
  term.items.vectors = decomposition.svd.vectors;
  term.users.vectors = DenseMatrix(0, factors);
  term.users.rule = SpectralUserRule(factors);
  term.items.rule = SpectralItemRule(factors);
  term.items.resize(trainer.items());
  term.items.counts = decomposition.itemCounts;
  term.negligibleWeight = kNegligibleWeight;
  term.strength = decomposition.strength;
  co_await Pause{};
  auto& rule = term.users.ruleAs<SpectralUserRule>();
  rule.scaling = kSpectralScaling;
  rule.lenience =
      static_cast<float>(std::clamp((decomposition.dislikes - kMostlyDislikes) / kLenienceRange, 0.0, 1.0));
  shrinkSpectrum(term, decomposition, std::min(trainer.users(), trainer.items()));
  double energy = 0;
  co_await parallelSum(Ranges(trainer.items(), 32 * factors), energy, [&](int begin, int end) {
    double squares = 0;
    for (int item = begin; item < end; ++item) {
      float* const vector = term.items.vectors[item];
      term.items.scales[item] = rule.toItemVector(vector, factors, term.items.counts[item]);
      squares += dot(vector, vector, term.items.vectors.packets());
    }
    return squares;
  });
  term.signalScale = static_cast<float>(kSignalNorm / std::sqrt(energy / factors));
  term.signalGain = static_cast<float>(kSignalGain * std::sqrt(trainer.items()) / kSignalNorm);
  addCrowd(term, decomposition.shares, crowdEntries(trainer));
}

Task foldInUsers(const Trainer& trainer, FactorTerm& term) {
  term.users.resize(trainer.users());
  term.users.counts = trainer.interactions().counts();
  co_await Pause{};
  co_await foldInAll(term, term.users, trainer.interactions());
  if (trainer.userAttributes().columns == 0) co_return;
  co_await addAttributeOffsets(trainer, term, crowdEntries(trainer));
  co_await foldInAll(term, term.users, trainer.interactions(), &trainer.userAttributes());
}

}  // namespace latentrec
