#pragma once

#include <memory>

#include "model/fold_in/least_squares.hpp"

namespace latentrec {

// Hu, Koren and Volinsky's objective: x minimizes Σ c (t − x · z)² over every column. A touched one has t = 1
// and the confidence c = 1 + strength; any other has t = 0 and c = 1.
struct ConfidenceRule : WholeRowRule {
  static constexpr const char* kName = "confidence";

  using WholeRowRule::WholeRowRule;
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
