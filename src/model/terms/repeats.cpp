#include "model/terms/repeats.hpp"

#include "linalg/functions.hpp"
#include "model/signal_scorer.hpp"
#include "model/terms/catalog.hpp"

namespace latentrec {
namespace {

class RepeatScorer final : public SignalScorer {
 public:
  explicit RepeatScorer(const RepeatTerm& term) : SignalScorer(term), term_(term) {}

  Signals signals(int item) const override {
    const int entry = countBelow(items_, item);
    if (entry == std::ssize(items_) || items_[entry] != item || profile_->liking[kWhole][entry] <= 0)
      return {};
    const auto& presence = profile_->presence;
    const float isThere = std::min(presence[kWhole][entry], 1.0F);
    const Packet logs = logOf(
        Packet{1 + presence[kWhole][entry], 1 + term_.recentGain * presence[kRecent][entry], habit_, 1});
    return {isThere, logs[0], logs[1], presence[kLatest][entry], isThere * (1 + logs[2])};
  }

  void addBounds(std::span<const ItemIndex> /*index*/, Vector& bounds) override {
    for (const int item : items_) bounds[item] += score(item);
  }

  Vector contributions(const Query& /*query*/, int item) override {
    Vector result(items_.size());
    const int entry = countBelow(items_, item);
    if (entry < std::ssize(items_)) result[entry] = score(item);
    return result;
  }

 private:
  void read(const Query& query) override {
    items_ = query.history.touched();
    float distinct = 0;
    for (const float presence : profile_->presence[kWhole]) distinct += std::min(presence, 1.0F);
    habit_ = (std::max(profile_->totals[kWhole] - distinct, 0.0F) + 1) / (distinct + 2);
  }

  const RepeatTerm& term_;
  std::span<const int> items_;
  float habit_ = 1;
};

}  // namespace

LATENTREC_DEFINE_TERM(RepeatTerm)

std::span<const char* const> RepeatTerm::signalNames() const {
  static constexpr const char* kLabel = "bought before";
  static constexpr const char* kNames[kSignals] = {kLabel, kLabel, kLabel, kLabel, kLabel};
  return kNames;
}

void RepeatTerm::archive(Archive& archive, const Dataset& /*data*/) {
  archive.number("recentGain", recentGain);
  archive.require(recentGain > 0, "recentGain");
}

std::unique_ptr<TermScorer> RepeatTerm::scorer() const { return std::make_unique<RepeatScorer>(*this); }

}  // namespace latentrec
