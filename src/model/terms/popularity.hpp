#pragma once

#include "model/term.hpp"

namespace latentrec {

// score = the number of users who touched the item, which `update` keeps current.
class PopularityTerm final : public TermOf<PopularityTerm> {
 public:
  static constexpr const char* kName = "popularity";

  std::vector<int> counts;

  void archive(Archive& archive, const Dataset& data) override;
  std::unique_ptr<TermScorer> scorer() const override;
  bool hasBound() const override { return false; }
  Vector itemSimilarities(int item, std::span<const int> candidates) const override;
  // Everyone gets the same list, so nobody is nearer than anyone else.
  Vector userSimilarities(const Query& /*query*/, std::span<const int> candidates) const override {
    return Vector(candidates.size());
  }
  void resize(const Shape& shape) override { counts.resize(shape.items); }
  void update(const Change& change, Transaction& transaction) override;
  void keep(const Subset& subset) override { subset.items.apply(counts); }
};

}  // namespace latentrec
