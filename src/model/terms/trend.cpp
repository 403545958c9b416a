#include "model/terms/trend.hpp"

#include "linalg/functions.hpp"
#include "model/signal_scorer.hpp"
#include "model/term_sum.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

class TrendScorer final : public SignalScorer {
 public:
  explicit TrendScorer(const TrendTerm& term) : SignalScorer(term), term_(term) {}

  Signals signals(int item) const override {
    Signals values{};
    for (int signal = 0; signal < TrendTerm::kSignals; ++signal) values[signal] = term_.signal(signal)[item];
    return values;
  }

  // Only what an item has lately gained on its usual popularity is a trend.
  Signals shares(int item) const override {
    Signals values = SignalScorer::shares(item);
    for (const int signal : {TrendTerm::kRecentlyPopular, TrendTerm::kLatelyPopular}) {
      const float usual = weights_[signal] * term_.signal(TrendTerm::kPopular)[item];
      values[signal] -= usual;
      values[TrendTerm::kPopular] += usual;
    }
    return values;
  }

  void addBounds(std::span<const ItemIndex> /*index*/, Vector& bounds) override {
    const float* values[TrendTerm::kSignals];
    for (int signal = 0; signal < TrendTerm::kSignals; ++signal) values[signal] = term_.signal(signal).data();
    const Signals weights = weights_;
    float* const sums = bounds.data();
    for (int packet = packetsFor(static_cast<int>(bounds.size())) - 1; packet >= 0; --packet) {
      Packet sum = load(sums, packet);
#pragma GCC unroll 8
      for (int signal = 0; signal < TrendTerm::kSignals; ++signal)
        sum += weights[signal] * load(values[signal], packet);
      store(sums, packet, sum);
    }
  }

 private:
  // The weights were fitted to histories of likes, which make up for popularity. Dislikes alone would bring
  // the obscure, so they push away from what an empty history gets.
  void read(const Query& /*query*/) override {
    if (std::ranges::any_of(profile_->liking[kWhole], [](float liking) { return liking > 0; })) return;
    const float* const row = term_.signalWeights[static_cast<int>(Occasion::noHistory) * kLengths];
    std::copy_n(row, TrendTerm::kSignals, weights_.begin());
  }

  const TrendTerm& term_;
};

}  // namespace

LATENTREC_DEFINE_TERM(TrendTerm)

std::span<const char* const> TrendTerm::signalNames() const {
  static constexpr const char* kNames[kSignals] = {"popular", "trending", "trending", "well liked",
                                                   "popular"};
  return kNames;
}

void TrendTerm::count(int item, float strength, const std::array<float, kHorizons>& decays) {
  const float liking = std::max(strength, 0.0F);
  for (int horizon = 0; horizon < kHorizons; ++horizon) sums[horizon][item] += liking * decays[horizon];
  sums[kSquaredStrengths][item] += liking * liking;
  ++sums[kEvents][item];
}

void TrendTerm::refresh(int item) {
  const float events = total(kEvents, item) + priorEvents;
  Packet values = splat((total(kSquaredStrengths, item) / meanSquare + priorEvents) / events);
  for (int horizon = 0; horizon < kHorizons; ++horizon)
    values[horizon] = std::max(rates[horizon], 1.0F) * (total(horizon, item) + leastSum);
  values = logOf(values);
  for (int signal = 0; signal < kLittleKnown; ++signal) signals_[signal][item] = values[signal];
  signals_[kLittleKnown][item] = priorEvents / events;
}

void TrendTerm::refresh() {
  const auto items = static_cast<int>(sums[0].size());
  for (Vector& values : addedSums) values.resize(items);
  for (Vector& values : signals_) values.resize(padded(items));
  for (int item = 0; item < items; ++item) refresh(item);
}

void TrendTerm::archive(Archive& archive, const Dataset& data) {
  static constexpr const char* kSumNames[kSums] = {"whole", "recent", "latest", "squares", "events"};
  for (int sum = 0; sum < kSums; ++sum) {
    // Without the journal, what it added counts as trained.
    const bool merges = !archive.isLoading() && !archive.withUsers();
    Vector totals(merges ? data.items : 0);
    for (int item = 0; item < std::ssize(totals); ++item) totals[item] = total(sum, item);
    archive.magnitudes(kSumNames[sum], merges ? totals : sums[sum], data.items);
    const Archive::Group group(archive, "added");
    if (!merges) archive.magnitudes(kSumNames[sum], addedSums[sum], data.items);
  }
  archive.floats("rates", rates, kHorizons);
  archive.number("leastSum", leastSum);
  archive.number("priorEvents", priorEvents);
  archive.number("meanSquare", meanSquare);
  archive.require(leastSum > 0 && priorEvents > 0 && meanSquare > 0, "constants");
  if (archive.isLoading()) refresh();
}

std::unique_ptr<TermScorer> TrendTerm::scorer() const { return std::make_unique<TrendScorer>(*this); }

void TrendTerm::resize(const Shape& shape) {
  const auto old = static_cast<int>(signals_[0].size());
  for (Vector& values : sums) values.resize(shape.items);
  for (Vector& values : addedSums) values.resize(shape.items);
  for (Vector& values : signals_) values.resize(padded(shape.items));
  for (int item = std::max(old - kPacketSize, 0); item < shape.items; ++item) refresh(item);
}

void TrendTerm::update(const Change& change, Transaction& transaction) {
  const BlendRule& rule = *change.sum->blend;
  for (const int item : change.items) {
    const Entries events = standingEvents(change.data.addedByItem[item]);
    Vector strengths(padded(static_cast<int>(events.size())));
    rule.strength.apply(events.view(), strengths.data());
    std::array<float, kSums> found{};
    for (const float strength : std::span(strengths).first(events.size())) {
      const float liking = std::max(strength, 0.0F);
      for (int horizon = 0; horizon < kHorizons; ++horizon) found[horizon] += liking;
      found[kSquaredStrengths] += liking * liking;
      ++found[kEvents];
    }
    transaction.toggle([this, item, found]() mutable {
      for (int sum = 0; sum < kSums; ++sum) std::swap(addedSums[sum][item], found[sum]);
      refresh(item);
    });
  }
}

void TrendTerm::keep(const Subset& subset) {
  for (Vector& values : sums) subset.items.apply(values);
  for (Vector& values : addedSums) subset.items.apply(values);
  refresh();
}

}  // namespace latentrec
