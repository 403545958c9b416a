#pragma once

#include "train/spectral/decomposition.hpp"

namespace latentrec {

// What fm has beyond bayesian-mf.
struct BayesianFeatures {
  // Whether each item that a user touched has a vector of its own in their prior mean, and the reverse.
  bool hasTouched = false;
  // Into how many periods the dates are cut.
  int periods = 1;
};

// Gives the trainer's model a rater, and runs the epochs on it. `factorsOption` names its width.
Task fitBayesian(Trainer& trainer, Decomposition decomposition, const char* factorsOption,
                 BayesianFeatures features = {});

}  // namespace latentrec
