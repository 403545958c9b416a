#pragma once

#include "train/factors/factor_terms.hpp"

namespace latentrec {

// Alternating least squares on the trainer's ratings, by the term's own ridge rules.
Task alternate(Trainer& trainer, FactorTerm& term, int epochs);

}  // namespace latentrec
