#pragma once

#include "model/terms/factors.hpp"
#include "train/spectral/decomposition.hpp"

namespace latentrec {

// Adds a term to a blend that folds visitors into the decomposition by the spectral rules.
Task addSpectralTerm(Trainer& trainer, const Decomposition& decomposition, TermSum& sum);

// Gives such a term the trainer's users, and what their attributes say.
Task foldInUsers(const Trainer& trainer, FactorTerm& term);

}  // namespace latentrec
