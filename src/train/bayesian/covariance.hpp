#pragma once

#include "train/bayesian/posterior.hpp"
#include "train/bayesian/standardized.hpp"

namespace latentrec {

// Gives both priors a full covariance over the factors (Shan and Banerjee, 2010). p·q is the same for p B and
// q B⁻ᵀ, and some B makes both covariances diagonal. So this learns them in full, and then moves to that
// basis. Call it after the items' update.
Task learnFullCovariances(Posterior& users, Posterior& items, const Standardized& data);

}  // namespace latentrec
