#pragma once

#include "train/spectral/decomposition.hpp"

namespace latentrec {

// Gives the trainer's model a rater, and runs the epochs on it. `factorsOption` names its width.
Task fitBayesian(Trainer& trainer, Decomposition decomposition, const char* factorsOption);

}  // namespace latentrec
