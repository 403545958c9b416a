#pragma once

#include "model/saved_rows.hpp"
#include "model/term.hpp"

namespace latentrec {

// Item vectors that were trained to tell an event from those around it. A signal is scale × the cosine of an
// item's vector with Σ entry's liking × its vector, for one horizon.
class SoftmaxTerm final : public TermOf<SoftmaxTerm> {
 public:
  static constexpr const char* kName = "softmax";
  enum Signal { kLikeRecent, kLikeLatest, kSignals };

  // Of length 1, or zero for an item of which nothing is known.
  DenseMatrix vectors;
  float scale = 0;
  // For a cold item that has users, the vector that it had without them.
  SavedRows withoutUsers;
  // The mean vector of a feature's holders starts from this much of an item at the origin.
  static constexpr float kPriorHolders = 0.3F;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  std::span<const char* const> signalNames() const override;
  int embeddingWidth() const override { return vectors.width(); }
  float embedItem(int item, float* vector) const override;
  bool hasBound() const override { return false; }
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  void resize(const Shape& shape) override { vectors.resize(shape.items); }
  void update(const Change& change, Transaction& transaction) override;
  void keep(const Subset& subset) override;
};

}  // namespace latentrec
