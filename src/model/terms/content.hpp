#pragma once

#include <array>

#include "model/term.hpp"

namespace latentrec {

// How like the history an item's attributes and words are. The first signal is scale × the item's TF-IDF
// vector · the direction of Σ entry's recent liking × its vector. The second is the first times the item's
// `unfamiliarity`, so that descriptions can count for more until rows come.
class ContentTerm final : public TermOf<ContentTerm> {
 public:
  static constexpr const char* kName = "content";
  enum Signal { kAlike, kAlikeAndUnfamiliar, kSignals };

  // Until they are fitted, and for a query that has a history.
  static constexpr std::array<float, kSignals> kDefaultWeights{0.3F, 0.3F};

  float scale = 0;
  // unfamiliarity = priorUsers / (the item's users + priorUsers).
  float priorUsers = 0;
  float rarityExponent = 0;
  float lengthPrior = 0;

  // The rest follows from the model's data. A feature is an attribute or a word that two or more items have,
  // and weighs log((described items + 1) / its items)^rarityExponent. The weights are in `ratings`. An item's
  // are divided by √(their squares' sum + lengthPrior × the mean of such sums), so that a short description
  // counts for less.
  CsrMatrix featuresByItem;
  CsrMatrix itemsByFeature;
  Vector unfamiliarity;

  // Must be called again whenever a description changes.
  void describe(const Dataset& data);

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  std::span<const char* const> signalNames() const override;
  bool hasBound() const override { return false; }
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  void resize(const Shape& shape) override;
  void update(const Change& change, Transaction& transaction) override;
  void keep(const Subset& subset) override { describe(subset.data); }

 private:
  float unfamiliarityAt(int users) const { return priorUsers / (static_cast<float>(users) + priorUsers); }
};

// Adds one with the default weights, which `describe` must then fill.
ContentTerm& addContentTerm(TermSum& blend);

}  // namespace latentrec
