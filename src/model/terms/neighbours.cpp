#include "model/terms/neighbours.hpp"

#include "linalg/functions.hpp"
#include "model/signal_scorer.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

// A packet holds one value for each signal, and then one for the fresh rows alone.
class NeighbourScorer final : public SignalScorer {
 public:
  explicit NeighbourScorer(const NeighbourTerm& term) : SignalScorer(term), term_(term) {
    setZeros(slots_, term.table.columns);
  }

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
      const auto row = term_.neighboursOf(query.history.indices[entry]);
      const int place = row.placeOf(item);
      if (place < 0) continue;
      const Packet part = likingOf(entry) * valuesAt(row, place);
      result[entry] = total(part * slopes * load(weights_.data()))[0];
    }
    return result;
  }

  Signals shares(int item) const override {
    Signals values = SignalScorer::shares(item);
    values[NeighbourTerm::kWithRecent] += std::exchange(values[kFresh], 0);
    return values;
  }

 private:
  static constexpr int kFresh = NeighbourTerm::kSignals;

  void read(const Query& query) override {
    for (const int item : touched_) slots_[item] = 0;
    touched_.clear();
    size_t pairs = 0;
    for (const int source : query.history.touched()) pairs += term_.neighboursOf(source).items.size();
    setZeros(sums_, kPacketSize * (1 + std::min(pairs, slots_.size())));
    for (int horizon = 0; horizon < kHorizons; ++horizon)
      scales_[horizon] = term_.gain / std::sqrt(std::max(profile_->totals[horizon], 1.0F));
    scales_[kFresh] = scales_[kRecent];
    const float fitted = weights_[NeighbourTerm::kWithWhole] + weights_[NeighbourTerm::kWithRecent];
    weights_[kFresh] = std::max(NeighbourTerm::kLeastFreshWeight - fitted, 0.0F);
    for (int entry = 0; entry < query.history.size; ++entry) {
      const auto row = term_.neighboursOf(query.history.indices[entry]);
      const Packet liking = likingOf(entry);
      for (size_t at = 0; at < row.items.size(); ++at) {
        int& slot = slots_[row.items[at]];
        if (slot == 0) {
          touched_.push_back(row.items[at]);
          slot = static_cast<int>(touched_.size());
        }
        store(sums_.data(), slot, load(sums_.data(), slot) + liking * valuesAt(row, at));
      }
    }
  }

  Packet likingOf(int entry) const {
    const auto& liking = profile_->liking;
    return scales_ * Packet{liking[kWhole][entry], liking[kRecent][entry], liking[kLatest][entry],
                            liking[kRecent][entry]};
  }

  [[gnu::always_inline]] static Packet valuesAt(const NeighbourTerm::Neighbours& row, size_t place) {
    return Packet{row.together[place], row.together[place], row.afterAt(place),
                  row.isFresh ? row.together[place] : 0};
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

NeighbourTerm::Neighbours NeighbourTerm::neighboursOf(int source) const {
  if (const Row row = fresh[source]; row.size > 0) return {row.touched(), row.ratings, nullptr, true};
  return {table[source].touched(), together.data() + table.starts[source],
          after.data() + table.starts[source], source < std::ssize(wasFresh) && wasFresh[source] != 0};
}

void NeighbourTerm::archiveTable(Archive& archive, int items) {
  archive.sparse("table", table, items, items);
  archive.magnitudes("together", together, static_cast<int>(table.size()));
  archive.magnitudes("after", after, static_cast<int>(table.size()));
  archive.integers("missingUsers", missingUsers, static_cast<int>(table.size()), kLeastPairUsers);
  archive.integers("wasFresh", wasFresh, items, 1);
  archive.number("measure", measure);
  archive.number("gain", gain);
  archive.require(gain > 0, "gain");
}

void NeighbourTerm::archive(Archive& archive, const Dataset& data) {
  // Without the journal, what it added counts as trained.
  if (!archive.isLoading() && !archive.withUsers())
    return withFreshRowsInTable().archiveTable(archive, data.items);
  archiveTable(archive, data.items);
  archive.store("fresh", fresh, data.items, data.items);
  for (int item = 0; item < data.items && archive.isLoading(); ++item) {
    for (int at = 0; at < fresh[item].size; ++at) archive.require(fresh[item].rating(at) >= 0, "fresh");
  }
}

std::unique_ptr<TermScorer> NeighbourTerm::scorer() const { return std::make_unique<NeighbourScorer>(*this); }

// x / (1 + x), where x = gain · together.
Vector NeighbourTerm::itemSimilarities(int item, std::span<const int> candidates) const {
  const Neighbours row = neighboursOf(item);
  if (row.items.empty()) return {};
  Vector result(candidates.size());
  for (size_t at = 0; at < candidates.size(); ++at) {
    int place = row.placeOf(candidates[at]);
    const float* values = row.together;
    // A trained row cannot hold an item that came later.
    if (const Neighbours back = neighboursOf(candidates[at]); place < 0 && back.isFresh) {
      place = back.placeOf(item);
      values = back.together;
    }
    if (place >= 0) result[at] = 1 - 1 / (1 + gain * values[place]);
  }
  return result;
}

void NeighbourTerm::resize(const Shape& shape) {
  table.starts.resize(shape.items + 1, static_cast<uint32_t>(table.size()));
  table.columns = shape.items;
  wasFresh.resize(shape.items);
}

}  // namespace latentrec
