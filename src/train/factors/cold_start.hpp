#pragma once

#include "model/terms/factors.hpp"

namespace latentrec {

// Learns the cold start of the side's ridge rule, by regressing its trained rows on their attributes alone.
// The prior's attribute weights will not do: they add only what the implicit factors have not already said,
// and a row with no interactions has none of those.
Task fitColdStart(Side& side, const CsrMatrix& attributes);

}  // namespace latentrec
