#pragma once

#include <optional>

#include "data/csr_matrix.hpp"
#include "linalg/dense_matrix.hpp"
#include "model/archive.hpp"

// Folding in finds the factors and bias x of one user, or one item, from the rows z of the other side that it
// touched. Visitors, updates and the half-step of alternating least squares all do it.
//
// A rule is a struct of the constants for one way of doing so. It has `kName`, its name in a saved model;
// `archive`; and `solver`.
namespace latentrec {

class FactorTerm;
struct Side;

// Zeros for the factors, then the bias, then padding. x and every Vector in a rule have this form.
inline Vector zeroRow(int factors) { return Vector(padded(factors + 1)); }

struct RuleShape {
  int factors;

  int rowSize() const { return padded(factors + 1); }
};

// Those of `attributes` that have a row in `weights`. Training learns none for an attribute with one holder,
// nor has one that `update` added any, and both kinds come after the others.
inline Row learned(const Row& attributes, const DenseMatrix& weights) {
  return {countBelow(attributes.touched(), weights.rows()), attributes.indices};
}

// All that folding in finds for one row. A rule leaves what it has no use for empty or zero.
struct Folded {
  Vector solution;
  Vector timeEffects;
  float scale = 0;
  float meanRating = 0;
};

// Applies a rule. One instance serves many rows, on one thread.
class FoldIn {
 public:
  FoldIn(const FactorTerm& term, const Side& own);
  virtual ~FoldIn() = default;

  // What each entry counts for. It is below 1 for a row from a larger sample than the rule was trained on.
  // The rules that fit ratings ignore it, since there more entries only make a fit surer.
  float share = 1;

  // `stored` is the row's index if it already has values from which an iterative rule may take one more step.
  const Folded& solve(const Row& given, const Row& attributes = {}, int stored = -1);

  // How much each entry of the row last solved adds to its score against row `target` of the other side.
  Vector contributions(const Row& row, int target) const;

 protected:
  // The same for a row from which nothing was left out.
  virtual Vector contributionsOfFit(const Row& row, int target) const;

  // Sets `result_`, which starts as zeros, and `targets_`.
  virtual void fit(const Row& row, const Row& attributes, int stored) = 0;

  // Every rule gives x = M Σ target · z, plus parts that the entries do not set, for a symmetric matrix M.
  // This multiplies `direction` by M.
  virtual void applyOperator(Vector& /*direction*/) const {}

  // x ← gain ⊙ (x + Σ target · z).
  void project(const Row& row, const Vector& gain);
  void multiplyBy(const Vector& gain, Vector& vector) const;

  const FactorTerm& term_;
  const Side& other_;
  const bool isUser_;
  const int factors_;
  // One for each entry of the row.
  Vector targets_;
  // The row as `solve` got it, with the entries that `fit` does not see.
  Row given_;
  Folded result_;

 private:
  Row withoutIgnored(const Row& row);

  // The entries that the last solve fitted, if it left any out.
  std::optional<Entries> kept_;
};

}  // namespace latentrec
