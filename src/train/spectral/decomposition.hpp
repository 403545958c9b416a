#pragma once

#include "linalg/svd.hpp"
#include "model/fold_in/spectral.hpp"
#include "model/strength.hpp"
#include "train/trainer.hpp"

namespace latentrec {

constexpr SpectralScaling kSpectralScaling{.leastInterest = 0.3F,
                                           .userScale = {20, -0.45F},
                                           .itemScale = {30, -0.3F},
                                           .leastResidual = 0.05F,
                                           .popularityDiscount = {10, 0.25F},
                                           .shortHistory = 5};

// The truncated SVD of who touched what, scaled as above so that busy users and popular items do not decide
// it.
struct Decomposition {
  Strength strength;
  // The share of the ratings that are dislikes.
  double dislikes = 0;
  // How many factors were asked for.
  int rank = 0;
  TruncatedSvd svd;
  // The leading left singular vectors: kImplicitFeatures of them, if all rows were decomposed and some are
  // ratings.
  DenseMatrix userVectors;
  // The mean square of the scaled matrix's entries, and the share of their sum that the decomposition misses.
  double meanSquare = 0;
  double unexplained = 0;
  // Each item's share of all interest.
  Vector shares;
  std::vector<int> itemCounts;
};

// How many singular vectors bayesian-mf regresses its priors on.
constexpr int kImplicitFeatures = 32;

struct DecompositionPlan {
  int rank;
  // Progress is reported up to this.
  double fraction;
  int passes = 4;
};

// `interactions` are the trainer's, or most of them. If `decomposition` holds that of most of them, it is
// refined.
Task decompose(Trainer& trainer, const CsrMatrix& interactions, DecompositionPlan plan,
               Decomposition& decomposition);

}  // namespace latentrec
