#include "train/rating_scale.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {
namespace {

using Kind = RatingScale::Kind;

constexpr float kDislikedPart = 0.35F;

// A stray, such as a 99 that stands for "no answer", is one of the few most extreme ratings, and lies further
// from the others than half of their range. It is clamped to the last rating that is not one.
void clampStrays(Vector& sorted) {
  constexpr size_t kRatingsPerStray = 500;
  constexpr size_t kFewestRatings = 50;
  if (sorted.size() < kFewestRatings) return;
  const size_t strays = std::max<size_t>(sorted.size() / kRatingsPerStray, 1);
  const float low = sorted[strays];
  const float high = sorted[sorted.size() - 1 - strays];
  if (low == high) return;
  const float lowest = *std::ranges::lower_bound(sorted, low - (high - low) / 2);
  const float highest = *(std::ranges::upper_bound(sorted, high + (high - low) / 2) - 1);
  for (float& rating : sorted) rating = std::clamp(rating, lowest, highest);
}

// Counts have a mean near the bottom of their range, as plays do, or are mostly 1 and then 2, as quantities
// are.
bool looksLikeCounts(const RatingScale& scale, bool isScaleGiven) {
  constexpr double kNearBottom = 0.2;
  // Ones and twos alone are thumbs down and up, unless clearly more of them are ones.
  const double manyOnes = scale.isGraded ? 0.45 : 0.6;
  const Vector& sample = scale.sample;
  double mean = 0;
  for (const float rating : sample) mean += rating / static_cast<double>(sample.size());
  const double ones = scale.shareUpTo(1);
  const double twos = scale.shareUpTo(2) - ones;
  const bool fallsFromOne = !isScaleGiven && sample.front() == 1 && ones > manyOnes && twos > (1 - ones) / 3;
  return fallsFromOne ||
         (scale.isGraded && scale.low >= 0 && mean < scale.low + kNearBottom * (scale.high - scale.low));
}

}  // namespace

double RatingScale::shareUpTo(float rating) const {
  return static_cast<double>(std::ranges::upper_bound(sample, rating) - sample.begin()) /
         static_cast<double>(std::max<size_t>(sample.size(), 1));
}

RatingScale readRatingScale(Trainer& trainer) {
  RatingScale scale{.sample = sortedSample(trainer.rated().ratings)};
  clampStrays(scale.sample);
  const Vector& sample = scale.sample;
  const bool isGiven = trainer.options.isGiven("scale.min");
  trainer.model.hasOnlyThumbs = sample.empty() && !isGiven;
  if (isGiven) {
    scale.low = static_cast<float>(trainer.scale().low);
    scale.high = static_cast<float>(trainer.scale().high);
  } else {
    const bool hasClicks = trainer.ratings.count < trainer.interactions().size();
    if (sample.empty() || (sample.back() <= 0 && (hasClicks || sample.front() == sample.back())))
      return scale;
    // Data with only fours and fives holds no dislikes.
    scale.low = ratingOffset(trainer.ratings) > 0 ? sample.front() : std::min(sample.front(), 1.0F);
    scale.high = sample.back();
    if (scale.low == scale.high) {
      scale.low = 0;
      return scale;
    }
  }
  scale.isGraded = !sample.empty() && *std::ranges::upper_bound(sample.begin(), sample.end() - 1,
                                                                sample.front()) < sample.back();
  scale.kind = !sample.empty() && looksLikeCounts(scale, isGiven) ? Kind::counts : Kind::opinions;
  if (scale.kind == Kind::opinions)
    scale.highestDislike = scale.low + kDislikedPart * (scale.high - scale.low);
  return scale;
}

// The lowest rating becomes a quarter of the range, as 1 is of five stars.
float ratingOffset(const RatingStatistics& ratings) {
  constexpr float kFar = 10;
  const float range = ratings.high - ratings.low;
  const bool isFar = std::max(ratings.low, -ratings.high) > std::max(kFar * range, kFar);
  return isFar && range > 0 ? ratings.low - range / 4 : 0;
}

Vector sortedSample(const Vector& values) {
  constexpr size_t kSize = 1 << 14;
  const size_t count = std::min(values.size(), kSize);
  Vector sample;
  for (size_t at = 0; at < count; ++at) sample.push_back(values[uint64_t{at} * values.size() / count]);
  std::erase_if(sample, [](float value) { return std::isnan(value); });
  std::ranges::sort(sample);
  return sample;
}

}  // namespace latentrec
