#pragma once

#include "model/model.hpp"
#include "train/blend/event_log.hpp"

namespace latentrec {

// Gives each term of a blend the weights that serve without any evidence. They are also what fitted weights
// are pulled toward, and those of a query without a history.
void setDefaultWeights(TermSum& blend);

// Fits the weights of `model`, which must not know the held-out events, to those events. Each term in
// `optional` is then removed if it earns next to nothing.
Task fitWeights(Model& model, const EventLog& log, bool hasRepeats, std::vector<const Term*> optional,
                Random& random);

}  // namespace latentrec
