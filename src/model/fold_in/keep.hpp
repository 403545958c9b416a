#pragma once

#include "model/terms/factors.hpp"

namespace latentrec {

// `Term::keep` for a factor term and its rules.
void keepFactors(FactorTerm& term, const Subset& subset);

}  // namespace latentrec
