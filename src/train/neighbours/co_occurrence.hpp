#pragma once

#include "model/terms/neighbours.hpp"
#include "train/blend/event_log.hpp"

namespace latentrec {

// Gives each item the `most` others that are chosen most often close to it in a user's events. An event is
// paired only with a fixed number around it, so the work is linear in the events.
Task findNeighbours(const Sequences& sequences, int most, NeighbourTerm& term);

}  // namespace latentrec
