#pragma once

#include <optional>

#include "data/sparse.hpp"
#include "linalg/equations.hpp"
#include "model/scorer.hpp"

namespace latentrec {

// Gives one user, or one item, its factors and bias from its interactions, by its side's rule.
// Visitors, updates and the ALS half-step all come here. One instance serves many rows, on one thread.
class FoldIn {
 public:
  FoldIn(const Scorer& scorer, const Side& own);
  ~FoldIn();

  // Returns the factors, then the bias. Where the rule reweights by the residuals, it does so several times;
  // given the row's `stored` index, once, from the values there.
  const Vector& solve(const Row& row, const Row& attributes = {}, int stored = -1);

  // The rest of the last solution: a user's time terms, and the row's constant.
  const Vector& timeTerms() const { return timeTerms_; }
  float constant() const { return constant_; }

  // How much each entry of the row last solved adds to its score against row `target` of the other side.
  Vector contributions(const Row& row, int target) const;

 private:
  void project(const Row& row);
  void average(const Row& row);
  void projectFilled(const Row& row);
  void projectSpectralUser(const Row& row, const Row& attributes);
  void projectSpectralItem(const Row& row, const Row& attributes);
  void fitWholeRow(const Row& row);
  void findResiduals(const Row& row);
  void reweight(const Row& row);
  void fitRatings(const Row& row, const Row& attributes, int stored);
  float footprintScale(const Row& row) const;
  void findOwnPrior(const Row& row, const Row& attributes);
  void solveTerms(const Row& row);
  void addUncertainty(const Row& row);
  void fitTimeTerms(const Row& row, const Timeline& timeline, Vector& timeParts);
  float fitted(int index) const;

  const Scorer& scorer_;
  const Rule& rule_;
  const Side& other_;
  const bool isUser_;
  const int factors_;
  // Absent for the rules that only project.
  std::optional<NormalEquations> equations_;

  // Per entry, what it adds to the normal equations: weight · z zᵀ and target · z.
  Vector weights_;
  Vector targets_;
  // The entries that the penalty counts.
  int penalized_ = 0;
  Vector ownPrior_;
  Vector sharedPrior_;
  Vector solution_;
  Vector timeTerms_;
  float constant_ = 0;
};

}  // namespace latentrec
