#pragma once

#include "linalg/item_comparer.hpp"
#include "model/term.hpp"

namespace latentrec {

// Predicts a rating from the user's ratings of the item's neighbours. Each of those gives an estimate: its
// rating plus the mean difference between the two items, or else plus the difference of their biases. With
// the baseline mean + user bias + item bias,
//   score = baseline + Σ s w (estimate − baseline) / (Σ s w + damping),
// where s is the pair's weight and w the rating's.
class NeighbourMeanTerm final : public TermOf<NeighbourMeanTerm> {
 public:
  static constexpr const char* kName = "neighbourMean";

  float mean = 0;
  float damping = 0;
  // A bias is Σ w residual / (Σ w + this).
  float biasShrinkage = 0;
  // As in model/weights.hpp.
  float heavyWeight = 0;
  // Differences or correlations.
  PairMeasure measure;
  // By item, as training left them.
  Vector biases;
  CsrMatrix table;
  // For the items that have most of their users from `update`: what is added to the bias, and the row that
  // replaces the table's.
  Vector shifts;
  RowStore added;

  float biasOf(int item) const { return biases[item] + shifts[item]; }
  Row neighboursOf(int item) const { return added[item].size > 0 ? added[item] : table[item]; }

  // From the rated entries but `skipped`, against the trained biases.
  float userBias(const Row& history, int skipped = -1) const;
  // What `measure` compares: the rating less the mean, and for correlations less both biases too.
  float valueOf(int item, float rating, float ownBias) const;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  bool hasBound() const override { return false; }
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  void resize(const Shape& shape) override;
  void update(const Change& change, Transaction& transaction) override;
  void keep(const Subset& subset) override;

 private:
  CsrMatrix rows(bool withTrained) const;
  float relearn(int item, const Dataset& data, ItemComparer& comparer, Entries& neighbours) const;
};

}  // namespace latentrec
