#include "train/blend/event_log.hpp"

#include <numeric>

#include "data/sort_keys.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

Task findLastTime(EventLog& log) {
  const std::vector<double>& times = log.events.times;
  double first = INFINITY;
  double last = -INFINITY;
  co_await inRanges(times.size(), [&](size_t begin, size_t end) {
    for (const double time : std::span(times).subspan(begin, end - begin)) {
      first = time < first ? time : first;
      last = time > last ? time : last;
    }
  });
  log.isTimed = first < last;
  log.lastTime = std::isfinite(last) ? last : 0;
}

// The times of kAges evenly spaced events, in order.
std::vector<double> sampleTimes(const EventLog& log) {
  std::vector<double> sample(EventLog::kAges);
  for (uint64_t at = 0; at < sample.size(); ++at)
    sample[at] = log.timeAt(static_cast<uint32_t>(at * log.events.size() / sample.size()));
  if (log.isTimed) std::sort(sample.begin(), sample.end());
  return sample;
}

void sortByTime(const EventLog& log, std::span<uint32_t> order, SortKeys& keys,
                std::vector<uint32_t>& shuffled) {
  shuffled.assign(order.begin(), order.end());
  keys.resize(order.size());
  for (size_t at = 0; at < order.size(); ++at) keys[at] = {log.timeAt(order[at]), static_cast<int>(at)};
  sortKeys(keys);
  for (size_t at = 0; at < order.size(); ++at) order[at] = shuffled[keys[at].second];
}

uint8_t upTo255(size_t count) { return static_cast<uint8_t>(std::min<size_t>(count, UINT8_MAX)); }

}  // namespace

Task readEvents(const Strength& strength, int heldOut, Random& random, EventLog& log) {
  constexpr double kCostPerEvent = 400;
  const CsrMatrix& events = log.events;
  co_await findLastTime(log);
  const std::vector<double> sample = sampleTimes(log);
  // Everything after the cut is held out, and as many of the events at the cut as make up the number.
  const double heldParts =
      static_cast<double>(heldOut) * EventLog::kAges / static_cast<double>(events.size());
  const double cut = sample[EventLog::kAges - 1 - static_cast<int>(heldParts)];
  const auto [atCut, afterCut] = std::equal_range(sample.begin(), sample.end(), cut);
  const double chanceAtCut =
      (heldParts - static_cast<double>(sample.end() - afterCut)) / static_cast<double>(afterCut - atCut);

  if (log.needsOrder) log.order.resize(events.size());
  co_await Pause{};
  log.strengths.resize(events.size());
  co_await Pause{};
  log.ages.resize(events.size());
  log.isHeldOut.resize(events.size());
  const uint64_t seed = random.next();
  double count = 0;
  co_await parallelSum(Ranges(events.starts, kCostPerEvent, 0), count, [&](int begin, int end) {
    Random draws(Random(seed + begin).next());
    const uint32_t first = events.starts[begin];
    const uint32_t last = events.starts[end];
    strength.apply(events.view(first, last), log.strengths.data() + first);
    if (log.needsOrder) std::iota(log.order.begin() + first, log.order.begin() + last, first);
    SortKeys keys;
    std::vector<uint32_t> shuffled;
    for (int user = begin; user < end && log.needsOrder; ++user) {
      const auto order = std::span(log.order).subspan(events.starts[user], events.count(user));
      draws.shuffle(order);
      if (log.isTimed) sortByTime(log, order, keys, shuffled);
    }
    int held = 0;
    // The sample's first time after the event's. The next event is often from the same part.
    const double* later = sample.data();
    const double* const sampleEnd = sample.data() + sample.size();
    for (uint32_t at = first; at < last; ++at) {
      const uint32_t position = log.needsOrder ? log.order[at] : at;
      const double time = log.timeAt(position);
      if (later == sample.data() || time < later[-1] || (later != sampleEnd && time >= *later))
        later = std::upper_bound(sample.data(), sampleEnd, time);
      log.ages[position] = static_cast<uint16_t>(sampleEnd - later);
      const bool isHeld = heldOut > 0 && (time > cut || (time == cut && draws.uniform() < chanceAtCut));
      held += log.isHeldOut[position] = isHeld ? 1 : 0;
    }
    return held;
  });
  log.heldOutCount = static_cast<int>(count);
}

Task earlierPairs(const EventLog& log, const CsrMatrix& interactions, CsrMatrix& earlier) {
  earlier.columns = interactions.columns;
  earlier.indices.resize(interactions.size());
  earlier.ratings.resize(interactions.ratings.size());
  earlier.weights.resize(interactions.weights.size());
  uint32_t size = 0;
  co_await eachRow(interactions, [&](int user) {
    const Row row = interactions[user];
    uint32_t position = log.events.starts[user];
    for (int at = 0; at < row.size; ++at) {
      bool isKept = false;
      for (; position < log.events.starts[user + 1] && log.events.indices[position] == row.indices[at];
           ++position)
        isKept = isKept || log.isHeldOut[position] == 0;
      if (isKept) earlier.set(size++, row[at]);
    }
    earlier.starts.push_back(size);
  });
  earlier.resizeLike(earlier, size);
}

Task countEarlierUsers(const EventLog& log, std::vector<int>& counts) {
  const CsrMatrix& events = log.events;
  counts.assign(events.columns, 0);
  co_await eachRow(events, [&](int user) {
    int counted = -1;
    for (uint32_t at = events.starts[user]; at < events.starts[user + 1]; ++at) {
      if (log.isHeldOut[at] == 0 && events.indices[at] != counted) ++counts[counted = events.indices[at]];
    }
  });
}

Task likedSequences(const EventLog& log, bool withHeldOut, Sequences& sequences) {
  const CsrMatrix& all = log.events;
  sequences.totals.resize(all.columns);
  sequences.events.reserve(all.size());
  sequences.ages.reserve(all.size());
  std::vector<uint32_t> liked;
  co_await eachRow(all, [&](int user) {
    liked.clear();
    for (const uint32_t position : std::span(log.order).subspan(all.starts[user], all.count(user))) {
      if (log.strengths[position] > 0 && (withHeldOut || log.isHeldOut[position] == 0))
        liked.push_back(position);
    }
    for (size_t begin = 0, end = 0; begin < liked.size(); begin = end) {
      while (end < liked.size() && log.timeAt(liked[end]) == log.timeAt(liked[begin])) ++end;
      for (size_t at = begin; at < end; ++at) {
        const int item = all.indices[liked[at]];
        const float strength = log.strengths[liked[at]];
        sequences.totals[item] += strength;
        sequences.ages.push_back(log.ages[liked[at]]);
        sequences.events.push_back({item, strength, upTo255(at), upTo255(liked.size() - 1 - at),
                                    upTo255(at - begin), upTo255(end - 1 - at)});
      }
    }
    sequences.starts.push_back(static_cast<uint32_t>(sequences.events.size()));
  });
}

}  // namespace latentrec
