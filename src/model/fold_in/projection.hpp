#pragma once

#include <memory>

#include "model/fold_in/fold_in.hpp"

namespace latentrec {

// x = gain ⊙ Σ strength · z, as in PureSVD.
struct ProjectionRule {
  static constexpr const char* kName = "projection";

  Vector gain;
  // The average row, which one with no interactions gets.
  Vector centre;

  explicit ProjectionRule(int factors = 0) : gain(zeroRow(factors)), centre(gain) {}
  void archive(Archive& archive, const RuleShape& shape);
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
