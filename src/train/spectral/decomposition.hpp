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
  // How many factors were asked for in the end.
  int rank = 0;
  TruncatedSvd svd;
  // The leading left singular vectors: kImplicitFeatures of them, if there are ratings.
  DenseMatrix userVectors;
  // The mean square of the scaled matrix's entries, and the share of their sum that the decomposition misses.
  double meanSquare = 0;
  double unexplained = 0;
  // Each item's share of all interest.
  Vector shares;
};

// How many singular vectors bayesian-mf regresses its priors on.
constexpr int kImplicitFeatures = 32;

// Reports progress up to `fraction`. With `mayGrow`, doubles `rank` while the data holds more pattern than
// that.
Task decompose(Trainer& trainer, int rank, bool mayGrow, double fraction, Decomposition& decomposition);

}  // namespace latentrec
