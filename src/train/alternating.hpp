#pragma once

#include "train/trainer.hpp"

namespace latentrec {

// Folds every row of `side` in from `rows`. This is half a step of alternating least squares.
Task foldInAll(const Scorer& scorer, Side& side, const Sparse& rows, const Sparse* attributes = nullptr);

// The root mean squared error of a scorer, without time terms, on `rated`.
Task trainingError(const Scorer& scorer, const Sparse& rated, double& error);

// Alternating least squares on the trainer's ratings, by the scorer's own ridge rules.
Task alternate(Trainer& trainer, Scorer& scorer, int epochs);

}  // namespace latentrec
