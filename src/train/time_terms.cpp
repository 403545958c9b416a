#include "train/time_terms.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

namespace latentrec {
namespace {

// The factors of a time term step at this share of the user's rate, under this many ratings' worth of
// penalty.
constexpr float kFactorRate = 0.25F;
constexpr float kFactorPenalty = 70;

}  // namespace

void TimeTerms::Kind::revise(double squares, double noise) {
  // The terms lag behind their penalty, so it moves only a little each epoch.
  constexpr float kLargestChange = 1.3F;
  double determined = 0;
  size_t at = 0;
  for (const size_t end : runEnds) {
    float shares = 0;
    float squaredShares = 0;
    for (; at < end; ++at) {
      const float share = evidence[at] / (evidence[at] + penalty);
      shares += share;
      squaredShares += share * share;
    }
    determined += shares - (overlapsBias && shares > 0 ? squaredShares / shares : 0);
  }
  const auto wanted = static_cast<float>(std::clamp(noise * determined / (squares + 1e-30), 0.5, 200.0));
  penalty = std::clamp(wanted, penalty / kLargestChange, penalty * kLargestChange);
}

void TimeTerms::weighEvidence(int user, Table& binEvidence) {
  const Row row = trainer_.rated()[user];
  Vector evidence(timelines_[user].size());
  for (int at = 0; at < row.size; ++at) {
    const int day = dayOf(row.time(at));
    if (day != kNoDay) ++binEvidence[row.indices[at]][scorer_.calendar.binOf(day)];
    timelines_[user].termsOn(day, terms_);
    for (const Timeline::Term& term : terms_) evidence[term.biasOffset] += term.weight * term.weight;
  }
  timelines_[user].allTerms(terms_);
  for (const Timeline::Term& term : terms_)
    (term.isDaily ? days_ : drift_).evidence.push_back(evidence[term.biasOffset]);
  days_.endRun();
  drift_.endRun();
}

Task TimeTerms::start() {
  Settings& settings = trainer_.settings;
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
  Table binEvidence = calendar.binBiases;
  co_await eachRow(rated, [&](int user) {
    scorer_.timeTerms.emplace_back(timelines_.emplace_back(calendar, scorer_.factors(), rated[user]).size());
    weighEvidence(user, binEvidence);
  });
  for (int item = 0; item < binEvidence.rows(); ++item) {
    std::copy_if(binEvidence[item], binEvidence[item + 1], std::back_inserter(bins_.evidence),
                 [](float amount) { return amount > 0; });
    bins_.endRun();
  }
  drift_.overlapsBias = calendar.drift == Calendar::Drift::spline;
  before_.resize(padded(scorer_.factors()));
}

float TimeTerms::descend(int user, std::span<const Group> groups, const int* days, float* vector,
                         const Step& step) {
  const int lanes = lanesFor(scorer_.factors());
  Calendar& calendar = scorer_.calendar;
  Vector& values = scorer_.timeTerms[user];
  float squares = 0;
  for (Group group : groups) {
    const int day = *days++;
    timelines_[user].termsOn(day, terms_);
    std::copy_n(vector, before_.size(), before_.data());
    float offset = 0;
    Timeline::add(terms_, values, before_.data(), offset);
    const int dated = day == kNoDay ? 0 : group.size;
    const int bin = calendar.binOf(day);
    for (int place = 0; place < dated; ++place)
      group.targets[place] -= offset + calendar.binBiases[group.items[place]][bin];

    after_ = before_;
    const Step::Result result =
        step.take({&group, 1}, after_.data(), &scorer_.users.biases[user], scorer_.items);
    squares += result.squaredErrors;
    // What is left of the user's step once the decay is taken out is the gradient that every part follows.
    const float keep = step.userKeeps.after[group.size];
    addScaled(after_.data(), before_.data(), -keep, lanes);
    blend(vector, keep, after_.data(), 1, lanes);
    const Lanes biasSteps = step.rates.biases * load(result.gradients);
    for (int place = 0; place < dated; ++place)
      calendar.binBiases[group.items[place]][bin] += biasSteps[place];
    for (const Timeline::Term& term : terms_) {
      addScaled(&values[term.offset], after_.data(), kFactorRate * term.weight,
                lanesFor(term.biasOffset - term.offset));
      values[term.biasOffset] += term.weight * total(biasSteps)[0];
    }
  }
  return squares;
}

Task TimeTerms::shrink(const Rates& rates, double noise) {
  const Summary& ratings = trainer_.ratings;
  const auto weight = static_cast<float>(ratings.typicalWeight);
  const float keepDrift = std::exp(-rates.biases * drift_.penalty * weight);
  const float keepDays = std::exp(-rates.biases * days_.penalty * weight);
  const float keepFactors =
      std::exp(-rates.users * kFactorRate * kFactorPenalty * weight * static_cast<float>(ratings.spread));
  double driftSquares = 0;
  double daySquares = 0;
  co_await eachRow(trainer_.rated(), [&](int user) {
    Vector& values = scorer_.timeTerms[user];
    timelines_[user].allTerms(terms_);
    for (const Timeline::Term& term : terms_) {
      blend(&values[term.offset], keepFactors, &values[term.offset], 0,
            lanesFor(term.biasOffset - term.offset));
      const float bias = values[term.biasOffset] *= term.isDaily ? keepDays : keepDrift;
      (term.isDaily ? daySquares : driftSquares) += bias * bias;
    }
  });
  Calendar& calendar = scorer_.calendar;
  Table& bins = calendar.binBiases;
  bins.scale(std::exp(-rates.biases * bins_.penalty * weight));
  calendar.driftPenalty = drift_.penalty * weight;
  calendar.dayPenalty = days_.penalty * weight;
  if (!std::isfinite(noise)) co_return;
  bins_.revise(dot(bins[0], bins[0], bins.rows() * bins.lanes()), noise);
  drift_.revise(driftSquares, noise);
  days_.revise(daySquares, noise);
}

}  // namespace latentrec
