#include "train/time_terms.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace latentrec {
namespace {

// Each kind of term's rate, as a share of the rate of what it is added to, and its penalty in ratings.
struct Tuning {
  float rate;
  float penalty;
};

Tuning kBins{0.2F, 50};
Tuning kDrift{0.3F, 30};
Tuning kDay{1, 10};
Tuning kFactorDrift{0.1F, 100};
Tuning kFactorDay{0.2F, 100};

}  // namespace

Task TimeTerms::start() {
  Settings& settings = trainer_.settings;
  kBins = {(float)settings.exact("binR", 0.2), (float)settings.exact("binP", 50)};
  kDrift = {(float)settings.exact("driftR", 0.3), (float)settings.exact("driftP", 30)};
  kDay = {(float)settings.exact("dayR", 1), (float)settings.exact("dayP", 10)};
  kFactorDrift = {(float)settings.exact("fR", 0.1), (float)settings.exact("fP", 100)};
  kFactorDay = {(float)settings.exact("fdR", 0.2), (float)settings.exact("fdP", 100)};
  const Sparse& rated = trainer_.rated();
  Calendar& calendar = scorer_.calendar;
  calendar.binBiases = Table(trainer_.items(), settings.integer("bins", 0));
  calendar.drift = settings.is("drift", "linear")   ? Calendar::Drift::linear
                   : settings.is("drift", "spline") ? Calendar::Drift::spline
                                                    : Calendar::Drift::none;
  calendar.factorsDrift = settings.is("factorDrift", "true");
  calendar.daily = settings.is("dayEffects", "bias")      ? Calendar::Daily::bias
                   : settings.is("dayEffects", "factors") ? Calendar::Daily::factors
                                                          : Calendar::Daily::none;
  calendar.driftPenalty = static_cast<float>(kDrift.penalty * trainer_.ratings.meanWeight);
  calendar.dayPenalty = static_cast<float>(kDay.penalty * trainer_.ratings.meanWeight);

  int first = INT_MAX;
  int last = INT_MIN;
  double squares = 0;
  double drifting = 0;
  co_await eachRow(rated, [&](int user) {
    const Row row = rated[user];
    const Timeline timeline(calendar, 0, row);
    for (int at = 0; at < row.size; ++at) {
      const int day = dayOf(row.time(at));
      if (day == kNoDay) continue;
      first = std::min(first, day);
      last = std::max(last, day);
      timeline.termsOn(day, terms_);
      if (terms_.empty() || terms_[0].isDaily) continue;
      squares += terms_[0].weight * terms_[0].weight;
      ++drifting;
    }
  });
  calendar.firstDay = first <= last ? first : 0;
  calendar.lastDay = first <= last ? last : 0;
  if (squares > 0) calendar.driftUnit = static_cast<float>(std::sqrt(squares / drifting));
  co_await eachRow(rated, [&](int user) {
    scorer_.timeTerms.emplace_back(timelines_.emplace_back(calendar, scorer_.factors(), rated[user]).size());
  });
  before_.resize(padded(scorer_.factors()));
}

double TimeTerms::descend(int user, std::span<const Sample> samples, float* vector, const Step& step) {
  const int lanes = lanesFor(scorer_.factors());
  Calendar& calendar = scorer_.calendar;
  Vector& values = scorer_.timeTerms[user];
  double squares = 0;
  for (const Sample& sample : samples) {
    const int day = sample.user;
    float unused = 0;
    float& bin = day == kNoDay ? unused : calendar.binBiases[sample.item][calendar.binOf(day)];
    float* const item = scorer_.items.vectors[sample.item];
    timelines_[user].termsOn(day, terms_);
    std::copy_n(vector, before_.size(), before_.data());
    float offset = bin;
    Timeline::add(terms_, values, before_.data(), offset);

    after_ = before_;
    const float error =
        step.take(after_.data(), scorer_.users.biases[user], item, scorer_.items.biases[sample.item],
                  sample.target - offset, sample.weight, lanes)[0];
    // What is left of the user's step once the decay is taken out is the gradient that every part follows.
    addScaled(after_.data(), before_.data(), -step.keeps[2], lanes);
    blend(vector, step.keeps[2], after_.data(), 1, lanes);
    const float biasStep = step.rates[0] * sample.weight * error;
    bin += kBins.rate * biasStep;
    for (const Timeline::Term& term : terms_) {
      const float rate = (term.isDaily ? kFactorDay : kFactorDrift).rate;
      blend(&values[term.offset], 1, after_.data(), rate * term.weight,
            lanesFor(term.biasOffset - term.offset));
      values[term.biasOffset] += (term.isDaily ? kDay : kDrift).rate * term.weight * biasStep;
    }
    squares += error * error;
  }
  return squares;
}

void TimeTerms::shrink(const Rates& rates) {
  const Summary& ratings = trainer_.ratings;
  const auto keepOf = [&](const Tuning& tuning, double rate) {
    return static_cast<float>(std::exp(-rate * tuning.rate * tuning.penalty * ratings.meanWeight));
  };
  Table& bins = scorer_.calendar.binBiases;
  const float keepBins = keepOf(kBins, rates.biases);
  for (int item = 0; item < bins.rows(); ++item) blend(bins[item], keepBins, bins[item], 0, bins.lanes());
  const float keepBiases[] = {keepOf(kDrift, rates.biases), keepOf(kDay, rates.biases)};
  const float keepFactors[] = {keepOf(kFactorDrift, 2 * rates.users * ratings.spread),
                               keepOf(kFactorDay, 2 * rates.users * ratings.spread)};
  for (int user = 0; user < trainer_.users(); ++user) {
    Vector& values = scorer_.timeTerms[user];
    timelines_[user].allTerms(terms_);
    for (const Timeline::Term& term : terms_) {
      const int kind = term.isDaily ? 1 : 0;
      for (int at = term.offset; at < term.biasOffset; ++at) values[at] *= keepFactors[kind];
      values[term.biasOffset] *= keepBiases[kind];
    }
  }
}

}  // namespace latentrec
