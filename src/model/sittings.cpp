#include "model/sittings.hpp"

#include <algorithm>
#include <cmath>

#include "data/events.hpp"

namespace latentrec {

void Sittings::archive(Archive& archive) {
  const Archive::Group group(archive, "sittings");
  archive.number("longestSpan", longestSpan);
  archive.number("shrinkage", shrinkage);
  archive.floats("gains", gains);
  archive.require(!isUsed() || (gains.size() == kSpans && longestSpan > 0 && shrinkage > 0), "gains");
}

void ResidualSums::addDecayed(float* sums, const float* from, double gap) const {
  constexpr double kNegligible = 1e-6;
  // Near 1, expm1 keeps the digits that the powers below need, without the table that exp of a double has.
  double decay = 1.0 + std::expm1(static_cast<float>(-std::abs(gap) / sittings_->longestSpan));
  for (int span = 0; span < Sittings::kSpans && decay > kNegligible; ++span) {
    for (const int at : {span, span + Sittings::kSpans}) sums[at] += static_cast<float>(decay) * from[at];
    // The eighth power is the decay over an eighth of the span.
    for (int squarings = 0; squarings < 3; ++squarings) decay *= decay;
  }
}

void ResidualSums::reset(const Sittings& sittings, const Row& residuals) {
  sittings_ = &sittings;
  ordered_ = inTimeOrder(residuals);
  const Row row = ordered_.view();
  sums_ = DenseMatrix(2 * row.size, 2 * Sittings::kSpans);
  for (const int isBackward : {0, 1}) {
    for (int step = 0, previous = 0; step < row.size; ++step) {
      const int at = isBackward != 0 ? row.size - 1 - step : step;
      float* const sums = sums_[2 * at + isBackward];
      std::fill_n(sums, Sittings::kSpans, row.weight(at) * row.ratings[at]);
      std::fill_n(sums + Sittings::kSpans, Sittings::kSpans, row.weight(at));
      if (step > 0) addDecayed(sums, sums_[2 * previous + isBackward], row.times[at] - row.times[previous]);
      previous = at;
    }
  }
}

ResidualSums::Sums ResidualSums::at(double time) const {
  const std::vector<double>& times = ordered_.times;
  const auto next = static_cast<int>(std::upper_bound(times.begin(), times.end(), time) - times.begin());
  Sums sums{};
  if (next > 0) addDecayed(sums.data(), sums_[2 * (next - 1)], time - times[next - 1]);
  if (next < std::ssize(times)) addDecayed(sums.data(), sums_[2 * next + 1], time - times[next]);
  return sums;
}

float ResidualSums::effectAt(double time) const {
  const Sums sums = at(time);
  float effect = 0;
  for (int span = 0; span < Sittings::kSpans; ++span)
    effect += sittings_->gains[span] * sums[span] / (sums[span + Sittings::kSpans] + sittings_->shrinkage);
  return effect;
}

}  // namespace latentrec
