#pragma once

#include <vector>

#include "data/csr_matrix.hpp"
#include "linalg/kernels.hpp"
#include "model/archive.hpp"

namespace latentrec {

// A piecewise-linear function that is level beyond its first and last points. Without points it is 1.
struct Curve {
  std::vector<float> inputs;
  std::vector<float> outputs;

  // A straight line of slope 1 from (low, start) to an input of `high`.
  static Curve line(float low, float high, float start) {
    return {{low, high}, {start, start + (high - low)}};
  }

  // Maps four inputs at once. Curves have few points, and a search would mispredict on nearly every rating.
  Packet operator()(Packet input) const;

  void archive(Archive& archive, const char* name);
};

// What an interaction counts for in a model that ranks.
struct Strength {
  Curve ofRating;
  // For unrated interactions.
  Curve ofWeight;
  // What a rating's value is multiplied by, for its weight.
  Curve ofRatedWeight;
  // Whether the value is then multiplied by the weight itself.
  bool isWeighted = false;
  // The result is alpha · value, or alpha · log(1 + value / epsilon) where epsilon is above zero.
  float alpha = 1;
  float epsilon = 0;

  // Ratings up to this are dislikes. A rule that cannot take a negative strength leaves them out.
  float highestDislike = -1e30F;

  // Writes one strength for each entry of `row`.
  void apply(const Row& row, float* strengths) const;

  void archive(Archive& archive);
};

}  // namespace latentrec
