#include "model/strength.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {

Lanes Curve::operator()(Lanes input) const {
  Lanes output = splat(inputs.empty() ? 1 : outputs[0]);
  for (size_t point = 1; point < inputs.size(); ++point) {
    const float run = inputs[point] - inputs[point - 1];
    const Lanes covered = least(greatest(input - inputs[point - 1], splat(0)), splat(run));
    if (run > 0) output += (outputs[point] - outputs[point - 1]) / run * covered;
  }
  return output;
}

void Strength::apply(const Row& row, float* strengths) const {
  eachFour(row.size, [&](int first, auto read) {
    const int count = std::min(kLaneWidth, row.size - first);
    const Lanes ratings = read(row.ratings, kAbsent);
    const Lanes weights = read(row.weights, 1);
    Lanes values = isGiven(ratings) ? ofRating(ratings) : ofWeight(weights);
    if (isWeighted) values *= weights;
    for (int at = 0; at < count && epsilon > 0; ++at) values[at] = std::log1p(values[at] / epsilon);
    if (count == kLaneWidth) {
      store(strengths + first, 0, alpha * values);
    } else {
      for (int at = 0; at < count; ++at) strengths[first + at] = alpha * values[at];
    }
  });
}

}  // namespace latentrec
