#pragma once

#include <memory>

#include "model/fold_in/fold_in.hpp"

namespace latentrec {

// x points along Σ strength · z. With n interactions, its norm is length · n / (n + halfLengthCount).
struct AverageRule {
  static constexpr const char* kName = "average";

  float length = 0;
  float halfLengthCount = 0;
  // The average row, which one with no interactions gets.
  Vector centre;

  explicit AverageRule(int factors = 0) : centre(zeroRow(factors)) {}
  void archive(Archive& archive, const RuleShape& shape);
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
