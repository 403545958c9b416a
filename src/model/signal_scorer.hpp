#pragma once

#include "linalg/item_index.hpp"
#include "model/blend_rule.hpp"
#include "model/term.hpp"

namespace latentrec {

// The scorer of a term in a blend: score = Σ the query's weight for a signal × the item's value of it.
class SignalScorer : public TermScorer {
 public:
  static constexpr int kMostSignals = 2 * kPacketSize;
  using Signals = std::array<float, kMostSignals>;

  explicit SignalScorer(const Term& term) : table_(term.signalWeights) {}

  void prepare(const Query& query) final;
  float score(int item) const final;

  // In the order of the term's `signalNames`, followed by zeros.
  virtual Signals signals(int item) const = 0;

  // What each signal adds to the score.
  virtual Signals shares(int item) const;

  // Adds at least score(item), less rounding, to `bounds[item]` for every item. `index` holds the term's
  // embeddings, if it has any, and then the items that it lacks are left as they are. `bounds` is padded.
  virtual void addBounds(std::span<const ItemIndex> index, Vector& bounds) = 0;

 protected:
  // The rest of `prepare`, once the members below are set.
  virtual void read(const Query& /*query*/) {}

  const Profile* profile_ = nullptr;
  Signals weights_{};

 private:
  const DenseMatrix& table_;
};

}  // namespace latentrec
