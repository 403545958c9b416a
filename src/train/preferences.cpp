#include "train/preferences.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// Rises with rank, so that no count, however large, drowns the others.
Curve byRank(std::span<const float> sorted) {
  constexpr float kLowest = 0.7F;
  constexpr float kRise = 0.6F;
  constexpr size_t kPoints = 32;
  Curve curve;
  for (size_t point = 0; point <= kPoints && !sorted.empty(); ++point) {
    const float value = sorted[point * (sorted.size() - 1) / kPoints];
    if (point > 0 && value == curve.inputs.back()) continue;
    const auto [first, last] = std::equal_range(sorted.begin(), sorted.end(), value);
    const auto rank = static_cast<float>((first - sorted.begin()) + (last - sorted.begin())) / 2;
    curve.inputs.push_back(value);
    curve.outputs.push_back(kLowest + kRise * rank / static_cast<float>(sorted.size()));
  }
  return curve;
}

}  // namespace

// (weight / typical)^exponent over the weights of training, a straight line to zero below them, and the
// slower growth of a logarithm above.
Curve weightCurve(const Trainer& trainer) {
  // The exponent keeps the logarithms of the results to about this standard deviation, so that counts that
  // span many powers of ten do not drown each other, while a purchase given five times a view's weight stands
  // out.
  constexpr double kDeviation = 0.22;
  constexpr double kLeastExponent = 0.1;
  constexpr double kMostExponent = 0.5;
  constexpr int kMostSteps = 10;
  Vector weights = sortedSample(trainer.interactions().weights);
  if (weights.empty()) weights = {1};
  // A few huge weights must not decide the curve.
  weights.resize(weights.size() - weights.size() / 200);
  double mean = 0;
  double meanSquare = 0;
  for (const float weight : weights) {
    const double log = std::log(weight);
    mean += log / static_cast<double>(weights.size());
    meanSquare += log * log / static_cast<double>(weights.size());
  }
  const double deviation = std::sqrt(std::max(meanSquare - mean * mean, 1e-9));
  const double exponent = std::clamp(kDeviation / deviation, kLeastExponent, kMostExponent);

  Curve curve{{0}, {0}};
  const auto add = [&](double weight, double value) {
    curve.inputs.push_back(static_cast<float>(weight));
    curve.outputs.push_back(static_cast<float>(value));
  };
  const double span = std::log(weights.back()) - std::log(weights.front());
  const int steps = std::min(static_cast<int>(std::ceil(2 * span)), kMostSteps);
  for (int step = 0; step <= steps; ++step) {
    const double log = std::log(weights.front()) + span * step / std::max(steps, 1);
    add(std::exp(log), std::exp(exponent * (log - mean)));
  }
  const double last = curve.outputs.back();
  for (const double times : {2.0, 8.0, 64.0, 1e4, 1e12})
    add(weights.back() * times, last * (1 + exponent * std::log(times)));
  return curve;
}

Strength ratingsAsGiven(const Trainer& trainer, const RatingScale& scale, bool isNonNegative) {
  Strength strength;
  strength.ofRatedWeight = strength.ofWeight = weightCurve(trainer);
  if (scale.kind == RatingScale::Kind::thumbs) return strength;
  const auto low = static_cast<float>(trainer.scale().low);
  const auto high = static_cast<float>(trainer.scale().high);
  const float offset = ratingOffset(trainer.ratings);
  const float shift = offset != 0 ? -offset : isNonNegative ? -std::min(low, 0.0F) : 0;
  strength.ofRating = Curve::line(low, high, low + shift);
  const double mean = trainer.ratings.count > 0 ? trainer.ratings.mean : (low + high) / 2;
  const double typical = std::max(mean + shift, trainer.ratings.spread);
  for (float& output : strength.ofWeight.outputs) output *= static_cast<float>(typical);
  return strength;
}

Strength preferences(Trainer& trainer, double& dislikes) {
  // A dislike pushes away by at most kLargestPush, and by less where dislikes are common, so that together
  // they push by no more than kTotalPush for each interaction.
  constexpr double kLargestPush = 0.3;
  constexpr double kTotalPush = 0.045;
  constexpr float kAtMiddle = 0.7F;
  constexpr float kAtTop = 1.4F;
  const RatingScale scale = readRatingScale(trainer);
  const double ratedShare =
      static_cast<double>(trainer.ratings.count) / static_cast<double>(trainer.interactions().size());
  dislikes = ratedShare * scale.shareUpTo(scale.highestDislike);
  const auto push = static_cast<float>(std::min(kLargestPush, kTotalPush / std::max(dislikes, 0.01)));

  Strength strength;
  strength.ofRatedWeight = strength.ofWeight = weightCurve(trainer);
  Curve& curve = strength.ofRating;
  if (scale.kind == RatingScale::Kind::thumbs) {
    curve = {{0, scale.high}, {-push, 1}};
  } else if (scale.kind == RatingScale::Kind::opinions) {
    curve = {{scale.low, scale.highestDislike, (scale.low + scale.high) / 2, scale.high},
             {-push, -push / 2, kAtMiddle, kAtTop}};
  } else {
    curve = byRank({std::ranges::upper_bound(scale.sample, 0.0F), scale.sample.end()});
    curve.inputs.insert(curve.inputs.begin(), 0);
    curve.outputs.insert(curve.outputs.begin(), -push);
  }
  return strength;
}

Task weigh(const CsrMatrix& interactions, const Strength& strength, CsrMatrix& weighed, double& energy) {
  weighed.columns = interactions.columns;
  weighed.starts = interactions.starts;
  weighed.indices = interactions.indices;
  weighed.ratings.resize(interactions.size());
  co_await parallelSum(Ranges(interactions.starts, 100, 0), energy, [&](int begin, int end) {
    const Row entries = interactions.view(interactions.starts[begin], interactions.starts[end]);
    float* const values = weighed.ratings.data() + interactions.starts[begin];
    strength.apply(entries, values);
    double sum = 0;
    for (int at = 0; at < entries.size; ++at) sum += static_cast<double>(values[at]) * values[at];
    return sum;
  });
}

double supportedFactors(const Trainer& trainer) {
  const auto size = static_cast<double>(trainer.interactions().size());
  // A user's first few interactions tell little more than that they are a user.
  const double byHistories = 1.7 * std::sqrt(std::max(size / trainer.users() - 4, 0.0));
  // Short histories support more, unless a few items have most of them: then each factor would memorize one
  // hit.
  const double skew = typicalItemCount(trainer) / (size / trainer.items());
  const double byCatalogue = std::min(48 / skew, std::min(trainer.users(), trainer.items()) / 16.0);
  return std::clamp(std::max(byHistories, byCatalogue), 2.0, 64.0);
}

double typicalItemCount(const Trainer& trainer) {
  double squares = 0;
  for (const int count : trainer.itemCounts()) squares += static_cast<double>(count) * count;
  return squares / static_cast<double>(trainer.interactions().size());
}

}  // namespace latentrec
