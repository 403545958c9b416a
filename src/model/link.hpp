#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

namespace latentrec {

// How a score becomes a rating inside the scale.
struct Link {
  enum class Shape : uint8_t { straight, sigmoid, last = sigmoid };

  Shape shape = Shape::straight;
  double low = 0;
  double high = 0;
  // The score is first mapped to intercept + trust · score, which holds back a fit that rests on little
  // evidence.
  double intercept = 0;
  double trust = 1;
  // Ratings above this count as this when they are fitted, so that a few huge counts do not decide the fit.
  float cap = 1e30F;

  // The sigmoid has slope 1 in the middle of the scale.
  double operator()(double score) const {
    score = intercept + trust * score;
    if (shape == Shape::sigmoid && high > low) {
      score = low + (high - low) / (1 + std::exp(4 * ((low + high) / 2 - score) / (high - low)));
    }
    return score >= low ? std::min(score, high) : low;
  }

  // The sigmoid's slope where it gives `rating`.
  double slopeAt(double rating) const {
    return high > low ? 4 * (rating - low) * (high - rating) / ((high - low) * (high - low)) : 1;
  }
};

}  // namespace latentrec
