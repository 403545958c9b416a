#include "model/calendar.hpp"

#include <numeric>

#include "data/events.hpp"

namespace latentrec {

void Calendar::archive(Archive& archive, int items) {
  const Archive::Group group(archive, "calendar");
  archive.largeMatrix("binBiases", binBiases, items, Archive::kAnySize);
  if (!isUsed()) return;
  archive.number("firstDay", firstDay);
  archive.number("lastDay", lastDay);
  archive.number("drift", drift);
  archive.number("factorsDrift", factorsDrift);
  archive.number("daily", daily);
  archive.number("driftExponent", driftExponent);
  archive.number("driftUnit", driftUnit);

  archive.number("knotDecay", knotDecay);
  archive.number("driftPenalty", driftPenalty);
  archive.number("dayPenalty", dayPenalty);
  archive.require(firstDay <= lastDay && driftUnit > 0, "lastDay");
}

Timeline::Timeline(const Calendar& calendar, int factors, const Row& history)
    : calendar_(&calendar),
      isSpline_(calendar.drift == Calendar::Drift::spline),
      driftSize_(1 + (calendar.factorsDrift ? padded(factors) : 0)),
      daySize_(1 + (calendar.daily == Calendar::Daily::factors ? padded(factors) : 0)) {
  if (!calendar.isUsed()) return;
  const Entries ordered = inTimeOrder(history);
  const Row row = ordered.view();
  for (int at = 0; at < row.size; ++at) {
    if (row.isRated(at) && dayOf(row.time(at)) != kNoDay) days_.push_back(dayOf(row.time(at)));
  }
  if (days_.empty()) return;
  const auto dated = static_cast<double>(days_.size());
  meanDay_ = std::accumulate(days_.begin(), days_.end(), 0.0) / dated;
  firstDay_ = days_.front();
  lastDay_ = days_.back();
  if (calendar.drift != Calendar::Drift::none && lastDay_ > firstDay_) {
    driftEffects_ = isSpline_ ? std::max(2, static_cast<int>(std::lround(std::sqrt(std::sqrt(dated))))) : 1;
  }
  days_.erase(
      calendar.daily == Calendar::Daily::none ? days_.begin() : std::unique(days_.begin(), days_.end()),
      days_.end());
}

Timeline::Moment Timeline::momentOf(int day) const {
  Moment moment;
  if (day == kNoDay) return moment;
  const double within = std::clamp(day, firstDay_, lastDay_);
  if (driftEffects_ > 0 && isSpline_) {
    moment.drift = static_cast<float>((within - firstDay_) / (lastDay_ - firstDay_) * (driftEffects_ - 1));
  } else if (driftEffects_ > 0) {
    const auto distance = static_cast<float>(within - meanDay_);
    moment.drift = std::copysign(std::pow(std::abs(distance), calendar_->driftExponent), distance) /
                   calendar_->driftUnit;
  }
  const auto found = std::lower_bound(days_.begin(), days_.end(), day);
  if (found != days_.end() && *found == day) moment.day = static_cast<int>(found - days_.begin());
  return moment;
}

void Timeline::effectsAt(Moment moment, std::vector<Effect>& effects) const {
  const int drifting = std::isnan(moment.drift) ? 0 : driftEffects_;
  effects.resize(drifting + (moment.day < 0 ? 0 : 1));
  float sum = 0;
  for (int effect = 0; effect < drifting; ++effect) {
    effects[effect] = driftEffect(
        effect, isSpline_
                    ? std::exp(-calendar_->knotDecay * std::abs(moment.drift - static_cast<float>(effect)))
                    : moment.drift);
    sum += effects[effect].weight;
  }
  for (int effect = 0; effect < drifting && isSpline_; ++effect) effects[effect].weight /= sum;
  if (moment.day >= 0) effects.back() = dayEffect(moment.day);
}

void Timeline::allEffects(std::vector<Effect>& effects) const {
  effects.clear();
  for (int effect = 0; effect < driftEffects_; ++effect) effects.push_back(driftEffect(effect, 1));
  for (int day = 0; day < std::ssize(days_); ++day) effects.push_back(dayEffect(day));
}

void Timeline::add(const std::vector<Effect>& effects, const Vector& values, float* factors, float& bias) {
  for (const Effect& effect : effects) {
    if (effect.packets() > 0) axpy(factors, &values[effect.offset], effect.weight, effect.packets());
    bias += effect.weight * values[effect.biasOffset];
  }
}

void Timeline::fitBiases(const Row& history, const Vector& weights, Vector residuals, Vector& values,
                         Vector& explained) const {
  std::vector<Effect> effects;
  for (const bool isDaily : {false, true}) {
    const auto eachEffect = [&](Callback<void(int, const Effect&)> visit) {
      for (int at = 0; at < history.size; ++at) {
        effectsOn(history.isRated(at) ? dayOf(history.time(at)) : kNoDay, effects);
        for (const Effect& effect : effects) {
          if (effect.isDaily == isDaily) visit(at, effect);
        }
      }
    };
    Vector steps(values.size());
    Vector curvatures(values.size());
    eachEffect([&](int at, const Effect& effect) {
      steps[effect.biasOffset] += weights[at] * effect.weight * residuals[at];
      // A spline's effects overlap and sum to one, so this larger curvature keeps their joint step from
      // overshooting.
      curvatures[effect.biasOffset] += weights[at] * effect.weight * (isSpline_ ? 1 : effect.weight);
    });
    const float penalty = isDaily ? calendar_->dayPenalty : calendar_->driftPenalty;
    for (size_t at = 0; at < steps.size(); ++at) {
      if (curvatures[at] > 0)
        values[at] += steps[at] = (steps[at] - penalty * values[at]) / (curvatures[at] + penalty);
    }
    eachEffect([&](int at, const Effect& effect) {
      residuals[at] -= effect.weight * steps[effect.biasOffset];
      explained[at] += effect.weight * steps[effect.biasOffset];
    });
  }
}

}  // namespace latentrec
