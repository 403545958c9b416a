// How a NeighbourTerm follows `update`. Training pairs events by their distance in time. Here a history is a
// set, and each pair gets what training would give it on average in a basket of that size.

#include <algorithm>
#include <cmath>

#include "data/sort_keys.hpp"
#include "model/term_sum.hpp"
#include "model/terms/neighbours.hpp"

namespace latentrec {
namespace {

// An item gets fresh neighbours once the added users are this many times those of training.
constexpr int kLeastGrowth = 4;
constexpr int kMostUsers = 200;
constexpr size_t kMostNeighbours = 24;

class FreshRows {
 public:
  FreshRows(const NeighbourTerm& term, const Dataset& data, const Strength& strength)
      : term_(term), data_(data), strength_(strength) {}

  // Empty for an item that training knew well enough.
  Entries of(int item) {
    const Entries users = mergeRepeats(data_.addedByItem[item]);
    const auto added = static_cast<int>(users.size());
    if (added < kLeastPairUsers || added < kLeastGrowth * (data_.itemCounts[item] - added)) return {};
    sums_.resize(data_.items);
    const int sampled = std::min(added, kMostUsers);
    for (const int user : std::span(users.indices).first(sampled)) addUser(item, data_.histories[user]);
    return take(item, static_cast<float>(added) / static_cast<float>(sampled));
  }

 private:
  struct Sum {
    float together = 0;
    int users = 0;
  };

  void addUser(int item, const Row& history) {
    const int own = countBelow(history.touched(), item);
    setZeros(strengths_, padded(history.size));
    strength_.apply(history, strengths_.data());
    if (own == history.size || strengths_[own] <= 0) return;
    const auto size = static_cast<float>(history.size);
    const bool isWindowed = term_.measure == NeighbourTerm::Measure::window;
    const float weight = std::min(2 * NeighbourTerm::kTiedWindow / size, 1.0F) / std::sqrt(size / 2);
    for (int at = 0; at < history.size; ++at) {
      if (at == own || strengths_[at] <= 0) continue;
      Sum& sum = sums_[history.indices[at]];
      if (sum.users++ == 0) touched_.push_back(history.indices[at]);
      sum.together += isWindowed ? weight * strengths_[own] * strengths_[at] : 1;
    }
  }

  // What a pair's sum is multiplied by.
  float scaleOf(int item, int other) const {
    const auto own = static_cast<float>(data_.itemCounts[item]);
    const auto theirs = static_cast<float>(data_.itemCounts[other]);
    if (term_.measure == NeighbourTerm::Measure::window) {
      return std::pow(own + NeighbourTerm::kPriorTotal, -NeighbourTerm::kSourceExponent) *
             std::pow(theirs + NeighbourTerm::kPriorTotal, NeighbourTerm::kSourceExponent - 1);
    }
    const float toCosine = 1 / std::sqrt(std::max(own * theirs, 1.0F));
    const CsrMatrix& table = term_.table;
    const auto trained = std::span(term_.together).subspan(table.starts[other], table.count(other));
    if (term_.measure == NeighbourTerm::Measure::cosine || trained.empty()) return toCosine;
    // An item's nearest neighbour is taken to have about this cosine.
    constexpr float kNearestCosine = 0.6F;
    return toCosine * std::ranges::max(trained) / kNearestCosine;
  }

  // Only pairs that rest on enough people are kept, so all of them may be published.
  Entries take(int item, float scale) {
    // Negated, so that the best sort first.
    SortKeys best;
    for (const int other : touched_) {
      const Sum sum = std::exchange(sums_[other], {});
      if (sum.users < kLeastPairUsers) continue;
      best.emplace_back(-scale * sum.together * scaleOf(item, other), other);
    }
    touched_.clear();
    sortKeys(best);
    Entries row;
    for (const auto& [value, other] : std::span(best).first(std::min(best.size(), kMostNeighbours)))
      row.push({other, static_cast<float>(-value), 1, kAbsent});
    return byItem(row.view());
  }

  const NeighbourTerm& term_;
  const Dataset& data_;
  const Strength& strength_;
  std::vector<Sum> sums_;
  std::vector<int> touched_;
  Vector strengths_;
};

}  // namespace

void NeighbourTerm::update(const Change& change, Transaction& transaction) {
  FreshRows rows(*this, change.data, change.sum->blend->strength);
  for (const int item : change.items) {
    Entries row = rows.of(item);
    if (row.size() > 0 || fresh[item].size > 0) fresh.replace(item, std::move(row), transaction);
  }
}

NeighbourTerm NeighbourTerm::withFreshRowsInTable() const {
  NeighbourTerm merged;
  merged.gain = gain;
  merged.measure = measure;
  merged.table.columns = table.columns;
  for (int item = 0; item < table.rows(); ++item) {
    const Neighbours row = neighboursOf(item);
    merged.wasFresh.push_back(row.isFresh ? 1 : 0);
    merged.table.pushRow({static_cast<int>(row.items.size()), row.items.data()});
    for (size_t at = 0; at < row.items.size(); ++at) {
      merged.together.push_back(row.together[at]);
      merged.after.push_back(row.afterAt(at));
      merged.missingUsers.push_back(row.after != nullptr ? missingUsers[table.starts[item] + at] : 0);
    }
  }
  return merged;
}

void NeighbourTerm::keep(const Subset& subset) {
  const auto rows = std::make_shared<CsrMatrix>();
  for (int item = 0; item < table.rows(); ++item) rows->pushRow(fresh[item]);
  subset.keepPairs(*rows, [](uint32_t /*at*/) { return kLeastPairUsers; });
  fresh = RowStore(rows);
  const std::vector<uint32_t> kept =
      subset.keepPairs(table, [&](uint32_t at) { return kLeastPairUsers - missingUsers[at]; });
  subset.items.apply(wasFresh);
  gather(together, kept);
  gather(after, kept);
  gather(missingUsers, kept);
}

}  // namespace latentrec
