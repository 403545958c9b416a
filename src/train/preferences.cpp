#include "train/preferences.hpp"

#include <algorithm>
#include <cmath>

#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// Enough to place a quantile to about a percent.
constexpr size_t kSampleSize = 1 << 14;

// An evenly spaced, sorted sample of the ratings, or of the weights of the unrated interactions.
Vector sample(const Trainer& trainer, bool ofRatings) {
  const Row all = trainer.interactions().view();
  const size_t count = ofRatings ? trainer.ratings.count : all.size - trainer.ratings.count;
  Vector values;
  size_t credit = 0;
  for (int at = 0; at < all.size && count > 0; ++at) {
    if (all.isRated(at) != ofRatings) continue;
    credit += kSampleSize;
    if (credit < count) continue;
    credit %= count;
    values.push_back(ofRatings ? all.rating(at) : all.weight(at));
  }
  std::ranges::sort(values);
  return values;
}

// Rises with rank, so that no count, however large, drowns the others.
Curve byRank(const Vector& sorted) {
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

Strength ratingsAsGiven(const Trainer& trainer, bool isNonNegative) {
  Strength strength;
  strength.ofWeight = byRank(sample(trainer, false));
  if (trainer.ratings.count == 0) return strength;
  const auto low = static_cast<float>(trainer.scale().low);
  const float shift = isNonNegative ? -std::min(low, 0.0F) : 0;
  strength.ofRating = Curve::line(low, static_cast<float>(trainer.scale().high), low + shift);
  if (strength.ofWeight.inputs.empty()) strength.ofWeight = {{1}, {1}};
  const double typical = std::max(trainer.ratings.mean + shift, trainer.ratings.spread);
  for (float& output : strength.ofWeight.outputs) output *= static_cast<float>(typical);
  return strength;
}

Strength preferences(const Trainer& trainer, double& dislikes) {
  Strength strength;
  strength.ofWeight = byRank(sample(trainer, false));
  const Vector ratings = sample(trainer, true);
  // Data with only fours and fives holds no dislikes, unless its scale says so.
  const bool hasScale = trainer.options.isGiven("scale.min");
  const auto low = static_cast<float>(hasScale ? trainer.scale().low : std::min(trainer.scale().low, 1.0));
  const float range = static_cast<float>(trainer.scale().high) - low;
  dislikes = 0;
  if (range <= 0 || (ratings.empty() && !hasScale)) return strength;

  const auto shareBelow = [&](float rating) {
    return static_cast<double>(std::lower_bound(ratings.begin(), ratings.end(), rating) - ratings.begin()) /
           static_cast<double>(std::max<size_t>(ratings.size(), 1));
  };
  // Ratings are really counts if their mean is near the bottom of their range, as plays are, or if many are 1
  // and the next most are 2, as quantities are.
  constexpr double kNearBottom = 0.2;
  constexpr double kManyOnes = 0.45;
  const bool hasThreeValues = !ratings.empty() && shareBelow(trainer.ratings.high) >
                                                      shareBelow(std::nextafter(trainer.ratings.low, 1e30F));
  const double twos = shareBelow(2.5F) - shareBelow(1.5F);
  const bool fallsFromOne = !hasScale && trainer.ratings.low == 1 && shareBelow(1.5F) > kManyOnes &&
                            twos > (1 - shareBelow(1.5F)) / 3;
  if (fallsFromOne || (hasThreeValues && trainer.ratings.mean < low + kNearBottom * range)) {
    strength.ofRating = byRank(ratings);
    return strength;
  }
  // A dislike is in this lowest part of the scale. It pushes away by at most kLargestPush, and by less where
  // dislikes are common, so that together they push by no more than kTotalPush for each rating.
  constexpr float kDislikedPart = 0.4F;
  constexpr double kLargestPush = 0.3;
  constexpr double kTotalPush = 0.045;
  dislikes = shareBelow(low + kDislikedPart * range);
  const auto push = static_cast<float>(std::min(kLargestPush, kTotalPush / std::max(dislikes, 0.01)));
  strength.ofRating = {{low, low + 0.35F * range, low + 0.5F * range, low + range},
                       {-push, -push / 2, 0.7F, 1.4F}};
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
