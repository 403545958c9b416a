#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "model/blend_rule.hpp"
#include "model/term.hpp"

namespace latentrec {

// score = Σ term's weight × term's score.
class TermSum {
 public:
  std::vector<std::unique_ptr<Term>> terms;
  // With this, the sum is a blend, and each of its terms has `signalWeights`.
  std::optional<BlendRule> blend;

  TermSum() = default;
  TermSum(const TermSum& other);
  TermSum(TermSum&&) noexcept = default;
  TermSum& operator=(TermSum&&) noexcept = default;

  template <class Kind>
  Kind& add() {
    return static_cast<Kind&>(*terms.emplace_back(std::make_unique<Kind>()));
  }

  // The first term of that kind, or null.
  template <class Kind>
  Kind* find() const {
    for (const auto& term : terms) {
      if (Kind* const found = term->as<Kind>()) return found;
    }
    return nullptr;
  }

  void archive(Archive& archive, const Dataset& data);

  bool dependsOnTime() const;
  bool hasBound() const;

  // An item's embedding is those of the terms, end to end. The weights go on the query's side.
  int embeddingWidth() const;
  float embedItem(int item, float* vector) const;
};

}  // namespace latentrec
