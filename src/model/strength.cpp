#include "model/strength.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {

Packet Curve::operator()(Packet input) const {
  Packet output = splat(inputs.empty() ? 1 : outputs[0]);
  for (size_t point = 1; point < inputs.size(); ++point) {
    const float run = inputs[point] - inputs[point - 1];
    const Packet covered = least(greatest(input - inputs[point - 1], splat(0)), splat(run));
    if (run > 0) output += (outputs[point] - outputs[point - 1]) / run * covered;
  }
  return output;
}

void Curve::archive(Archive& archive, const char* name) {
  const Archive::Group group(archive, name);
  archive.floats("inputs", inputs);
  archive.floats("outputs", outputs);
  archive.require(inputs.size() == outputs.size() && std::is_sorted(inputs.begin(), inputs.end()), "inputs");
}

void Strength::archive(Archive& archive) {
  const Archive::Group group(archive, "strength");
  ofRating.archive(archive, "ofRating");
  ofWeight.archive(archive, "ofWeight");
  ofRatedWeight.archive(archive, "ofRatedWeight");
  archive.number("highestDislike", highestDislike);
  archive.number("isWeighted", isWeighted);
  archive.number("alpha", alpha);
  archive.number("epsilon", epsilon);
}

void Strength::apply(const Row& row, float* strengths) const {
  // Most rows have no weights, and a curve of weights has many points.
  const Packet unratedValue = ofWeight(splat(1));
  const Packet ratedFactor = ofRatedWeight(splat(1));
  eachFour(row.size, [&](int first, auto read) {
    const int count = std::min(kPacketSize, row.size - first);
    const Packet ratings = read(row.ratings, kAbsent);
    const Packet weights = read(row.weights, 1);
    const bool hasWeights = isAny(weights != 1);
    Packet values = hasWeights ? ofWeight(weights) : unratedValue;
    if (isAny(isGiven(ratings)))
      values =
          isGiven(ratings) ? ofRating(ratings) * (hasWeights ? ofRatedWeight(weights) : ratedFactor) : values;
    if (isWeighted) values *= weights;
    for (int at = 0; at < count && epsilon > 0; ++at) values[at] = std::log1p(values[at] / epsilon);
    if (count == kPacketSize) {
      store(strengths + first, 0, alpha * values);
    } else {
      for (int at = 0; at < count; ++at) strengths[first + at] = alpha * values[at];
    }
  });
}

}  // namespace latentrec
