#include "model/calendar.hpp"

#include <numeric>

#include "data/sort.hpp"

namespace latentrec {

Timeline::Timeline(const Calendar& calendar, int factors, const Row& history)
    : isSpline_(calendar.drift == Calendar::Drift::spline),
      driftUnit_(calendar.driftUnit),
      driftSize_(1 + (calendar.factorsDrift ? padded(factors) : 0)),
      daySize_(1 + (calendar.daily == Calendar::Daily::factors ? padded(factors) : 0)) {
  for (int at = 0; at < history.size && calendar.isUsed(); ++at) {
    if (history.isRated(at) && dayOf(history.time(at)) != kNoDay) days_.push_back(dayOf(history.time(at)));
  }
  if (days_.empty()) return;
  const auto dated = static_cast<double>(days_.size());
  meanDay_ = std::accumulate(days_.begin(), days_.end(), 0.0) / dated;
  sortAll(days_);
  firstDay_ = days_.front();
  lastDay_ = days_.back();
  if (calendar.drift != Calendar::Drift::none && lastDay_ > firstDay_) {
    driftTerms_ = isSpline_ ? std::max(2, static_cast<int>(std::lround(std::pow(dated, 0.25)))) : 1;
  }
  days_.erase(
      calendar.daily == Calendar::Daily::none ? days_.begin() : std::unique(days_.begin(), days_.end()),
      days_.end());
}

void Timeline::termsOn(int day, std::vector<Term>& terms) const {
  terms.clear();
  if (day == kNoDay) return;
  const double within = std::clamp(day, firstDay_, lastDay_);
  float sum = 0;
  for (int term = 0; term < driftTerms_; ++term) {
    float weight = 0;
    if (isSpline_) {
      const double position = (within - firstDay_) / (lastDay_ - firstDay_) * (driftTerms_ - 1);
      sum += weight = std::exp(-2 * static_cast<float>(std::abs(position - term)));
    } else {
      const auto distance = static_cast<float>(within - meanDay_);
      weight = std::copysign(std::pow(std::abs(distance), 0.4F), distance) / driftUnit_;
    }
    terms.push_back(driftTerm(term, weight));
  }
  if (isSpline_) {
    for (Term& term : terms) term.weight /= sum;
  }
  const auto found = std::lower_bound(days_.begin(), days_.end(), day);
  if (found != days_.end() && *found == day)
    terms.push_back(dayTerm(static_cast<int>(found - days_.begin())));
}

void Timeline::allTerms(std::vector<Term>& terms) const {
  terms.clear();
  for (int term = 0; term < driftTerms_; ++term) terms.push_back(driftTerm(term, 1));
  for (int day = 0; day < std::ssize(days_); ++day) terms.push_back(dayTerm(day));
}

void Timeline::add(const std::vector<Term>& terms, const Vector& values, float* factors, float& bias) {
  for (const Term& term : terms) {
    addScaled(factors, &values[term.offset], term.weight, lanesFor(term.biasOffset - term.offset));
    bias += term.weight * values[term.biasOffset];
  }
}

}  // namespace latentrec
