#include "train/neighbours/co_occurrence.hpp"

#include <numbers>
#include <numeric>

#include "linalg/largest.hpp"
#include "runtime/parallel.hpp"

namespace latentrec {
namespace {

// An event is paired with this many on each side, or with more where they share its time.
constexpr int kWindow = 10;
// An item with more events than this is judged from an even sample of them.
constexpr uint32_t kMostEvents = 200;
constexpr float kGain = 50;

struct Neighbour {
  int item;
  float together;
  float after;
  int users;
};

struct Occurrence {
  int user;
  // In the sequences' events.
  uint32_t position;
};

// Sums the pairs of one item at a time. A pair at distance d adds 1 / √d to `together` and, if the other item
// is the later one, 1 / d to `after`. In a tie of n events, each pair adds 1 / √(n / 2) to `together`.
class PairSums {
 public:
  explicit PairSums(int items) : sums_(items), touched_(items + 1) {}

  // An item's events must come in order of user.
  void add(const Sequences::Event* event, int user) {
    Sum* const sums = sums_.data();
    int* touched = touched_.data() + count_;
    const auto addPair = [&](const Sequences::Event& other, float weight) __attribute__((always_inline)) {
      Sum& sum = sums[other.item];
      *touched = other.item;
      touched += sum.users == 0 ? 1 : 0;
      sum.users += sum.lastUser != user ? 1 : 0;
      sum.lastUser = user;
      sum.together += weight * other.strength;
    };
    const Sequences::Event own = *event;
    const auto weightAt = [&](int distance) {
      return own.strength / std::sqrt(static_cast<float>(distance));
    };
    const float tied = std::numbers::sqrt2_v<float> * weightAt(own.tiedBefore + own.tiedAfter + 1);
    const int last = std::min<int>(own.tiedAfter, NeighbourTerm::kTiedWindow);
    for (int at = -std::min<int>(own.tiedBefore, NeighbourTerm::kTiedWindow); at <= last; ++at)
      addPair(event[at], tied);
    for (int distance = own.tiedBefore + 1; distance <= std::min<int>(own.before, kWindow); ++distance)
      addPair(event[-distance], weightAt(distance));
    for (int distance = own.tiedAfter + 1; distance <= std::min<int>(own.after, kWindow); ++distance) {
      const Sequences::Event& later = event[distance];
      addPair(later, weightAt(distance));
      sums[later.item].after += own.strength * later.strength / static_cast<float>(distance);
    }
    count_ = static_cast<int>(touched - touched_.data());
  }

  // Appends the best `most` but `source` to `kept`, in order of item, and starts again.
  void take(int source, const Vector& scales, int most, std::vector<Neighbour>& kept) {
    const auto touched = std::span(touched_).first(std::exchange(count_, 0));
    for (const int item : touched) {
      if (item != source) largest_.offer(item, sums_[item].together * scales[item]);
    }
    for (const int item : largest_.take(most)) {
      const Sum& sum = sums_[item];
      kept.push_back({item, sum.together * scales[item], sum.after * scales[item], sum.users});
    }
    for (const int item : touched) sums_[item] = {};
  }

 private:
  struct Sum {
    float together = 0;
    float after = 0;
    int users = 0;
    int lastUser = -1;
  };

  std::vector<Sum> sums_;
  // The first `count_` are the items whose sums are not zero.
  std::vector<int> touched_;
  int count_ = 0;
  Largest largest_;
};

// Each item's events, or a sample of them.
Task sampleByItem(const Sequences& sequences, std::vector<uint32_t>& starts,
                  std::vector<Occurrence>& occurrences, Vector& sampledShares) {
  const auto& events = sequences.events;
  std::vector<uint32_t> counts(sequences.items());
  co_await inRanges(events.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) ++counts[events[at].item];
  });
  starts.assign(1, 0);
  for (const uint32_t count : counts) {
    starts.push_back(starts.back() + std::min(count, kMostEvents));
    sampledShares.push_back(count > kMostEvents ? kMostEvents / static_cast<float>(count) : 1);
  }
  occurrences.resize(starts.back());
  std::vector<uint32_t> next = starts;
  std::vector<uint32_t> credits(counts.size());
  int user = 0;
  co_await inRanges(events.size(), [&](size_t begin, size_t end) {
    for (size_t at = begin; at < end; ++at) {
      const int item = events[at].item;
      credits[item] += std::min(counts[item], kMostEvents);
      if (credits[item] < counts[item]) continue;
      credits[item] -= counts[item];
      while (sequences.starts[user + 1] <= at) ++user;
      occurrences[next[item]++] = {user, static_cast<uint32_t>(at)};
    }
  });
}

}  // namespace

Task findNeighbours(const Sequences& sequences, int most, NeighbourTerm& term) {
  const int items = sequences.items();
  std::vector<uint32_t> starts;
  std::vector<Occurrence> occurrences;
  Vector sampledShares;
  co_await sampleByItem(sequences, starts, occurrences, sampledShares);
  Vector scales(items);
  for (int item = 0; item < items; ++item)
    scales[item] =
        std::pow(sequences.totals[item] + NeighbourTerm::kPriorTotal, NeighbourTerm::kSourceExponent - 1);

  const Ranges ranges(starts, 1000, 0);
  PerThread<PairSums> scratch;
  std::vector<std::vector<Neighbour>> found(ranges.size());
  std::vector<uint32_t> counts(items);
  co_await parallelFor(ranges.size(), [&](int range) {
    PairSums& sums = scratch.own(items);
    for (int item = ranges.begin(range); item < ranges.end(range); ++item) {
      for (uint32_t at = starts[item]; at < starts[item + 1]; ++at)
        sums.add(&sequences.events[occurrences[at].position], occurrences[at].user);
      const size_t first = found[range].size();
      sums.take(item, scales, most, found[range]);
      counts[item] = static_cast<uint32_t>(found[range].size() - first);
      const float scale =
          std::pow(sequences.totals[item] + NeighbourTerm::kPriorTotal, -NeighbourTerm::kSourceExponent) /
          sampledShares[item];
      for (Neighbour& neighbour : std::span(found[range]).subspan(first)) {
        neighbour.together *= scale;
        neighbour.after *= scale;
      }
    }
  });

  term.gain = kGain;
  term.table.columns = items;
  term.table.starts.resize(items + 1);
  std::partial_sum(counts.begin(), counts.end(), term.table.starts.begin() + 1);
  term.table.indices.resize(term.table.starts.back());
  term.together.resize(term.table.size());
  term.after.resize(term.table.size());
  term.missingUsers.resize(term.table.size());
  co_await parallelFor(ranges.size(), [&](int range) {
    uint32_t at = term.table.starts[ranges.begin(range)];
    for (const Neighbour& neighbour : found[range]) {
      term.table.indices[at] = neighbour.item;
      term.together[at] = neighbour.together;
      term.missingUsers[at] = std::max(kLeastPairUsers - neighbour.users, 0);
      term.after[at++] = neighbour.after;
    }
  });
}

}  // namespace latentrec
