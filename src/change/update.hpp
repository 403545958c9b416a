#pragma once

#include "change/descriptions.hpp"

namespace latentrec {

// What one call of `update` adds. It may name users, items and user attributes up to the counts of its Shape.
struct Additions : Shape {
  Batch batch;
  AllDescriptions descriptions;
};

// If it throws, nothing has changed. A few rows for a long history wait for more, so that a run of small
// updates does not fit the same user again each time. Returns whether any wait: `settle` must then come
// before any other use of the model.
bool update(Model& model, Additions additions);

void settle(Model& model);

}  // namespace latentrec
