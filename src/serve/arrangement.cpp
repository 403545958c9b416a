#include "serve/arrangement.hpp"

#include <climits>
#include <cmath>

#include "serve/similarity.hpp"

namespace latentrec {
namespace {

// Items are picked from a pool of the best: at first this many for each place, and this many times more
// whenever the groups leave too few.
constexpr int kPoolPerPlace = 8;
// Each diverse pick is compared with the whole pool, so the places after these go by score alone.
constexpr int kMostDiversePlaces = 100;

class Picker {
 public:
  std::vector<Scored> picks;

  Picker(const Model& model, const Arrangement& arrangement, BestItems best)
      : model_(model),
        arrangement_(arrangement),
        best_(best),
        isPicked_(model.data.items),
        groupSizes_(arrangement.groups.size()) {}

  // Picks until there are `size` picks, or no eligible item is left.
  void fill(int size, int mostCount) {
    for (int64_t asked = size; std::ssize(picks) < size;) {
      asked = std::min<int64_t>(asked * kPoolPerPlace, model_.data.items);
      const std::vector<Scored> pool = best_(static_cast<int>(asked), mostCount);
      if (arrangement_.diversity > 0) pickDiverse(pool, std::min(size, kMostDiversePlaces));
      for (const Scored& scored : pool) {
        if (std::ssize(picks) < size && isEligible(scored.index)) pick(scored);
      }
      if (std::ssize(pool) < asked || asked == model_.data.items) return;
    }
  }

 private:
  int groupOf(int item) const { return arrangement_.groups.empty() ? -1 : arrangement_.groups[item]; }

  bool isEligible(int item) const {
    return isPicked_[item] == 0 &&
           (groupOf(item) < 0 || groupSizes_[groupOf(item)] < arrangement_.mostPerGroup);
  }

  void pick(Scored scored) {
    picks.push_back(scored);
    isPicked_[scored.index] = 1;
    if (groupOf(scored.index) >= 0) ++groupSizes_[groupOf(scored.index)];
  }

  // Maximal marginal relevance (Carbonell and Goldstein, 1998). Each pick is the item with the highest
  // (1 − diversity) · relevance − diversity · its greatest similarity to an earlier pick. Relevance is the
  // score, scaled to run from 0 to 1 over the pool.
  void pickDiverse(const std::vector<Scored>& pool, int size) {
    std::vector<int> items;
    for (const Scored& scored : pool) {
      if (std::ssize(items) < kPoolPerPlace * size) items.push_back(scored.index);
    }
    if (items.empty()) return;
    const float lowest = pool[items.size() - 1].score;
    const float range = std::max(pool[0].score - lowest, 1e-30F);
    const float diversity = arrangement_.diversity;
    Vector likeness(items.size());
    for (size_t compared = 0; std::ssize(picks) < size;) {
      for (; compared < picks.size(); ++compared) {
        const Vector similarities = itemSimilarities(model_, picks[compared].index, items);
        for (size_t at = 0; at < items.size(); ++at) likeness[at] = std::max(likeness[at], similarities[at]);
      }
      const Scored* leader = nullptr;
      float highest = 0;
      for (size_t at = 0; at < items.size(); ++at) {
        const float value = (1 - diversity) * (pool[at].score - lowest) / range - diversity * likeness[at];
        if (!isEligible(items[at]) || (leader != nullptr && !(value > highest))) continue;
        leader = &pool[at];
        highest = value;
      }
      if (leader == nullptr) return;
      pick(*leader);
    }
  }

  const Model& model_;
  const Arrangement& arrangement_;
  const BestItems best_;
  std::vector<uint8_t> isPicked_;
  std::vector<int> groupSizes_;
};

}  // namespace

// Where a score is a multiple of the likelihood, a negative one is divided instead, so that it moves the same
// way.
float Arrangement::boosted(int item, float score, float logOddsUnit) const {
  if (boosts.empty() || boosts[item] == 1) return score;
  if (logOddsUnit > 0) return score + logOddsUnit * std::log(boosts[item]);
  return score < 0 ? score / boosts[item] : score * boosts[item];
}

int rareCountOf(const Dataset& data) {
  int64_t sum = 0;
  int lowest = INT_MAX;
  for (const int count : data.itemCounts) {
    sum += count;
    lowest = std::min(lowest, count);
  }
  return std::max(lowest, static_cast<int>(sum / data.items / 4));
}

std::vector<Scored> arrange(const Model& model, const Arrangement& arrangement, int rareCount,
                            BestItems best) {
  const int count = arrangement.count;
  const auto rarePlaces = static_cast<int>(arrangement.explore * static_cast<float>(count) + 0.5001F);
  if (arrangement.groups.empty() && arrangement.diversity == 0 && rarePlaces == 0)
    return best(count, INT_MAX);

  Picker picker(model, arrangement, best);
  picker.fill(count - rarePlaces, INT_MAX);
  // Rare items that got in on their scores take up the places that were kept.
  int rareLeft = rarePlaces;
  for (const Scored& scored : picker.picks)
    rareLeft -= model.data.itemCounts[scored.index] <= rareCount ? 1 : 0;
  if (rareLeft > 0) picker.fill(static_cast<int>(picker.picks.size()) + rareLeft, rareCount);
  picker.fill(count, INT_MAX);
  if (arrangement.diversity > 0) return picker.picks;
  TopK sorted(count);
  for (const Scored& scored : picker.picks) sorted.offer(scored.index, scored.score);
  return sorted.take();
}

Lists arrangeScored(const Model& model, const Arrangement& arrangement, const std::vector<int>& items,
                    const Vector& scores, float logOddsUnit) {
  const bool isBoosted = !arrangement.boosts.empty();
  Lists lists;
  lists.add(arrange(model, arrangement, 0, [&](int size, int /*mostCount*/) {
    TopK top(size);
    for (size_t at = 0; at < items.size(); ++at)
      top.offer(items[at], isBoosted ? arrangement.boosted(items[at], scores[at], logOddsUnit) : scores[at]);
    return top.take();
  }));
  return lists;
}

}  // namespace latentrec
