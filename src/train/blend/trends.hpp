#pragma once

#include "model/model.hpp"
#include "model/terms/trend.hpp"
#include "train/blend/event_log.hpp"

namespace latentrec {

Task countTrends(const EventLog& log, bool withHeldOut, TrendTerm& term);

// Gives the model the terms for `trending`, if its events have times and its ranker knows no trend.
Task addTrendIfMissing(const CsrMatrix& events, Model& model);

}  // namespace latentrec
