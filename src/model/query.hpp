#pragma once

#include "data/events.hpp"

namespace latentrec {

struct Profile;

// Whom a list or a rating is for, and when. Stored users and visitors both take this form, so serving is
// written once.
struct Query {
  // A stored user's index, or -1 for a visitor.
  int user = -1;
  // Each item once, in order of index.
  Row history;
  // Every row, as in data/events.hpp.
  Row events;
  Row attributes;
  // In milliseconds since 1970. Absent if the caller gave none.
  double time = kAbsent;
  // What the terms of a blend make of the history. UserState sets it.
  const Profile* profile = nullptr;
};

}  // namespace latentrec
