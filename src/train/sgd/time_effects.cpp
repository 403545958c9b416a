#include "train/sgd/time_effects.hpp"

#include <algorithm>
#include <climits>
#include <cmath>

#include "data/sort_keys.hpp"

namespace latentrec {
namespace {

// The factors of a time effect step at this share of the user's rate, under this many ratings' worth of
// penalty.
constexpr float kFactorRate = 0.25F;
constexpr float kFactorPenalty = 70;

// Which effects there are. Their values and dates are still to be set.
Calendar resolveCalendar(Options& options, int items) {
  using Drift = Calendar::Drift;
  using Daily = Calendar::Daily;
  Calendar calendar;
  calendar.binBiases = DenseMatrix(items, options.resolveInteger("bins", 30));
  calendar.drift = options.is("drift", "linear")   ? Drift::linear
                   : options.is("drift", "spline") ? Drift::spline
                                                   : Drift::none;
  calendar.factorsDrift = options.is("factorDrift", "true");
  calendar.daily = options.is("dayEffects", "bias")      ? Daily::bias
                   : options.is("dayEffects", "factors") ? Daily::factors
                                                         : Daily::none;
  return calendar;
}

}  // namespace

// MacKay's rule: penalty = noise × the number of well-determined effects / the sum of their squares.
void TimeEffects::Kind::revise(double squares, double noise) {
  // The effects lag behind their penalty, so it moves only a little each epoch.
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

void TimeEffects::planVisits(int user) {
  const Row row = trainer_.rated()[user];
  SortKeys order(row.size);
  for (int at = 0; at < row.size; ++at) order[at] = {dayOf(row.time(at)), at};
  sortKeys(order);
  std::vector<Visit> visits;
  for (int at = 0; at < row.size; ++at) {
    const auto day = static_cast<int>(order[at].first);
    const int from = order[at].second;
    byDay_.set(trainer_.rated().starts[user] + at, row[from]);
    if (at == 0 || day != order[at - 1].first || visits.back().size == kPacketSize) {
      const auto bin = static_cast<int16_t>(day == kNoDay ? -1 : term_.calendar.binOf(day));
      visits.push_back({at, 0, bin, timelines_[user].momentOf(day)});
    }
    ++visits.back().size;
  }
  trainer_.random.shuffle(std::span(visits));
  visits_.push_back(visits);
}

void TimeEffects::weighEvidence(int user, DenseMatrix& binEvidence) {
  const int* const items = byDay_.indices.data() + trainer_.rated().starts[user];
  Vector evidence(timelines_[user].size());
  for (const Visit& visit : visits_[user]) {
    for (int place = 0; place < visit.size && visit.bin >= 0; ++place)
      ++binEvidence[items[visit.first + place]][visit.bin];
    timelines_[user].effectsAt(visit.moment, effects_);
    for (const Timeline::Effect& effect : effects_)
      evidence[effect.biasOffset] += static_cast<float>(visit.size) * effect.weight * effect.weight;
  }
  timelines_[user].allEffects(effects_);
  for (const Timeline::Effect& effect : effects_)
    (effect.isDaily ? days_ : drift_).evidence.push_back(evidence[effect.biasOffset]);
  days_.endRun();
  drift_.endRun();
}

Task TimeEffects::start() {
  const CsrMatrix& rated = trainer_.rated();
  Calendar& calendar = term_.calendar = resolveCalendar(trainer_.options, trainer_.items());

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
      timeline.effectsOn(day, effects_);
      if (effects_.empty() || effects_[0].isDaily) continue;
      squares += effects_[0].weight * effects_[0].weight;
      ++drifting;
    }
  });
  calendar.firstDay = first <= last ? first : 0;
  calendar.lastDay = first <= last ? last : 0;
  if (squares > 0) calendar.driftUnit = static_cast<float>(std::sqrt(squares / drifting));
  DenseMatrix binEvidence = calendar.binBiases;
  byDay_.indices.resize(rated.size());
  byDay_.ratings.resize(rated.size());
  byDay_.weights.resize(rated.weights.size());
  co_await Pause{};
  co_await eachRow(rated, [&](int user) {
    term_.timeEffects.emplace_back(timelines_.emplace_back(calendar, term_.factors(), rated[user]).size());
    planVisits(user);
    weighEvidence(user, binEvidence);
  });
  for (int item = 0; item < binEvidence.rows(); ++item) {
    std::copy_if(binEvidence[item], binEvidence[item + 1], std::back_inserter(bins_.evidence),
                 [](float amount) { return amount > 0; });
    bins_.endRun();
  }
  drift_.overlapsBias = calendar.drift == Calendar::Drift::spline;
  before_.resize(padded(term_.factors()));
  after_ = before_;
}

float TimeEffects::descend(int user, float* vector, const Step& step) {
  const int packets = packetsFor(term_.factors());
  const Row row = byDay_.view(trainer_.rated().starts[user], trainer_.rated().starts[user + 1]);
  const float heavyWeight = trainer_.ratings.heavyWeight;
  DenseMatrix& bins = term_.calendar.binBiases;
  Vector& values = term_.timeEffects[user];
  float* const before = before_.data();
  float* const after = after_.data();
  const auto copy = [packets](const float* from, float* to) {
    eachPacket(packets, [=](int packet, int) { store(to, packet, load(from, packet)); });
  };
  Packet squares{};
  for (const Visit& visit : visits_[user]) {
    timelines_[user].effectsAt(visit.moment, effects_);
    copy(vector, before);
    float offset = term_.mean;
    Timeline::add(effects_, values, before, offset);
    copy(before, after);
    Group group = groupOf(0, row, visit.first, visit.size, offset, heavyWeight);
    float* binBiases[kPacketSize];
    for (int place = 0; place < kPacketSize; ++place)
      binBiases[place] = bins[group.items[place]] + std::max<int>(visit.bin, 0);
    const Packet oldBins{*binBiases[0], *binBiases[1], *binBiases[2], *binBiases[3]};
    if (visit.bin >= 0) store(group.targets, 0, load(group.targets) - oldBins);

    const Step::Result result = step.take({&group, 1}, after, &term_.users.biases[user]);
    squares += result.squaredErrors;
    // change = after − decay · before is the gradient step, which the user's vector and each effect take.
    const Packet keep = splat(step.userDecay.after[group.size]);
    eachPacket(packets, [=](int packet, int) {
      const Packet change = load(after, packet) - keep * load(before, packet);
      store(after, packet, change);
      store(vector, packet, keep * load(vector, packet) + change);
    });
    const Packet newBins = oldBins + result.biasSteps;
    for (int place = kPacketSize - 1; place >= 0 && visit.bin >= 0; --place)
      *binBiases[place] = newBins[place];
    for (const Timeline::Effect& effect : effects_) {
      if (effect.packets() > 0)
        axpy(&values[effect.offset], after, kFactorRate * effect.weight, effect.packets());
      values[effect.biasOffset] += effect.weight * total(result.biasSteps)[0];
    }
  }
  return total(squares)[0];
}

Task TimeEffects::shrink(const Rates& rates, double noise) {
  const RatingStatistics& ratings = trainer_.ratings;
  const auto weight = static_cast<float>(ratings.typicalWeight);
  const float keepDrift = std::exp(-rates.biases * drift_.penalty * weight);
  const float keepDays = std::exp(-rates.biases * days_.penalty * weight);
  const float keepFactors =
      std::exp(-rates.users * kFactorRate * kFactorPenalty * weight * static_cast<float>(ratings.spread));
  double driftSquares = 0;
  double daySquares = 0;
  co_await eachRow(trainer_.rated(), [&](int user) {
    Vector& values = term_.timeEffects[user];
    timelines_[user].allEffects(effects_);
    for (const Timeline::Effect& effect : effects_) {
      if (effect.packets() > 0)
        axpby(&values[effect.offset], keepFactors, &values[effect.offset], 0, effect.packets());
      const float bias = values[effect.biasOffset] *= effect.isDaily ? keepDays : keepDrift;
      (effect.isDaily ? daySquares : driftSquares) += bias * bias;
    }
  });
  Calendar& calendar = term_.calendar;
  DenseMatrix& bins = calendar.binBiases;
  bins.scale(std::exp(-rates.biases * bins_.penalty * weight));
  calendar.driftPenalty = drift_.penalty * weight;
  calendar.dayPenalty = days_.penalty * weight;
  if (!std::isfinite(noise)) co_return;
  bins_.revise(dot(bins[0], bins[0], bins.rows() * bins.packets()), noise);
  drift_.revise(driftSquares, noise);
  days_.revise(daySquares, noise);
}

}  // namespace latentrec
