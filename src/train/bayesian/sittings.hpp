#pragma once

#include "model/terms/factors.hpp"

namespace latentrec {

// Learns the sittings of a term whose factors are fitted to `rated`. They stay unused unless the times of the
// ratings clearly tell something. The term's rule for users must have its noise.
Task fitSittings(FactorTerm& term, const CsrMatrix& rated, float typicalWeight);

}  // namespace latentrec
