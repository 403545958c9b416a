#pragma once

#include "model/scorer.hpp"

namespace latentrec {

// Learns `rule.emptyRow` by regressing the side's trained rows on their attributes alone. The attribute
// weights in the rule itself will not do: they add only what a footprint has not already said, and a newcomer
// has none.
Task fitNewcomer(Side& side, const Sparse& attributes);

}  // namespace latentrec
