#pragma once

#include "train/trainer.hpp"

// What the training ratings mean, as far as their values and the `scale` option tell.
namespace latentrec {

struct RatingScale {
  enum class Kind : uint8_t {
    // There are no ratings to place others by: up to 0 is a dislike, and from `high` a like.
    thumbs,
    // Grades from `low` to `high`, of which about the lowest third are dislikes.
    opinions,
    // Plays or quantities. Any above zero shows interest.
    counts
  };

  Kind kind = Kind::thumbs;
  float low = 0;
  float high = 1;
  float highestDislike = 0;
  // Whether the ratings tell degrees of liking apart, and not only likes from dislikes.
  bool isGraded = false;
  // Evenly spaced and sorted, with strays brought back to the ends of the scale.
  Vector sample;

  double shareUpTo(float rating) const;
};

// Also records in the model whether it understands only thumbs.
RatingScale readRatingScale(Trainer& trainer);

// What a model without biases takes off every rating: nothing, unless they lie far from zero beside their
// range.
float ratingOffset(const RatingStatistics& ratings);

// About 16,000 evenly spaced values, which are enough to place a quantile to a percent. Absent ones are left
// out.
Vector sortedSample(const Vector& values);

}  // namespace latentrec
