#pragma once

#include <algorithm>
#include <cmath>
#include <memory>

#include "model/fold_in/fold_in.hpp"

// Folding into a truncated SVD whose singular values are shrunk, which at full rank scores unseen items as
// EASE does (Steck, 2019). The matrix that was decomposed is userScale · interest · itemScale ≈ U S Vᵀ.
namespace latentrec {

// (x + offset)^exponent.
struct PowerLaw {
  float offset = 0;
  float exponent = 0;

  float operator()(float value) const { return std::pow(value + offset, exponent); }
};

struct SpectralScaling {
  // interest = max(strength, leastInterest): even a disliked item was chosen.
  float leastInterest = 0;
  // Of the sum of a user's squared interests, and of an item's count.
  PowerLaw userScale;
  PowerLaw itemScale;
  // An item's vector is its row of V over max(1 − leverage, leastResidual) · itemScale · popularityDiscount.
  // Its leverage is how much it predicts itself, which EASE takes out in the same way.
  float leastResidual = 0;
  PowerLaw popularityDiscount;
  // Up to this many entries, a history says too little to stand alone.
  int shortHistory = 1;

  float interest(float strength) const { return strength > leastInterest ? strength : leastInterest; }

  // From 0 for a short history toward 1 for a long one.
  float maturity(int count) const {
    return 1 - static_cast<float>(shortHistory) / static_cast<float>(std::max(count, shortHistory));
  }

  // How much of the crowd's vector is added to that of a history of this length. The shortest get less,
  // because the list must respond to a first click, but an empty one has nothing else.
  float crowdShare(int count) const {
    const bool isShort = count > 0 && count < shortHistory;
    return isShort ? std::sqrt(static_cast<float>(count) / static_cast<float>(shortHistory))
                   : 1 - maturity(count);
  }
};

// x = shrinkage ⊙ Σ strength · item's scale · z + crowdShare · (crowd + the mean of the attributes' offsets).
struct SpectralUserRule {
  static constexpr const char* kName = "spectralUser";

  SpectralScaling scaling;
  Vector shrinkage;
  Vector crowd;
  DenseMatrix attributeOffsets;
  // How far the dislikes in a long history count as interest instead, from 0 to 1.
  float lenience = 0;

  explicit SpectralUserRule(int factors = 0) : shrinkage(zeroRow(factors)), crowd(shrinkage) {}

  // Turns an item's row of V into its vector, and returns the item's scale, which turns that back into
  // itemScale × the row of V.
  float toItemVector(float* vector, int factors, int count) const;

  void archive(Archive& archive, const RuleShape& shape);
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

// An item's row of V is gain ⊙ Σ its scaled interests · z. Until it has a user, it is the mean of its
// attributes' centres. The users must have a SpectralUserRule.
struct SpectralItemRule {
  static constexpr const char* kName = "spectralItem";

  Vector gain;
  DenseMatrix attributeCentres;

  explicit SpectralItemRule(int factors = 0) : gain(zeroRow(factors)) {}
  void archive(Archive& archive, const RuleShape& shape);
  std::unique_ptr<FoldIn> solver(const FactorTerm& term, const Side& own) const;
};

}  // namespace latentrec
