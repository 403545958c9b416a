#pragma once

#include "model/term.hpp"

namespace latentrec {

// The signals of an item that is itself in the history. They are zero for any other, and for a dislike.
class RepeatTerm final : public TermOf<RepeatTerm> {
 public:
  static constexpr const char* kName = "repeats";
  // In terms of the item's presence at each horizon: whether it is there, log(1 + whole), log(1 + recentGain
  // · recent), and latest. The last is 1 + log((repeats + 1) / (items + 2)), of the history as a whole.
  enum Signal { kIsThere, kHowOften, kHowRecently, kIsLatest, kHabit, kSignals };

  float recentGain = 0;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  std::span<const char* const> signalNames() const override;
  bool hasBound() const override { return false; }
  void resize(const Shape& /*shape*/) override {}
  void update(const Change& /*change*/, Transaction& /*transaction*/) override {}
  void keep(const Subset& /*subset*/) override {}
};

}  // namespace latentrec
