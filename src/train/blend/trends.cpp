#include "train/blend/trends.hpp"

#include <numeric>

#include "train/blend/rule.hpp"
#include "train/blend/signal_weights.hpp"

namespace latentrec {

Task countTrends(const EventLog& log, bool withHeldOut, TrendTerm& term) {
  // These look at about the latest eighth and fortieth of the events. Since age counts in events, a year of a
  // small shop and a week of a large one behave alike.
  term.rates = log.isTimed ? Vector{0, 8, 40} : Vector(kHorizons);
  term.leastSum = 0.3F;
  term.priorEvents = 3;
  const CsrMatrix& events = log.events;
  const auto isCounted = [&](size_t position) { return withHeldOut || log.isHeldOut[position] == 0; };

  int youngest = EventLog::kAges;
  co_await inRanges(events.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      if (isCounted(at)) youngest = std::min<int>(youngest, log.ages[at]);
    }
  });
  std::vector<std::array<float, kHorizons>> decays(EventLog::kAges + 1);
  for (int horizon = 0; horizon < kHorizons; ++horizon) {
    const double step = std::exp(-term.rates[horizon] / static_cast<double>(EventLog::kAges + 1 - youngest));
    double decay = 1;
    for (int age = youngest; age <= EventLog::kAges; ++age, decay *= step)
      decays[age][horizon] = static_cast<float>(decay);
  }

  for (Vector& sums : term.sums) sums.assign(events.columns, 0);
  co_await inRanges(events.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      if (isCounted(at)) term.count(events.indices[at], log.strengths[at], decays[log.ages[at]]);
    }
  });
  const auto sumOver = [&](int sum) {
    return std::accumulate(term.sums[sum].begin(), term.sums[sum].end(), 1e-6);
  };
  term.meanSquare = static_cast<float>(sumOver(TrendTerm::kSquaredStrengths) / sumOver(TrendTerm::kEvents));
  term.refresh();
}

Task addTrendIfMissing(const CsrMatrix& events, Model& model) {
  if (events.times.empty() || model.findTrend().first != nullptr) co_return;
  // Every event counts as one, and nothing is held out, so nothing is left to chance.
  EventLog log{.events = events, .needsOrder = false};
  Random unused(0);
  co_await readEvents({}, 0, unused, log);
  if (!log.isTimed) co_return;
  model.trend.blend = blendRule({});
  co_await countTrends(log, true, model.trend.add<TrendTerm>());
  setDefaultWeights(model.trend);
}

}  // namespace latentrec
