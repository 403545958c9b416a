#pragma once

#include "model/terms/trend.hpp"
#include "train/blend/event_log.hpp"

namespace latentrec {

Task countTrends(const EventLog& log, bool withHeldOut, TrendTerm& term);

}  // namespace latentrec
