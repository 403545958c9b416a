#pragma once

#include "model/terms/factors.hpp"
#include "train/spectral/decomposition.hpp"

namespace latentrec {

// Adds a term to the ranker that folds users into the decomposition by the spectral rules. It takes over the
// decomposition's item vectors, and leaves only the leading ones that bayesian-mf needs.
Task addSpectralRanker(Trainer& trainer, Decomposition& decomposition);

}  // namespace latentrec
