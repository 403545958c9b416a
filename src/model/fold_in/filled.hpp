#pragma once

#include <memory>

#include "model/fold_in/fold_in.hpp"

namespace latentrec {

// The projection of a row whose blanks are filled with the items' means, less the users' means (Sarwar et
// al.): x = gain ⊙ Σ (rating − item's mean) z + blanks + the row's own mean × blanksPerMean.
struct FilledRule {
  static constexpr const char* kName = "filled";

  Vector gain;
  Vector blanks;
  Vector blanksPerMean;

  explicit FilledRule(int factors = 0) : gain(zeroRow(factors)), blanks(gain), blanksPerMean(gain) {}
  void archive(Archive& archive, const RuleShape& shape);
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
