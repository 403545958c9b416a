#include "model/fold_in.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/products.hpp"
#include "model/spectral.hpp"

namespace latentrec {
namespace {

using Kind = Rule::Kind;

constexpr int kReweightingRounds = 5;

// Keeps a Newton step through the sigmoid from overshooting where the curve is flat.
constexpr double kLeastSlope = 0.25;

// Several times faster than `assign`, which the compiler leaves as a loop.
void setZeros(Vector& vector, size_t size) {
  vector.resize(size);
  if (size > 0) std::memset(vector.data(), 0, size * sizeof(float));
}

}  // namespace

FoldIn::FoldIn(const Scorer& scorer, const Side& own)
    : scorer_(scorer),
      rule_(own.rule),
      other_(scorer.opposite(own)),
      isUser_(&own == &scorer.users),
      factors_(scorer.factors()) {
  if (rule_.kind <= Kind::whole) equations_.emplace(factors_ + (rule_.isBiased ? 1 : 0));
}

FoldIn::~FoldIn() = default;

const Vector& FoldIn::solve(const Row& row, const Row& attributes, int stored) {
  for (Vector* vector : {&solution_, &ownPrior_, &sharedPrior_}) setZeros(*vector, rule_.centre.size());
  for (Vector* vector : {&weights_, &targets_}) setZeros(*vector, padded(row.size));
  timeTerms_.clear();
  constant_ = 0;
  penalized_ = 0;
  if (row.size == 0 && !rule_.emptyRow.empty()) {
    std::copy_n(rule_.emptyRow[rule_.attributes.rows()], factors_ + 1, solution_.data());
    if (!rule_.attributes.empty())
      addRows(solution_.data(), rule_.emptyRow, attributes.indices, nullptr, attributes.size);
  } else if (rule_.kind == Kind::ridge) {
    fitRatings(row, attributes, stored);
  } else if (rule_.kind == Kind::count) {
    solution_[factors_] = isUser_ ? 0 : static_cast<float>(row.size);
  } else if (rule_.kind == Kind::filled) {
    projectFilled(row);
  } else if (rule_.kind == Kind::spectral) {
    isUser_ ? projectSpectralUser(row, attributes) : projectSpectralItem(row, attributes);
  } else if (row.size == 0) {
    solution_ = rule_.centre;
  } else if (rule_.kind == Kind::average) {
    average(row);
  } else {
    scorer_.strength.apply(row, targets_.data());
    equations_ ? fitWholeRow(row) : project(row);
  }
  return solution_;
}

// Adds Σ target · z to the solution, and then applies the gain.
void FoldIn::project(const Row& row) {
  addRows(solution_.data(), other_.vectors, row.indices, targets_.data(), row.size);
  for (int factor = 0; factor < factors_; ++factor) solution_[factor] *= rule_.gain[factor];
}

void FoldIn::average(const Row& row) {
  const int lanes = other_.vectors.lanes();
  addRows(solution_.data(), other_.vectors, row.indices, nullptr, row.size);
  const float norm = std::sqrt(dot(solution_.data(), solution_.data(), lanes));
  // An item that hardly anyone has touched must not score as high as the popular ones.
  const auto count = static_cast<float>(row.size);
  const float scale = norm > 1e-18F ? rule_.length / norm * (isUser_ ? 1 : count / (count + 3)) : 0;
  std::fill(targets_.begin(), targets_.end(), scale);
  blend(solution_.data(), scale, solution_.data(), 0, lanes);
}

void FoldIn::projectFilled(const Row& row) {
  constant_ = meanRating(row, scorer_.mean);
  for (int at = 0; at < row.size; ++at) {
    if (row.isRated(at))
      targets_[at] = row.rating(at) - (isUser_ ? other_.constants[row.indices[at]] : constant_);
  }
  project(row);
  addScaled(solution_.data(), rule_.centre.data(), 1, lanesFor(factors_));
  addScaled(solution_.data(), rule_.slope.data(), constant_, lanesFor(factors_));
  solution_[factors_] = isUser_ ? constant_ - scorer_.mean : 0;
}

void FoldIn::projectSpectralUser(const Row& row, const Row& attributes) {
  const float crowd = spectral::crowdShare(row.size);
  const float lenience = rule_.lenience * spectral::maturity(row.size);
  float energy = 0;
  scorer_.strength.apply(row, targets_.data());
  for (int at = 0; at < row.size; ++at) {
    const float strength = targets_[at];
    const float interest = spectral::interest(strength);
    energy += interest * interest;
    targets_[at] = (strength + lenience * (interest - strength)) * other_.constants[row.indices[at]];
  }
  constant_ = spectral::userScale(energy);
  project(row);
  findOwnPrior({}, attributes);
  addScaled(solution_.data(), rule_.centre.data(), crowd, lanesFor(factors_));
  addScaled(solution_.data(), ownPrior_.data(), crowd / static_cast<float>(std::max(attributes.size, 1)),
            lanesFor(factors_));
}

void FoldIn::projectSpectralItem(const Row& row, const Row& attributes) {
  const float itemScale = spectral::itemScale(row.size);
  float crowd = 0;
  scorer_.strength.apply(row, targets_.data());
  for (int at = 0; at < row.size; ++at) {
    const int user = row.indices[at];
    targets_[at] =
        spectral::interest(targets_[at]) * itemScale * other_.constants[user] * other_.constants[user];
    crowd += targets_[at] * spectral::crowdShare(other_.counts[user]);
  }
  // Users' vectors hold some of the crowd's taste, which says nothing about the item.
  addScaled(solution_.data(), other_.rule.centre.data(), -crowd, lanesFor(factors_));
  project(row);
  if (row.size == 0 && attributes.size > 0) {
    findOwnPrior({}, attributes);
    addScaled(solution_.data(), ownPrior_.data(), 1 / static_cast<float>(attributes.size),
              lanesFor(factors_));
  }
  constant_ = spectral::scaleItem(solution_.data(), other_.rule.gain.data(), factors_, row.size);
}

void FoldIn::fitWholeRow(const Row& row) {
  for (int at = 0; at < row.size && rule_.kind == Kind::confidence; ++at) weights_[at] = targets_[at]++;
  penalized_ = row.size;
  solveTerms(row);
}

float FoldIn::footprintScale(const Row& row) const {
  return 1 / std::sqrt(static_cast<float>(std::max({row.size, rule_.leastCount, 1})));
}

void FoldIn::findOwnPrior(const Row& row, const Row& attributes) {
  const int lanes = other_.footprints.lanes();
  addRows(ownPrior_.data(), other_.footprints, row.indices, nullptr, row.size);
  const auto missing = static_cast<float>(std::max(rule_.leastCount - row.size, 0));
  blend(ownPrior_.data(), footprintScale(row), rule_.padding.data(), missing * footprintScale(row), lanes);
  if (!rule_.attributes.empty())
    addRows(ownPrior_.data(), rule_.attributes, attributes.indices, nullptr, attributes.size);
}

float FoldIn::fitted(int index) const {
  return solution_[factors_] + dot(solution_.data(), other_.vectors[index], other_.vectors.lanes());
}

// Sets the weights, and as targets what the mean and the other side's biases leave of the ratings.
void FoldIn::findResiduals(const Row& row) {
  const float* const biases = other_.biases.data();
  const Lanes cap = splat(scorer_.link.cap);
  const Lanes mean = splat(scorer_.mean);
  float* const weights = weights_.data();
  float* const targets = targets_.data();
  eachFour(row.size, [&](int first, auto read) {
    const auto biasAt = [&](int place) { return biases[row.indices[std::min(first + place, row.size - 1)]]; };
    const Lanes ratings = read(row.ratings, kAbsent);
    const Lanes known = mean + Lanes{biasAt(0), biasAt(1), biasAt(2), biasAt(3)};
    store(weights + first, 0, isGiven(ratings) ? read(row.weights, 1) : splat(0));
    store(targets + first, 0, isGiven(ratings) ? least(ratings, cap) - known : splat(0));
  });
}

// One step of Newton's method through the sigmoid, or of reweighting for Huber loss, from the last solution.
void FoldIn::reweight(const Row& row) {
  const Link& link = scorer_.link;
  for (int at = 0; at < row.size; ++at) {
    if (!row.isRated(at)) continue;
    const float own = fitted(row.indices[at]);
    if (link.shape == Link::Shape::sigmoid) {
      const double predicted = link(std::min(row.rating(at), link.cap) - targets_[at] + own);
      const double slope = std::max(link.slopeAt(predicted), kLeastSlope);
      targets_[at] = own + static_cast<float>((row.rating(at) - predicted) / slope);
      weights_[at] *= static_cast<float>(slope);
    } else {
      weights_[at] *= rule_.huberThreshold / std::max(std::abs(targets_[at] - own), rule_.huberThreshold);
    }
  }
}

void FoldIn::fitRatings(const Row& row, const Row& attributes, int stored) {
  const int lanes = lanesFor(factors_ + 1);
  findOwnPrior(row, attributes);
  sharedPrior_ = rule_.centre;
  const int count = std::max({std::min(row.size, rule_.mostCount), rule_.leastCount, 1});
  addScaled(sharedPrior_.data(), rule_.slope.data(), std::log(static_cast<float>(count)), lanes);
  Integers rated{};
  eachFour(row.size, [&](int /*first*/, auto read) { rated -= isGiven(read(row.ratings, kAbsent)); });
  penalized_ = rated[0] + rated[1] + rated[2] + rated[3];
  if (penalized_ == 0) {
    solution_ = ownPrior_;
    return addScaled(solution_.data(), sharedPrior_.data(), 1, lanes);
  }

  const Calendar& calendar = scorer_.calendar;
  const Timeline timeline(calendar, factors_, isUser_ ? row : Row{});
  const bool hasBins = isUser_ && calendar.isUsed();
  const bool reweights = scorer_.link.shape == Link::Shape::sigmoid || rule_.huberThreshold > 0;
  const bool hasStart = reweights && stored >= 0;
  if (hasStart) scorer_.opposite(other_).read(stored, solution_);
  timeTerms_.assign(timeline.size(), 0);
  // What the user's own time terms account for, per entry.
  Vector timeParts(timeTerms_.empty() ? 0 : row.size);

  const int rounds = (reweights && !hasStart) || !timeParts.empty() ? kReweightingRounds : 1;
  for (int round = 0; round < rounds; ++round) {
    findResiduals(row);
    for (int at = 0; at < row.size && hasBins; ++at) {
      if (!timeParts.empty()) targets_[at] -= timeParts[at];
      if (dayOf(row.time(at)) != kNoDay)
        targets_[at] -= calendar.binBiases[row.indices[at]][calendar.binOf(dayOf(row.time(at)))];
    }
    if (reweights && (round > 0 || hasStart)) reweight(row);
    for (int at = 0; at < row.size; at += kLaneWidth)
      store(&targets_[at], 0, load(&weights_[at]) * load(&targets_[at]));
    solveTerms(row);
    if (!timeParts.empty() && round + 1 < rounds) fitTimeTerms(row, timeline, timeParts);
  }
}

void FoldIn::solveTerms(const Row& row) {
  equations_->reset(rule_.gram);
  equations_->add(other_.vectors, row.indices, weights_.data(), targets_.data(), row.size);
  for (int unknown = 0; unknown < factors_ + (rule_.isBiased ? 1 : 0); ++unknown) {
    const float penalty =
        rule_.penalty[unknown] + static_cast<float>(penalized_) * rule_.penaltyPerEntry[unknown];
    equations_->addPenalty(unknown, penalty,
                           penalty * ownPrior_[unknown] + rule_.penalty[unknown] * sharedPrior_[unknown]);
  }
  if (rule_.noise > 0) addUncertainty(row);
  if (rule_.isNonNegative) {
    equations_->solveNonNegative(solution_.data());
  } else {
    equations_->solve(solution_.data());
  }
}

// Without this, a row would lean on factors that were themselves fitted to its few ratings.
void FoldIn::addUncertainty(const Row& row) {
  const Rule& theirs = other_.rule;
  Vector variances(other_.vectors.stride());
  for (int at = 0; at < row.size; ++at) {
    const auto count = static_cast<float>(other_.counts[row.indices[at]]);
    for (int lane = 0; lane < other_.vectors.lanes(); ++lane) {
      const Lanes precision = load(theirs.penalty.data(), lane) + count * load(theirs.gain.data(), lane);
      store(variances.data(), lane, load(variances.data(), lane) + weights_[at] * rule_.noise / precision);
    }
  }
  for (int factor = 0; factor < factors_; ++factor) equations_->addPenalty(factor, variances[factor], 0);
}

// One step on the biases of the drift terms, then one on those of the days, against what the rest leaves
// unexplained. The terms' factors stay zero: one history is too little to place them.
void FoldIn::fitTimeTerms(const Row& row, const Timeline& timeline, Vector& timeParts) {
  const Calendar& calendar = scorer_.calendar;
  Vector residuals(row.size);
  for (int at = 0; at < row.size; ++at) {
    if (row.isRated(at)) residuals[at] = targets_[at] / weights_[at] - fitted(row.indices[at]);
  }
  std::vector<Timeline::Term> terms;
  for (const bool isDaily : {false, true}) {
    const auto eachTerm = [&](auto visit) {
      for (int at = 0; at < row.size; ++at) {
        timeline.termsOn(row.isRated(at) ? dayOf(row.time(at)) : kNoDay, terms);
        for (const Timeline::Term& term : terms) {
          if (term.isDaily == isDaily) visit(at, term);
        }
      }
    };
    Vector steps(timeTerms_.size());
    Vector curvatures(timeTerms_.size());
    eachTerm([&](int at, const Timeline::Term& term) {
      steps[term.biasOffset] += weights_[at] * term.weight * residuals[at];
      // A spline's terms overlap and sum to one, so this larger curvature keeps their joint step from
      // overshooting.
      const bool overlaps = calendar.drift == Calendar::Drift::spline;
      curvatures[term.biasOffset] += weights_[at] * term.weight * (overlaps ? 1 : term.weight);
    });
    const float penalty = isDaily ? calendar.dayPenalty : calendar.driftPenalty;
    for (size_t at = 0; at < steps.size(); ++at) {
      if (curvatures[at] > 0)
        timeTerms_[at] += steps[at] = (steps[at] - penalty * timeTerms_[at]) / (curvatures[at] + penalty);
    }
    eachTerm([&](int at, const Timeline::Term& term) {
      residuals[at] -= term.weight * steps[term.biasOffset];
      timeParts[at] += term.weight * steps[term.biasOffset];
    });
  }
}

// The solution is linear in the targets and the footprints, so one solve against the target row splits its
// score.
Vector FoldIn::contributions(const Row& row, int target) const {
  Vector direction;
  other_.read(target, direction);
  direction[factors_] = rule_.isBiased ? 1 : 0;
  Vector priorDirection = direction;
  if (!equations_) {
    for (int factor = 0; factor < factors_ && rule_.kind != Kind::average; ++factor)
      direction[factor] *= rule_.gain[factor];
  } else if (penalized_ > 0) {
    equations_->divide(direction.data());
    for (int unknown = 0; unknown <= factors_; ++unknown) {
      priorDirection[unknown] =
          direction[unknown] *
          (rule_.penalty[unknown] + static_cast<float>(penalized_) * rule_.penaltyPerEntry[unknown]);
    }
  }
  Vector result(row.size);
  for (int at = 0; at < row.size; ++at) {
    const int index = row.indices[at];
    result[at] = targets_[at] *
                 (direction[factors_] + dot(direction.data(), other_.vectors[index], other_.vectors.lanes()));
    result[at] +=
        dot(priorDirection.data(), other_.footprints[index], other_.footprints.lanes()) * footprintScale(row);
  }
  return result;
}

}  // namespace latentrec
