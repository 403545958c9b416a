#include "linalg/item_comparer.hpp"

#include <cmath>

namespace latentrec {

using Kind = PairMeasure::Kind;

void ItemComparer::add(int item, float own, const Row& values) {
  // Each user adds constant + y (linear + y quadratic) to the sums.
  const bool isDifference = measure_.kind == Kind::difference;
  const Packet constant = isDifference ? Packet{1, own, 0, 0} : Packet{1, 0, own * own, 0};
  const Packet linear = {0, isDifference ? -1 : own, 0, 0};
  const Packet quadratic = {0, 0, 0, 1};
  Packet* const sums = sums_.data();
  const auto addEntry = [&](const int* index, const float* value) {
    const Packet y = splat(*value);
    sums[*index] += constant + y * (linear + y * quadratic);
  };
  const int step = (values.size + kLongestRow - 1) / kLongestRow;
  int at = step > 1 ? item % step : 0;
  const int* const indices = values.indices;
  const float* const ratings = values.ratings;
  for (const int end = step > 1 ? 0 : values.size - 3; at < end; at += 4) {
    for (int next = 0; next < 4; ++next) addEntry(indices + at + next, ratings + at + next);
  }
  for (const int end = values.size; at < end; at += step) addEntry(indices + at, ratings + at);
  if (entries_ < sums_.size()) rows_.push_back(values.touched());
  entries_ += values.size;
}

float ItemComparer::weightOf(Packet sums) const {
  const float count = std::abs(sums[0]);
  if (measure_.kind != Kind::correlation) return measure_.kind == Kind::difference ? count : sums[1];
  if (count < 3 || sums[1] <= 0) return 0;
  const double lengths = std::sqrt(static_cast<double>(sums[2]) * sums[3]) + 1e-60;
  const auto shrunk =
      static_cast<float>(std::min(sums[1] / lengths, 1.0)) * (count - 1) / (count - 1 + measure_.shrinkage);
  return shrunk * shrunk;
}

void ItemComparer::take(int item, Entries& pairs) {
  // A count is negated once its item is in `touched_`.
  touched_.resize(sums_.size() + 1);
  size_t found = 0;
  const auto visit = [&](int other) {
    const float count = sums_[other][0];
    touched_[found] = other;
    found += count > 0 ? 1 : 0;
    sums_[other][0] = -std::abs(count);
  };
  if (entries_ < sums_.size()) {
    for (const auto row : rows_) std::ranges::for_each(row, visit);
  } else {
    for (int other = 0; other < std::ssize(sums_); ++other) visit(other);
  }
  const auto touched = std::span(touched_).first(found);
  for (const int other : touched) {
    // The weight takes the place of a sum that has served.
    const float weight = sums_[other][3] = weightOf(sums_[other]);
    if (weight > 0 && (other != item || measure_.kind == Kind::product)) largest_.offer(other, weight);
  }
  for (const int other : largest_.take(measure_.neighbours)) {
    const Packet sums = sums_[other];
    pairs.indices.push_back(other);
    pairs.weights.push_back(sums[3]);
    if (measure_.kind == Kind::difference) pairs.ratings.push_back(sums[1] / -sums[0]);
    if (measure_.kind == Kind::product) pairs.ratings.push_back(-sums[0]);
  }
  for (const int other : touched) sums_[other] = Packet{};
  rows_.clear();
  entries_ = 0;
}

}  // namespace latentrec
