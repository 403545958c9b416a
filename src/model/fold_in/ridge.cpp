#include "model/fold_in/ridge.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/products.hpp"
#include "model/terms/factors.hpp"
#include "model/weights.hpp"

namespace latentrec {
namespace {

// Bounds the work that a damaged file can ask for.
constexpr int kMostRounds = 100;

class RidgeFoldIn final : public FoldIn {
 public:
  RidgeFoldIn(const RidgeRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own),
        rule_(rule),
        unknowns_(factors_ + (rule.isBiased ? 1 : 0)),
        equations_(unknowns_) {}

 private:
  Vector contributionsOfFit(const Row& row, int target) const override;
  void fit(const Row& row, const Row& attributes, int stored) override;
  void applyOperator(Vector& direction) const override;

  float implicitScale(const Row& row) const {
    return 1 / std::sqrt(static_cast<float>(std::max({row.size, rule_.leastCount, 1})));
  }

  // The user's, or the item's, own part of a prediction against row `index` of the other side.
  float fitted(int index) const {
    return result_.solution[factors_] +
           dot(result_.solution.data(), other_.vectors[index], other_.vectors.packets());
  }

  void findPrior(const Row& row, const Row& attributes);
  void fitRatings(const Row& row, const Timeline& timeline, int stored);
  void findResiduals(const Row& row);
  void reweight(const Row& row);
  void solveEquations(const Row& row);
  void addUncertainty(const Row& row);

  const RidgeRule& rule_;
  const int unknowns_;
  NormalEquations equations_;
  // Each entry adds weight · z zᵀ and target · z to the normal equations.
  Vector weights_;
  int ratings_ = 0;
  Vector ownPrior_;
  Vector sharedPrior_;
};

void RidgeFoldIn::fit(const Row& row, const Row& attributes, int stored) {
  Vector& solution = result_.solution;
  // Scorers and saved files lay time effects out by the whole history.
  const Timeline timeline(term_.calendar, factors_, isUser_ ? given_ : Row{});
  result_.timeEffects.assign(timeline.size(), 0);
  IntPacket rated{};
  eachFour(row.size, [&](int /*first*/, auto read) { rated -= isGiven(read(row.ratings, kAbsent)); });
  ratings_ = rated[0] + rated[1] + rated[2] + rated[3];
  if (row.size == 0 && rule_.hasColdStart) {
    solution = rule_.coldStartMean;
    return addRows(solution.data(), rule_.coldStartWeights, attributes.indices, nullptr,
                   learned(attributes, rule_.coldStartWeights).size);
  }
  findPrior(row, attributes);
  if (ratings_ > 0) return fitRatings(row, timeline, stored);
  solution = ownPrior_;
  axpy(solution.data(), sharedPrior_.data(), 1, packetsFor(factors_ + 1));
}

void RidgeFoldIn::findPrior(const Row& row, const Row& attributes) {
  setZeros(ownPrior_, rule_.centre.size());
  addRows(ownPrior_.data(), other_.implicitFactors, row.indices, nullptr, row.size);
  const auto missing = static_cast<float>(std::max(rule_.leastCount - row.size, 0));
  axpby(ownPrior_.data(), implicitScale(row), rule_.meanImplicitFactors.data(), missing * implicitScale(row),
        other_.implicitFactors.packets());
  addRows(ownPrior_.data(), rule_.attributeWeights, attributes.indices, nullptr,
          learned(attributes, rule_.attributeWeights).size);

  sharedPrior_ = rule_.centre;
  const int count = std::max({std::min(row.size, rule_.mostCount), rule_.leastCount, 1});
  axpy(sharedPrior_.data(), rule_.slope.data(), std::log(static_cast<float>(count)),
       packetsFor(factors_ + 1));
}

void RidgeFoldIn::fitRatings(const Row& row, const Timeline& timeline, int stored) {
  const Calendar& calendar = term_.calendar;
  const bool hasBins = isUser_ && calendar.isUsed();
  const bool reweights = rule_.link.isSigmoid || rule_.huberThreshold > 0;
  const bool hasStart = reweights && stored >= 0;
  if (hasStart) term_.opposite(other_).read(stored, result_.solution);
  // How much of each rating the user's own time effects explain.
  Vector explained(timeline.size() == 0 ? 0 : row.size);
  weights_.resize(targets_.size());

  const int rounds = (reweights && !hasStart) || !explained.empty() ? rule_.rounds : 1;
  for (int round = 0; round < rounds; ++round) {
    findResiduals(row);
    for (int at = 0; at < row.size && hasBins; ++at) {
      if (!explained.empty()) targets_[at] -= explained[at];
      if (const int day = dayOf(row.time(at)); day != kNoDay)
        targets_[at] -= calendar.binBiases[row.indices[at]][calendar.binOf(day)];
    }
    if (reweights && (round > 0 || hasStart)) reweight(row);
    for (int at = 0; at < row.size; at += kPacketSize)
      store(&targets_[at], 0, load(&weights_[at]) * load(&targets_[at]));
    solveEquations(row);
    if (explained.empty() || round + 1 == rounds) continue;
    Vector residuals(row.size);
    for (int at = 0; at < row.size; ++at) {
      if (row.isRated(at)) residuals[at] = targets_[at] / weights_[at] - fitted(row.indices[at]);
    }
    timeline.fitBiases(row, weights_, std::move(residuals), result_.timeEffects, explained);
  }
}

// target = rating − mean − the other side's bias. An unrated entry gets no weight.
void RidgeFoldIn::findResiduals(const Row& row) {
  const float* const biases = other_.biases.data();
  const Packet highest = splat(rule_.highestRating);
  const Packet mean = splat(term_.mean);
  const float heavy = rule_.heavyWeight;
  float* const weights = weights_.data();
  float* const targets = targets_.data();
  eachFour(row.size, [&](int first, auto read) {
    const auto biasAt = [&](int place) __attribute__((always_inline)) {
      return biases[row.indices[std::min(first + place, row.size - 1)]];
    };
    const Packet ratings = read(row.ratings, kAbsent);
    const Packet known = mean + Packet{biasAt(0), biasAt(1), biasAt(2), biasAt(3)};
    store(weights + first, 0, isGiven(ratings) ? softened(read(row.weights, 1), heavy) : splat(0));
    store(targets + first, 0, isGiven(ratings) ? least(ratings, highest) - known : splat(0));
  });
}

// One step of Newton's method through the sigmoid, or of reweighting for Huber loss, from the last solution.
void RidgeFoldIn::reweight(const Row& row) {
  for (int at = 0; at < row.size; ++at) {
    if (!row.isRated(at)) continue;
    const float own = fitted(row.indices[at]);
    if (rule_.link.isSigmoid) {
      const double predicted = rule_.link(std::min(row.rating(at), rule_.highestRating) - targets_[at] + own);
      const double slope = std::max(rule_.link.sigmoidSlopeAt(predicted), rule_.leastSlope);
      targets_[at] = own + static_cast<float>((row.rating(at) - predicted) / slope);
      weights_[at] *= static_cast<float>(slope);
    } else {
      weights_[at] *= rule_.huberThreshold / std::max(std::abs(targets_[at] - own), rule_.huberThreshold);
    }
  }
}

void RidgeFoldIn::solveEquations(const Row& row) {
  equations_.reset({});
  equations_.add(other_.vectors, row.indices, weights_.data(), targets_.data(), row.size);
  for (int unknown = 0; unknown < unknowns_; ++unknown) {
    const float penalty = rule_.penalty.of(unknown, ratings_);
    equations_.addPenalty(
        unknown, penalty,
        penalty * ownPrior_[unknown] + rule_.penalty.perRow[unknown] * sharedPrior_[unknown]);
  }
  if (rule_.noise > 0) addUncertainty(row);
  if (rule_.isNonNegative) return equations_.solveNonNegative(result_.solution.data());
  equations_.solve(result_.solution.data());
}

// Adds the variances of the other side's factors to the diagonal. Without them, a row would lean on factors
// that were themselves fitted to its few ratings.
void RidgeFoldIn::addUncertainty(const Row& row) {
  const auto& theirs = other_.ruleAs<RidgeRule>();
  Vector variances(other_.vectors.stride());
  for (int at = 0; at < row.size; ++at) {
    const auto count = static_cast<float>(other_.counts[row.indices[at]]);
    for (int packet = 0; packet < other_.vectors.packets(); ++packet) {
      const Packet precision =
          load(theirs.penalty.perRow.data(), packet) + count * load(theirs.precisionPerEntry.data(), packet);
      store(variances.data(), packet,
            load(variances.data(), packet) + weights_[at] * rule_.noise / precision);
    }
  }
  for (int factor = 0; factor < factors_; ++factor) equations_.addPenalty(factor, variances[factor], 0);
}

void RidgeFoldIn::applyOperator(Vector& direction) const {
  direction[factors_] = rule_.isBiased ? 1 : 0;
  if (ratings_ > 0) equations_.applyInverse(direction.data());
}

// An entry also counts through its implicit factors, which move the prior mean that the penalty pulls toward.
Vector RidgeFoldIn::contributionsOfFit(const Row& row, int target) const {
  Vector result = FoldIn::contributionsOfFit(row, target);
  Vector direction;
  other_.read(target, direction);
  applyOperator(direction);
  for (int unknown = 0; unknown <= factors_ && ratings_ > 0; ++unknown)
    direction[unknown] *= rule_.penalty.of(unknown, ratings_);
  const DenseMatrix& implicit = other_.implicitFactors;
  for (int at = 0; at < row.size; ++at)
    result[at] += dot(direction.data(), implicit[row.indices[at]], implicit.packets()) * implicitScale(row);
  return result;
}

}  // namespace

void RidgeRule::archive(Archive& archive, const RuleShape& shape) {
  const int size = shape.rowSize();
  archive.number("isBiased", isBiased);
  archive.number("isNonNegative", isNonNegative);
  penalty.archive(archive, shape);
  archive.floats("centre", centre, size);
  archive.floats("slope", slope, size);
  archive.matrix("attributeWeights", attributeWeights, Archive::kAnySize, shape.factors + 1);
  archive.number("leastCount", leastCount);
  archive.number("mostCount", mostCount);
  archive.floats("meanImplicitFactors", meanImplicitFactors, size);
  archive.number("hasColdStart", hasColdStart);
  archive.floats("coldStartMean", coldStartMean, size);
  archive.matrix("coldStartWeights", coldStartWeights, Archive::kAnySize, shape.factors + 1);
  archive.number("highestRating", highestRating);
  archive.number("heavyWeight", heavyWeight);
  archive.require(heavyWeight > 0, "heavyWeight");
  archive.number("huberThreshold", huberThreshold);
  link.archive(archive);
  archive.number("leastSlope", leastSlope);
  archive.number("rounds", rounds);
  archive.require(rounds >= 1 && rounds <= kMostRounds, "rounds");
  archive.number("noise", noise);
  archive.floats("precisionPerEntry", precisionPerEntry, size);
}

std::unique_ptr<FoldIn> RidgeRule::solver(const FactorTerm& term, const Side& own) const {
  return std::make_unique<RidgeFoldIn>(*this, term, own);
}

}  // namespace latentrec
