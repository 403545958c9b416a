#pragma once

#include <algorithm>
#include <cmath>

#include "model/archive.hpp"

namespace latentrec {

// The link function, which turns a score into a rating from `low` to `high`.
struct Link {
  double low = 0;
  double high = 0;
  // The score first becomes intercept + slope · score. A slope under 1 holds back a fit that rests on little
  // evidence.
  double intercept = 0;
  double slope = 1;
  // It is then clipped to the scale, or passed through a sigmoid that has slope 1 in the middle of the scale.
  bool isSigmoid = false;

  double operator()(double score) const {
    score = intercept + slope * score;
    if (isSigmoid && high > low) {
      // A float, because the table for exp of a double would add 2 KB to the download.
      const auto exponent = static_cast<float>(4 * ((low + high) / 2 - score) / (high - low));
      score = low + (high - low) / (1.0 + std::exp(exponent));
    }
    return score >= low ? std::min(score, high) : low;
  }

  // The sigmoid's slope where it gives `rating`.
  double sigmoidSlopeAt(double rating) const {
    return high > low ? 4 * (rating - low) * (high - rating) / ((high - low) * (high - low)) : 1;
  }

  void archive(Archive& archive) {
    const Archive::Group group(archive, "link");
    archive.number("low", low);
    archive.number("high", high);
    archive.number("intercept", intercept);
    archive.number("slope", slope);
    archive.number("isSigmoid", isSigmoid);
    archive.require(low <= high, "low");
  }
};

}  // namespace latentrec
