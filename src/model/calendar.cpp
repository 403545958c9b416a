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

Timeline::Moment Timeline::momentOf(int day) const {
  Moment moment;
  if (day == kNoDay) return moment;
  const double within = std::clamp(day, firstDay_, lastDay_);
  if (driftTerms_ > 0 && isSpline_) {
    moment.drift = static_cast<float>((within - firstDay_) / (lastDay_ - firstDay_) * (driftTerms_ - 1));
  } else if (driftTerms_ > 0) {
    const auto distance = static_cast<float>(within - meanDay_);
    moment.drift = std::copysign(std::pow(std::abs(distance), 0.4F), distance) / driftUnit_;
  }
  const auto found = std::lower_bound(days_.begin(), days_.end(), day);
  if (found != days_.end() && *found == day) moment.day = static_cast<int>(found - days_.begin());
  return moment;
}

void Timeline::termsAt(Moment moment, std::vector<Term>& terms) const {
  const int drifting = std::isnan(moment.drift) ? 0 : driftTerms_;
  terms.resize(drifting + (moment.day < 0 ? 0 : 1));
  float sum = 0;
  for (int term = 0; term < drifting; ++term) {
    terms[term] = driftTerm(
        term, isSpline_ ? std::exp(-2 * std::abs(moment.drift - static_cast<float>(term))) : moment.drift);
    sum += terms[term].weight;
  }
  for (int term = 0; term < drifting && isSpline_; ++term) terms[term].weight /= sum;
  if (moment.day >= 0) terms.back() = dayTerm(moment.day);
}

void Timeline::allTerms(std::vector<Term>& terms) const {
  terms.clear();
  for (int term = 0; term < driftTerms_; ++term) terms.push_back(driftTerm(term, 1));
  for (int day = 0; day < std::ssize(days_); ++day) terms.push_back(dayTerm(day));
}

void Timeline::add(const std::vector<Term>& terms, const Vector& values, float* factors, float& bias) {
  for (const Term& term : terms) {
    if (term.lanes() > 0) addScaled(factors, &values[term.offset], term.weight, term.lanes());
    bias += term.weight * values[term.biasOffset];
  }
}

}  // namespace latentrec
