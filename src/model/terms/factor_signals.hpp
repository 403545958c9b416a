#pragma once

#include "model/terms/factors.hpp"

namespace latentrec {

// A factor term's signals in a blend are x = signalScale · (user's vector · item's) / |user's vector|, and
// log(1 + signalGain · max(x, 0)). The product is a frequency, so its logarithm is what adds to the others.
enum FactorSignal { kProduct, kLogProduct, kFactorSignals };

// `plain` is the scorer that the term would have on its own.
std::unique_ptr<TermScorer> scorerOfSignals(const FactorTerm& term, std::unique_ptr<TermScorer> plain);

}  // namespace latentrec
