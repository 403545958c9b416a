#pragma once

#include "linalg/svd.hpp"
#include "train/trainer.hpp"

namespace latentrec {

// The decomposition behind the default model: of who touched what, scaled as in model/spectral.hpp.
struct Spectrum {
  Strength strength;
  // The share of the ratings that are dislikes.
  double dislikes = 0;
  // How many factors were asked for in the end.
  int rank = 0;
  TruncatedSvd svd;
  // The leading left singular vectors: as many as footprints use.
  Table userVectors;
  // The mean square of the scaled matrix's entries, and the share of their sum that the decomposition misses.
  double meanSquare = 0;
  double unexplained = 0;
  // Each item's share of all interest.
  Vector shares;
};

constexpr int kFootprintWidth = 32;

// Reports progress up to `fraction`. With `mayGrow`, doubles `rank` while the data holds more pattern than
// that.
Task decompose(Trainer& trainer, int rank, bool mayGrow, double fraction, Spectrum& spectrum);

}  // namespace latentrec
