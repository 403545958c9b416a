#pragma once

#include <array>

#include "model/blend_rule.hpp"
#include "model/term.hpp"

namespace latentrec {

// The signals of an item that are the same for everyone: how much it is chosen, overall and lately, how well
// it is liked by those who chose it, and how little is known of it.
class TrendTerm final : public TermOf<TrendTerm> {
 public:
  static constexpr const char* kName = "trend";
  enum Signal { kPopular, kRecentlyPopular, kLatelyPopular, kWellLiked, kLittleKnown, kSignals };

  // Sums over an item's events. The first three are of the strengths above zero, each times exp(−rate · age)
  // for that horizon's rate. An event's age is the share of the training events that came after it.
  enum Sum { kSquaredStrengths = kHorizons, kEvents, kSums };
  std::array<Vector, kSums> sums;
  // The same for the events that `update` added, which count as being of the last moment in training.
  std::array<Vector, kSums> addedSums;
  // Zero for the whole horizon, and for all three on data without times.
  Vector rates;
  // The popularity signals are log(max(rate, 1) · (sum + leastSum)), which agree for a steady seller.
  float leastSum = 0;
  // With k = priorEvents, well liked = log((squared strengths / meanSquare + k) / (events + k)), and
  // little known = k / (events + k).
  float priorEvents = 0;
  float meanSquare = 0;

  void count(int item, float strength, const std::array<float, kHorizons>& decays);
  // Brings the signals of every item up to date with the sums.
  void refresh();
  const Vector& signal(int which) const { return signals_[which]; }

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  std::span<const char* const> signalNames() const override;
  bool hasBound() const override { return false; }
  void resize(const Shape& shape) override;
  void update(const Change& change, Transaction& transaction) override;
  void keep(const Subset& subset) override;

 private:
  void refresh(int item);
  float total(int sum, int item) const { return sums[sum][item] + addedSums[sum][item]; }

  // Padded to whole packets.
  std::array<Vector, kSignals> signals_;
};

}  // namespace latentrec
