#pragma once

#include "model/blend_rule.hpp"
#include "train/blend/event_log.hpp"

namespace latentrec {

// A history, and the held-out items that its user went on to choose.
struct Question {
  // In no order.
  Entries events;
  double time = kAbsent;
  // The user's other items, which are not held out and so cannot be the answer.
  std::vector<int> excluded;
  std::vector<int> answers;
  // How much each answer counts.
  Vector weights;
  // How much the question counts.
  float importance = 1;
};

// For each occasion but that without a history.
using Questions = std::array<std::vector<Question>, kOccasions - 1>;

// Draws questions about the held-out events, in the forms in which visitors ask them.
Task drawQuestions(const EventLog& log, double visitGap, Random& random, Questions& questions);

}  // namespace latentrec
