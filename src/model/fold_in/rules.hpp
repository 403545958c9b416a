#pragma once

#include <variant>

#include "model/fold_in/average.hpp"
#include "model/fold_in/confidence.hpp"
#include "model/fold_in/filled.hpp"
#include "model/fold_in/non_negative.hpp"
#include "model/fold_in/projection.hpp"
#include "model/fold_in/ridge.hpp"
#include "model/fold_in/spectral.hpp"

namespace latentrec {

// Every fold-in rule. Their order means nothing.
using FoldInRule = std::variant<RidgeRule, ConfidenceRule, NonNegativeRule, ProjectionRule, AverageRule,
                                FilledRule, SpectralUserRule, SpectralItemRule>;

}  // namespace latentrec
