#include "model/terms/neighbours.hpp"

#include "linalg/functions.hpp"
#include "model/signal_scorer.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

// A packet holds one value for each signal.
class NeighbourScorer final : public SignalScorer {
 public:
  explicit NeighbourScorer(const NeighbourTerm& term)
      : SignalScorer(term), term_(term), slots_(term.table.columns) {}

  Signals signals(int item) const override {
    Signals values{};
    store(values.data(), 0, compressed(slots_[item]));
    return values;
  }

  void addBounds(std::span<const ItemIndex> /*index*/, Vector& bounds) override {
    for (const int item : touched_)
      bounds[item] += total(compressed(slots_[item]) * load(weights_.data()))[0];
  }

  // The logarithm of a sum is shared among its parts in proportion.
  Vector contributions(const Query& query, int item) override {
    const Packet sums = load(sums_.data(), slots_[item]);
    const Packet slopes = sums != 0 ? compressed(slots_[item]) / sums : splat(1);
    Vector result(query.history.size);
    for (int entry = 0; entry < query.history.size; ++entry) {
      const int position = term_.positionOf(query.history.indices[entry], item);
      if (position < 0) continue;
      const Packet part = likingOf(entry) * valuesAt(position);
      result[entry] = total(part * slopes * load(weights_.data()))[0];
    }
    return result;
  }

 private:
  void read(const Query& query) override {
    for (const int item : touched_) slots_[item] = 0;
    touched_.clear();
    const CsrMatrix& table = term_.table;
    size_t pairs = 0;
    for (const int source : query.history.touched()) pairs += table.count(source);
    sums_.assign(kPacketSize * (1 + std::min(pairs, slots_.size())), 0);
    for (int horizon = 0; horizon < kHorizons; ++horizon)
      scales_[horizon] = term_.gain / std::sqrt(std::max(profile_->totals[horizon], 1.0F));
    for (int entry = 0; entry < query.history.size; ++entry) {
      const int source = query.history.indices[entry];
      const Packet liking = likingOf(entry);
      for (uint32_t at = table.starts[source]; at < table.starts[source + 1]; ++at) {
        int& slot = slots_[table.indices[at]];
        if (slot == 0) {
          touched_.push_back(table.indices[at]);
          slot = static_cast<int>(touched_.size());
        }
        store(sums_.data(), slot, load(sums_.data(), slot) + liking * valuesAt(at));
      }
    }
  }

  Packet likingOf(int entry) const {
    const auto& liking = profile_->liking;
    return scales_ * Packet{liking[kWhole][entry], liking[kRecent][entry], liking[kLatest][entry], 0};
  }

  Packet valuesAt(uint32_t at) const {
    return Packet{term_.together[at], term_.together[at], term_.after[at], 0};
  }

  Packet compressed(int slot) const {
    const Packet sums = load(sums_.data(), slot);
    const Packet logs = logOf(1 + greatest(sums, -sums));
    return sums < 0 ? -logs : logs;
  }

  const NeighbourTerm& term_;
  Packet scales_{};
  // Each item's packet in `sums_`. The first is zeros, for the items that are no entry's neighbour.
  std::vector<int> slots_;
  std::vector<int> touched_;
  Vector sums_;
};

}  // namespace

LATENTREC_DEFINE_TERM(NeighbourTerm)

std::span<const char* const> NeighbourTerm::signalNames() const {
  static constexpr const char* kNames[kSignals] = {"chosen together", "chosen together", "chosen next"};
  return kNames;
}

int NeighbourTerm::positionOf(int source, int neighbour) const {
  const auto row = table[source].touched();
  const int place = countBelow(row, neighbour);
  return place < std::ssize(row) && row[place] == neighbour ? static_cast<int>(table.starts[source]) + place
                                                            : -1;
}

void NeighbourTerm::archive(Archive& archive, const Dataset& data) {
  archive.sparse("table", table, data.items, data.items);
  archive.magnitudes("together", together, static_cast<int>(table.size()));
  archive.magnitudes("after", after, static_cast<int>(table.size()));
  archive.integers("missingUsers", missingUsers, static_cast<int>(table.size()), kLeastPairUsers);
  archive.number("gain", gain);
  archive.require(gain > 0, "gain");
}

std::unique_ptr<TermScorer> NeighbourTerm::scorer() const { return std::make_unique<NeighbourScorer>(*this); }

// x / (1 + x), where x = gain · together.
Vector NeighbourTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  if (table.count(item) == 0) return {};
  Vector result(candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at) {
    const int position = positionOf(item, candidates[at]);
    if (position >= 0) result[at] = 1 - 1 / (1 + gain * together[position]);
  }
  return result;
}

void NeighbourTerm::keep(const Subset& subset) {
  const std::vector<uint32_t> kept =
      subset.keepPairs(table, [&](uint32_t at) { return kLeastPairUsers - missingUsers[at]; });
  gather(together, kept);
  gather(after, kept);
  gather(missingUsers, kept);
}

void NeighbourTerm::resize(const Shape& shape) {
  table.starts.resize(shape.items + 1, static_cast<uint32_t>(table.size()));
  table.columns = shape.items;
}

}  // namespace latentrec
