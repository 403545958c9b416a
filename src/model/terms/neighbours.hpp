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

  // The rows that `update` has put in the place of the table's, with `together` in `ratings` and no `after`.
  RowStore fresh;
  // What training measured, which fresh rows must match: co-occurrence within a window, cosines, or something
  // on a scale of its own.
  enum class Measure : uint8_t { window, cosine, other, last = other };
  Measure measure = Measure::window;
  // By item, 1 for a row of the table that was fresh before the model was saved without its users.
  std::vector<int> wasFresh;
  // The fitted weights can be near zero where factors say it all, but of such items those know little. So the
  // weights for a fresh row's `together` are made up to this.
  static constexpr float kLeastFreshWeight = 1.5F;

  // A pair's sum is divided by (source's total + kPriorTotal)^kSourceExponent, and by the same of the
  // neighbour to the power 1 − kSourceExponent. That lies between a conditional probability and a cosine.
  static constexpr float kPriorTotal = 5;
  static constexpr float kSourceExponent = 0.7F;
  // An event is paired with up to this many on each side that share its time, as in a basket.
  static constexpr int kTiedWindow = 24;

  struct Neighbours {
    std::span<const int> items;
    const float* together;
    const float* after;
    bool isFresh;

    float afterAt(size_t place) const { return after != nullptr ? after[place] : 0; }
    // Or -1.
    int placeOf(int item) const {
      const int place = countBelow(items, item);
      return place < std::ssize(items) && items[place] == item ? place : -1;
    }
  };
  Neighbours neighboursOf(int source) const;
  NeighbourTerm withFreshRowsInTable() const;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  std::span<const char* const> signalNames() const override;
  bool hasBound() const override { return false; }
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  void resize(const Shape& shape) override;
  void update(const Change& change, Transaction& transaction) override;
  void keep(const Subset& subset) override;

 private:
  void archiveTable(Archive& archive, int items);
};

}  // namespace latentrec
