#pragma once

#include "train/spectrum.hpp"

namespace latentrec {

// Adds a scorer that predicts ratings, and runs the trainer's epochs on it. `factorsOption` names its width.
Task fitBayesian(Trainer& trainer, Spectrum spectrum, const char* factorsOption);

}  // namespace latentrec
