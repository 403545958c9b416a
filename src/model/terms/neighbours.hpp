#pragma once

#include "model/term.hpp"

namespace latentrec {

// The items that are most often chosen near each item of the history. Each signal is ±log(1 + gain · |x|),
// where x = Σ entry's liking × its value for the item / √(the history's total), for one horizon and one of
// the two values below.
class NeighbourTerm final : public TermOf<NeighbourTerm> {
 public:
  static constexpr const char* kName = "neighbours";
  enum Signal { kWithWhole, kWithRecent, kAfterLatest, kSignals };

  // A row of neighbours for each item that training knew.
  CsrMatrix table;
  // For each entry of the table: how often the two come together, and how often the neighbour comes just
  // after, both relative to how often each is chosen at all.
  Vector together;
  Vector after;
  // By how many the users whom the entry rests on fall short of kLeastPairUsers, which publishing asks for.
  std::vector<int> missingUsers;
  float gain = 0;

  // In the table, or -1.
  int positionOf(int source, int neighbour) const;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  std::span<const char* const> signalNames() const override;
  bool hasBound() const override { return false; }
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  void resize(const Shape& shape) override;
  void update(const Change& /*change*/, Transaction& /*transaction*/) override {}
  void keep(const Subset& subset) override;
};

}  // namespace latentrec
