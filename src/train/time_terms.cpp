#include "train/time_terms.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "data/sort.hpp"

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

void TimeTerms::planVisits(int user) {
  const Row row = trainer_.rated()[user];
  std::vector<std::pair<int, int>> order(row.size);
  for (int at = 0; at < row.size; ++at) order[at] = {dayOf(row.time(at)), at};
  sortAll(order);
  std::vector<Visit> visits;
  for (int at = 0; at < row.size; ++at) {
    const auto [day, from] = order[at];
    byDay_.set(trainer_.rated().starts[user] + at, row[from]);
    if (at == 0 || day != order[at - 1].first || visits.back().size == kLaneWidth) {
      const auto bin = static_cast<int16_t>(day == kNoDay ? -1 : scorer_.calendar.binOf(day));
      visits.push_back({at, 0, bin, timelines_[user].momentOf(day)});
    }
    ++visits.back().size;
  }
  trainer_.random.shuffle(std::span(visits));
  visits_.push_back(visits);
}

void TimeTerms::weighEvidence(int user, Table& binEvidence) {
  const int* const items = byDay_.indices.data() + trainer_.rated().starts[user];
  Vector evidence(timelines_[user].size());
  for (const Visit& visit : visits_[user]) {
    for (int place = 0; place < visit.size && visit.bin >= 0; ++place)
      ++binEvidence[items[visit.first + place]][visit.bin];
    timelines_[user].termsAt(visit.moment, terms_);
    for (const Timeline::Term& term : terms_)
      evidence[term.biasOffset] += static_cast<float>(visit.size) * term.weight * term.weight;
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
  byDay_.indices.resize(rated.size());
  byDay_.ratings.resize(rated.size());
  byDay_.weights.resize(rated.weights.size());
  co_await Pause{};
  co_await eachRow(rated, [&](int user) {
    scorer_.timeTerms.emplace_back(timelines_.emplace_back(calendar, scorer_.factors(), rated[user]).size());
    planVisits(user);
    weighEvidence(user, binEvidence);
  });
  for (int item = 0; item < binEvidence.rows(); ++item) {
    std::copy_if(binEvidence[item], binEvidence[item + 1], std::back_inserter(bins_.evidence),
                 [](float amount) { return amount > 0; });
    bins_.endRun();
  }
  drift_.overlapsBias = calendar.drift == Calendar::Drift::spline;
  before_.resize(padded(scorer_.factors()));
  after_ = before_;
}

float TimeTerms::descend(int user, float* vector, const Step& step) {
  const int lanes = lanesFor(scorer_.factors());
  const Row row = byDay_.view(trainer_.rated().starts[user], trainer_.rated().starts[user + 1]);
  const float heaviest = heaviestStep(trainer_.ratings);
  Table& bins = scorer_.calendar.binBiases;
  Vector& values = scorer_.timeTerms[user];
  float* const before = before_.data();
  float* const after = after_.data();
  const auto copy = [lanes](const float* from, float* to) {
    eachLane(lanes, [=](int lane, int) { store(to, lane, load(from, lane)); });
  };
  Lanes squares{};
  for (const Visit& visit : visits_[user]) {
    timelines_[user].termsAt(visit.moment, terms_);
    copy(vector, before);
    float offset = scorer_.mean;
    Timeline::add(terms_, values, before, offset);
    copy(before, after);
    Group group = groupOf(0, row, visit.first, visit.size, offset, heaviest);
    float* binBiases[kLaneWidth];
    for (int place = 0; place < kLaneWidth; ++place)
      binBiases[place] = bins[group.items[place]] + std::max<int>(visit.bin, 0);
    const Lanes oldBins{*binBiases[0], *binBiases[1], *binBiases[2], *binBiases[3]};
    if (visit.bin >= 0) store(group.targets, 0, load(group.targets) - oldBins);

    const Step::Result result = step.take({&group, 1}, after, &scorer_.users.biases[user]);
    squares += result.squaredErrors;
    // What is left of the user's step once the decay is taken out is the gradient that every part follows.
    const Lanes keep = splat(step.userKeeps.after[group.size]);
    eachLane(lanes, [=](int lane, int) {
      const Lanes change = load(after, lane) - keep * load(before, lane);
      store(after, lane, change);
      store(vector, lane, keep * load(vector, lane) + change);
    });
    const Lanes newBins = oldBins + result.biasSteps;
    for (int place = kLaneWidth - 1; place >= 0 && visit.bin >= 0; --place)
      *binBiases[place] = newBins[place];
    for (const Timeline::Term& term : terms_) {
      if (term.lanes() > 0) addScaled(&values[term.offset], after, kFactorRate * term.weight, term.lanes());
      values[term.biasOffset] += term.weight * total(result.biasSteps)[0];
    }
  }
  return total(squares)[0];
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
      if (term.lanes() > 0) blend(&values[term.offset], keepFactors, &values[term.offset], 0, term.lanes());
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
