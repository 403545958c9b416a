#pragma once

#include <memory>

#include "model/fold_in/least_squares.hpp"

namespace latentrec {

// x ≥ 0 minimizes Σ (t − x · z)² over every column, where t is the strength of a touched one and otherwise
// zero.
struct NonNegativeRule : WholeRowRule {
  static constexpr const char* kName = "nonNegative";

  using WholeRowRule::WholeRowRule;
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
