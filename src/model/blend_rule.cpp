#include "model/blend_rule.hpp"

#include <algorithm>
#include <cmath>

namespace latentrec {
namespace {

Occasion occasionOf(const BlendRule& rule, const Row& ordered, double listTime) {
  if (ordered.size == 0) return Occasion::noHistory;
  const double last = ordered.time(ordered.size - 1);
  if (std::isnan(last)) return Occasion::set;
  const double now = std::isnan(listTime) ? rule.lastTime : listTime;
  return now - last <= rule.visitGap ? Occasion::visit : Occasion::comeback;
}

}  // namespace

void BlendRule::archive(Archive& archive) {
  const Archive::Group group(archive, "blend");
  strength.archive(archive);
  archive.number("fullPresence", fullPresence);
  archive.number("recentDecay", recentDecay);
  archive.number("latestDecay", latestDecay);
  archive.number("mediumLength", mediumLength);
  archive.number("longLength", longLength);
  archive.number("visitGap", visitGap);
  archive.number("lastTime", lastTime);
  archive.require(fullPresence > 0 && mediumLength > 1 && longLength > mediumLength, "lengths");
}

void Profile::read(const BlendRule& rule, const Query& query) {
  const Row& history = query.history;
  const Entries ordered = inTimeOrder(standingEvents(query.events).view());
  const Row events = ordered.view();
  Vector strengths(events.size);
  rule.strength.apply(events, strengths.data());
  std::vector<int> entries(events.size);
  for (int at = 0; at < events.size; ++at) entries[at] = countBelow(history.touched(), events.indices[at]);
  const auto presenceOf = [&](int at) { return std::min(std::abs(strengths[at]) / rule.fullPresence, 1.0F); };

  for (int horizon = 0; horizon < kHorizons; ++horizon) {
    liking[horizon].assign(history.size, 0);
    presence[horizon].assign(history.size, 0);
  }
  totals = {};
  // Events with one time, or with none, share the mean of their places' weights.
  for (int end = events.size, begin = end; end > 0; end = begin) {
    const double time = events.time(end - 1);
    std::array<float, kHorizons> sums{};
    for (; begin > 0 && (std::isnan(time) || events.time(begin - 1) == time); --begin) {
      const float share = presenceOf(begin - 1);
      sums[kWhole] += share;
      const float logPlace = std::log(std::max(totals[kWhole] + sums[kWhole], 1.0F));
      sums[kRecent] += share * std::exp(-rule.recentDecay * logPlace);
      sums[kLatest] += share * std::exp(-rule.latestDecay * logPlace);
    }
    for (int horizon = 0; horizon < kHorizons && sums[kWhole] > 0; ++horizon) {
      totals[horizon] += sums[horizon];
      const float weight = sums[horizon] / sums[kWhole];
      for (int at = begin; at < end; ++at) {
        liking[horizon][entries[at]] += weight * strengths[at];
        presence[horizon][entries[at]] += weight * presenceOf(at);
      }
    }
  }

  const float length = totals[kWhole] > 1 ? std::min(totals[kWhole], rule.longLength) : 1;
  const bool isShort = length < rule.mediumLength;
  const float from = isShort ? 1 : rule.mediumLength;
  weightRow = static_cast<int>(occasionOf(rule, events, query.time)) * kLengths + (isShort ? 0 : 1);
  toNextRow = std::log(length / from) / std::log((isShort ? rule.mediumLength : rule.longLength) / from);
}

}  // namespace latentrec
