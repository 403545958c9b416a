#pragma once

#include "linalg/normal_equations.hpp"
#include "model/fold_in/fold_in.hpp"

// What the rules that solve a least-squares problem share.
namespace latentrec {

// A row with n entries pays (perRow + n · perEntry) x² for each of its unknowns x.
struct Penalty {
  Vector perRow;
  Vector perEntry;

  explicit Penalty(int factors) : perRow(zeroRow(factors)), perEntry(perRow) {}
  float of(int unknown, int entries) const {
    return perRow[unknown] + static_cast<float>(entries) * perEntry[unknown];
  }
  void archive(Archive& archive, const RuleShape& shape);
};

// The constants of a rule that fits every column of a row, the untouched ones as zeros.
struct WholeRowRule {
  Penalty penalty;
  // Σ z zᵀ over the whole other side.
  DenseMatrix gram;
  // The average row, which one with no interactions gets.
  Vector centre;

  explicit WholeRowRule(int factors = 0) : penalty(factors), centre(zeroRow(factors)) {}
  void archive(Archive& archive, const RuleShape& shape);
};

class WholeRowFoldIn : public FoldIn {
 public:
  WholeRowFoldIn(const WholeRowRule& rule, const FactorTerm& term, const Side& own)
      : FoldIn(term, own), equations_(factors_), rule_(rule) {}

 protected:
  // Called with the row's strengths in `targets_` and zeros in `weights_`.
  virtual void solveEquations(const Row& row) = 0;

  // (gram + Σ weight · z zᵀ + penalty) x = Σ target · z.
  void setEquations(const Row& row);

  Vector weights_;
  NormalEquations equations_;

 private:
  void fit(const Row& row, const Row& attributes, int stored) final;
  void applyOperator(Vector& direction) const final;

  const WholeRowRule& rule_;
};

}  // namespace latentrec
